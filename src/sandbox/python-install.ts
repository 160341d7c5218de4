// Where a Python is installed. This runs outside the sandbox, so it starts no program that the project could supply.
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";
import { clearedEnvironment } from "./environment.ts";
import { isWithin } from "./paths.ts";

export interface PythonInstall {
  executable: string;
  /** The prefix that holds the standard library. */
  base: string;
  /** As in the name of the folder `lib/python3.12`. */
  version: string;
}

const DESCRIBE_SELF = "import sys; print(sys.executable, sys.base_prefix, '%d.%d' % sys.version_info[:2], sep='\\n')";

/** Describes a virtual or conda environment from its files. Undefined if they lead to no standard library. */
export function readEnvironment(folder: string): PythonInstall | undefined {
  const executable = join(folder, "bin/python");
  const config = readText(join(folder, "pyvenv.cfg"));
  const home = /^home *= *(\/.*)/m.exec(config)?.[1]?.trim();
  const stated = /^version(?:_info)? *= *(\d+\.\d+)/m.exec(config)?.[1];
  const prefixes = [...(home ? [dirname(home)] : []), dirname(dirname(realpathSync(executable)))];
  const found = listLibraries(folder).map((name) => name.replace(/^[a-z]+/, ""));
  for (const version of [...found.filter((each) => each.startsWith(stated ?? "")), ...(stated ? [stated] : [])]) {
    const landmarks = [`lib/python${version}/os.py`, `lib64/python${version}/os.py`, `lib/pypy${version}/os.py`];
    const base = prefixes.find((prefix) => landmarks.some((landmark) => existsSync(join(prefix, landmark))));
    if (base) return { executable, base, version };
  }
  return undefined;
}

/** Asks the user's own `python3`, which may be a version manager's shim. */
export async function askHostPython(root: string): Promise<PythonInstall | undefined> {
  const PATH =
    listPath()
      .filter((folder) => !isInProject(folder, root))
      .join(delimiter) || "/usr/bin";
  // Started in the project, a shim would obey a version file that names a program by its path.
  const env = { ...readPinnedVersions(root), ...clearedEnvironment(homedir()), PATH };
  try {
    const options = { cwd: "/", env, timeout: 30_000 };
    const { stdout } = await promisify(execFile)("python3", ["-I", "-S", "-c", DESCRIBE_SELF], options);
    const [executable = "python3", base = "", version = ""] = stdout.split("\n");
    return { executable, base, version };
  } catch {
    return undefined;
  }
}

/** The environments inside the project that are on `PATH`, as an activated conda environment is. */
export function listProjectPrefixes(root: string): string[] {
  const prefixes = listPath()
    .filter((folder) => isInProject(folder, root))
    .map(dirname);
  return prefixes.filter((prefix) => listLibraries(prefix).length > 0);
}

/** A folder, then those above it, up to the top of its git repository if it has one. */
export function listRepositoryFolders(folder: string): string[] {
  const isTop = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return [folder, ...(isTop ? [] : listRepositoryFolders(dirname(folder)))];
}

function listPath(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder) && existsSync(folder));
}

function isInProject(folder: string, root: string): boolean {
  // A repository of dotfiles at HOME does not make the user's own programs the project's.
  const top =
    listRepositoryFolders(root).find((each) => existsSync(join(each, ".git")) && !isWithin(homedir(), each)) ?? root;
  return isWithin(resolve(folder), top) || isWithin(realpathSync(folder), top);
}

/** The versions that the project pins for pyenv, asdf and mise, if they are plain names. */
function readPinnedVersions(root: string): Record<string, string> {
  const read = (name: string) =>
    listRepositoryFolders(root)
      .map((folder) => readText(join(folder, name)))
      .find(Boolean) ?? "";
  const pyenv = /^(\w[\w.-]*)\r?$/m.exec(read(".python-version"))?.[1];
  const asdf = /^python +(\w[\w.-]*)(?:\s|$)/m.exec(read(".tool-versions"))?.[1];
  return {
    ...(pyenv && { PYENV_VERSION: pyenv }),
    ...(asdf && { ASDF_PYTHON_VERSION: asdf, MISE_PYTHON_VERSION: asdf }),
  };
}

function listLibraries(prefix: string): string[] {
  try {
    return readdirSync(join(prefix, "lib"))
      .filter((name) => /^(?:python|pypy)\d\.\d+t?$/.test(name))
      .sort()
      .reverse();
  } catch {
    return [];
  }
}

function readText(path: string): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

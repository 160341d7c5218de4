import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { clearedEnvironment } from "./environment.ts";

export interface Python {
  executable: string;
  /** What it needs in order to run, with its installed packages. */
  folders: string[];
  /** Where its editable installs and path files lead. */
  sources: string[];
}

const DESCRIBE_SELF = "import sys; print(sys.executable, sys.base_prefix, '%d.%d' % sys.version_info[:2], sep='\\n')";

/**
 * The project's own interpreter, with any shim resolved. If there is none, a message that says what to do.
 * `preferred` lists folders that are tried first as virtual environments.
 */
export async function findPython(root: string, preferred: string[] = []): Promise<Python | string> {
  const atTop = [join(root, ".venv"), join(root, "venv")];
  const environments = [...preferred, ...atTop, process.env.VIRTUAL_ENV ?? "", findWorkspaceEnvironment(root)];
  const own = environments.find((folder) => folder && existsSync(join(folder, "bin/python")));
  const command = own ? resolve(own, "bin/python") : "python3";
  let answer: string;
  try {
    // This runs outside the sandbox, so -I and -S keep the project's modules and path files from being loaded.
    const options = { cwd: root, env: clearedEnvironment(homedir()), timeout: 30_000 };
    answer = (await promisify(execFile)(command, ["-I", "-S", "-c", DESCRIBE_SELF], options)).stdout;
  } catch {
    return `${command} was not found or does not run. Install Python 3.9 or later, or make a .venv in the project.`;
  }
  const [executable = command, base = "", version = ""] = answer.split("\n");
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major === 3 && minor < 9) return `${command} is Python ${version}. Make a .venv with Python 3.9 or later.`;
  const prefix = dirname(dirname(executable));
  const isVirtual = existsSync(join(prefix, "pyvenv.cfg"));
  const packages = `lib/python${version}/site-packages`;
  const userPackages = isVirtual ? [] : [join(homedir(), ".local", packages)].filter((path) => existsSync(path));
  const folders = [
    ...(isVirtual ? [prefix] : []),
    ...programFoldersIn(base),
    ...userPackages,
    ...findLinkedPrefixes(executable, base),
  ];
  const sources = [join(isVirtual ? prefix : base, packages), ...userPackages].flatMap(readEditableSources);
  return { executable, folders, sources: [...sources, ...userPackages] };
}

/** The members of a uv workspace share the environment beside its lock file, which may lie above the folder verified. */
function findWorkspaceEnvironment(folder: string): string {
  if (existsSync(join(folder, "uv.lock"))) return join(folder, ".venv");
  return existsSync(join(folder, ".git")) || dirname(folder) === folder
    ? ""
    : findWorkspaceEnvironment(dirname(folder));
}

/** A prefix may be HOME or ~/.local, so only the parts that hold programs and their time zones are taken. */
export function programFoldersIn(prefix: string): string[] {
  return ["bin", "lib", "lib64", "libexec", "pyvenv.cfg", "share/zoneinfo"]
    .map((part) => join(prefix, part))
    .filter((path) => existsSync(path));
}

/** A virtual environment may reach its interpreter through a link, or a linked prefix, that lies elsewhere. */
function findLinkedPrefixes(path: string, base: string): string[] {
  try {
    const next = resolve(dirname(path), readlinkSync(path));
    return [
      ...(dirname(next) === dirname(path) || next.startsWith(`${base}/`)
        ? []
        : programFoldersIn(dirname(dirname(next)))),
      ...findLinkedPrefixes(next, base),
    ];
  } catch {
    return [];
  }
}

function readEditableSources(packages: string): string[] {
  const names = existsSync(packages) ? readdirSync(packages) : [];
  return names.flatMap((name) => {
    const isFinder = name.startsWith("__editable__") && name.endsWith(".py");
    if (!isFinder && !name.endsWith(".pth")) return [];
    const text = existsSync(join(packages, name)) ? readFileSync(join(packages, name), "utf8") : "";
    if (!isFinder) return text.split(/\r?\n/).filter((line) => line.startsWith("/"));
    const mapping = /^MAPPING\b.*/m.exec(text)?.[0] ?? "";
    return [...mapping.matchAll(/: '(\/[^']*)'/g)].map(([, path = ""]) => dirname(path));
  });
}

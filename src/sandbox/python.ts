import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { askHostPython, listProjectPrefixes, listRepositoryFolders, readEnvironment } from "./python-install.ts";

export interface Python {
  executable: string;
  /** What it needs in order to run, with its installed packages. */
  folders: string[];
  /** Where its editable installs and path files lead. */
  sources: string[];
}

/**
 * The project's own interpreter, with any shim resolved. If there is none, a message that says what to do.
 * `preferred` lists folders that are tried first as virtual environments. An environment is only read, never started.
 */
export async function findPython(root: string, preferred: string[] = []): Promise<Python | string> {
  const atTop = [join(root, ".venv"), join(root, "venv")];
  // The members of a uv workspace share the environment beside its lock file, which may lie above the folder verified.
  const workspace = listRepositoryFolders(root).find((folder) => existsSync(join(folder, "uv.lock")));
  const environments = [
    ...preferred,
    ...atTop,
    process.env.VIRTUAL_ENV,
    workspace && join(workspace, ".venv"),
    ...listProjectPrefixes(root),
  ];
  const own = environments.find((folder) => folder && existsSync(join(folder, "bin/python")));
  const command = own ? resolve(own, "bin/python") : "python3";
  const install = own ? readEnvironment(resolve(own)) : await askHostPython(root);
  if (!install)
    return `${command} was not found or does not run. Install Python 3.9 or later, or make a .venv in the project.`;
  const { executable, base, version } = install;
  const [major = 0, minor = 0] = version.split(".").map((part) => Number.parseInt(part, 10));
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

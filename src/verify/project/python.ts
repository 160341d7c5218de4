import { posix } from "node:path";
import { isTestFile } from "../../task/test-files.ts";
import type { Project } from "./project.ts";
import { listFoldersAbove, readTreeFile, type Tree } from "./tree.ts";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"];
/** Where a project names its Django settings, the most trusted first. */
const NAMES_SETTINGS = ["manage.py", "wsgi.py", "asgi.py", "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"];
const SETTINGS_MODULE = /DJANGO_SETTINGS_MODULE["'\]]{0,2}\s{0,80}[,=]\s{0,80}(["']?)([\w.]+)/g;
const USES_FRAMEWORK = /^(?:from|import) (?:click|flask|fastapi|starlette|sqlalchemy|sqlmodel|pydantic)/m;
const MAX_FILES_READ = 500;

/** The folder of the Python project that a file belongs to: the top, or a sub-project such as `backend`. */
export function findPythonHome({ files }: Tree, file: string): string {
  const has = (folder: string, name: string): boolean => files.includes(posix.join(folder, name));
  const isHome = (folder: string): boolean =>
    has(folder, "manage.py") || (MANIFESTS.some((name) => has(folder, name)) && !has(folder, "__init__.py"));
  return listFoldersAbove(file).find(isHome) ?? ".";
}

/** The settings of the Django project in `home`. The variable wins over what `manage.py` sets, as it does there. */
export function findDjango(tree: Tree, home: string, env: Project["env"]): Project["django"] {
  const inHome = listHomeFiles(tree, home);
  for (const name of NAMES_SETTINGS) {
    const files = inHome.filter((file) => posix.basename(file) === name).sort((a, b) => a.length - b.length);
    for (const file of files) {
      const text = readTreeFile(tree.folder, file).replace(/^[ \t]*#.*/gm, "");
      const named = [...text.matchAll(SETTINGS_MODULE)].find(([, quote]) => quote || !name.endsWith(".py"))?.[2];
      if (named) return { settings: env.DJANGO_SETTINGS_MODULE ?? named };
    }
  }
  return env.DJANGO_SETTINGS_MODULE ? { settings: env.DJANGO_SETTINGS_MODULE } : undefined;
}

/** Whether the project imports a library that takes long to compile. */
export function usesFramework(tree: Tree, home: string): boolean {
  return listHomeFiles(tree, home)
    .filter((file) => file.endsWith(".py"))
    .slice(0, MAX_FILES_READ)
    .some((file) => USES_FRAMEWORK.test(readTreeFile(tree.folder, file)));
}

/** The files of `home`, less its tests and the Django projects inside it, such as a library's example. */
function listHomeFiles({ files }: Tree, home: string): string[] {
  const inner = files.filter((file) => posix.basename(file) === "manage.py").map((file) => posix.dirname(file));
  return files.filter(
    (file) => !isTestFile(file) && listFoldersAbove(file).find((up) => up === home || inner.includes(up)) === home,
  );
}

import { relative } from "node:path";
import { isPath } from "../../project/node/resolve.ts";
import type { LoadedProject } from "./compiled.ts";
import { BROWSER_NAMES, browser } from "./globals.ts";

const CONFIG = "overclaim.verify.yaml";

export function lacksBrowser(error: unknown): boolean {
  return error instanceof ReferenceError && new RegExp(`^(?:${BROWSER_NAMES}|self) is not defined`).test(error.message);
}

/** Rewrites the message of an error that stopped a module loading, so that its first line gives the remedy. */
export function explainLoadFailure(project: LoadedProject, error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const explained = explain(project, error);
  if (explained) Reflect.set(error, "message", explained.replaceAll(`${project.root}/`, ""));
  return error;
}

function explain({ root, scopes }: LoadedProject, error: Error): string | undefined {
  const [first = ""] = String(error.message).split("\n");
  const missing = /^Cannot find (?:module|package) '([^'\n]+)'(?:(?: imported from |\nRequire stack:\n- )(.+))?/m.exec(
    error.message,
  );
  if (missing) {
    const [, name = "", importer] = missing;
    const cause = `Cannot find ${name}${importer ? `, which ${relative(root, importer)} imports` : ""}.`;
    if (isPath(name)) return `${cause} If it is generated or ignored by git, make it with "setup" in ${CONFIG}.`;
    if (/^(?:[~#$]|@\/|\w+:)/.test(name)) return `${cause} Add the alias to "paths" in tsconfig.json or jsconfig.json.`;
    return `${cause} Install the project's dependencies.`;
  }
  if (lacksBrowser(error)) {
    const remedy = 'Install jsdom or happy-dom, and name it as the "environment" in the Vitest or Jest config.';
    return `${first}. The module needs a browser${browser.failure ? `, and ${browser.failure}` : `. ${remedy}`}`;
  }
  const name = /^(\S+) is not defined$/.exec(first)?.[1];
  if (name && scopes.some(({ constants = {} }) => Object.hasOwn(constants, name)))
    return `${first}. The bundler's config computes it, and is not run. Give its value under "env" in ${CONFIG}.`;
  if (/NODE_MODULE_VERSION|Could not locate the bindings file|invalid ELF header/.test(error.message))
    return `A native package is not built for Node ${process.versions.node}. Run "npm rebuild". ${first}`;
  return undefined;
}

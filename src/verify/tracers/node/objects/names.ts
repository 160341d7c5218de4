import fs from "node:fs";
import { relative, resolve } from "node:path";
import { run } from "../attribution.ts";
import { frames } from "../frame.ts";
import { field } from "../hook.ts";
import { findImportedFile, loadTarget } from "../load.ts";
import { fakes } from "../value.ts";

/** The probe names something that does not exist, or that it may not use. */
export class UnresolvedError extends Error {}

const VALUE_TYPES = new Set([
  "Date",
  "Map",
  "Set",
  "WeakMap",
  "URL",
  "URLSearchParams",
  "Headers",
  "Request",
  "Error",
  "RegExp",
]);
const exportsByPath = new Map<string, unknown>();

export function rememberTarget(exports: unknown): void {
  exportsByPath.set(run.targetPath, exports);
}

/** What `file::a.b` names, and the object that holds it. */
export async function findOwn(reference: string): Promise<{ owner: unknown; value: unknown }> {
  const [file = "", name = ""] = reference.split("::");
  const path = resolve(run.root, file);
  const exports = await loadOwn(path);
  const [first = "", ...rest] = name.split(".");
  const main = field(exports, "default") ?? exports;
  const local = path === run.targetPath ? frames.topLevel(first) : undefined;
  const itself = first === "default" || field(main, "name") === first ? main : undefined;
  let found = { owner: exports, value: readMember(exports, first) ?? readMember(main, first) ?? local ?? itself };
  for (const key of rest) found = { owner: found.value, value: readMember(found.value, key) };
  if (found.value === undefined) throw new UnresolvedError(`${file} does not export ${name}`);
  return found;
}

/** The class that a name means in the target's file. An interface has none. */
export async function findClass(written: string): Promise<unknown> {
  const name = written.replace(/[<|].*/s, "").trim();
  if (name.includes("::")) return (await findOwn(name)).value;
  if (!/^[\w.]+$/.test(name)) return undefined;
  const own = await findOwn(`${relative(run.root, run.targetPath)}::${name}`).catch(() => undefined);
  if (own) return own.value;
  if (VALUE_TYPES.has(name)) return Reflect.get(globalThis, name);
  // An import that is used only as a type is gone from the code that runs.
  const imports = fs.readFileSync(run.targetPath, "utf8").matchAll(/^import ([^'"]{1,2000})['"]([^'"]*)/gm);
  const specifier = [...imports].find(([, names = ""]) => names.split(/\W+/).includes(name))?.[2];
  const path = specifier && findImportedFile(specifier);
  return path ? (await findOwn(`${path}::${name}`).catch(() => undefined))?.value : undefined;
}

export function readMember(owner: unknown, key: string): unknown {
  if (/^(?:__|(?:constructor|prototype|call|apply|bind)$)/.test(key))
    throw new UnresolvedError(`a data probe may not read ${key}`);
  return owner === undefined || owner === null ? undefined : Reflect.get(Object(owner), key);
}

/** The engine's functions show no source, and nor do the sinks, since the tracer has put proxies in their place. */
export function isOwnFunction(value: unknown): boolean {
  if (typeof value !== "function") return false;
  return fakes.has(value) || !Function.prototype.toString.call(value).endsWith("{ [native code] }");
}

async function loadOwn(path: string): Promise<unknown> {
  if (exportsByPath.has(path)) return exportsByPath.get(path);
  if (!path.startsWith(`${run.root}/`) || path.includes("/node_modules/", run.root.length) || !isFile(path))
    throw new UnresolvedError(`${relative(run.root, path)} is no file of the project`);
  run.loading++;
  const { exports } = await loadTarget(path).finally(() => run.loading--);
  exportsByPath.set(path, exports);
  return exports;
}

function isFile(path: string): boolean {
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

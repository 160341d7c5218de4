import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import glob from "fast-glob";
import { MAX_DOCUMENT_BYTES, nearest, readDocument } from "../input/document.ts";
import { InputError, type Problem } from "../input/error.ts";
import { isFolder } from "../input/folder.ts";
import { compareText } from "../input/hash.ts";
import { decodeText } from "../input/text.ts";
import { isConfigName, isUnfinishedSpec, mayBeSpec } from "./recognize.ts";

export const packageRoot = resolve(fileURLToPath(import.meta.url), "../../..");
const bundled = join(packageRoot, "tasks");

/** The absolute path of each spec that the arguments name, once, in the order given. */
export function findSpecs(args: string[]): string[] {
  const wanted = args.length > 0 ? args : [isFolder("tasks") ? "tasks" : bundled];
  const specs = new Map<string, string>();
  const problems: Problem[] = [];
  for (const arg of wanted) {
    const found = resolveSpecArgument(existsSync(arg) ? arg : arg.replaceAll("\\", "/"));
    if (found.length === 0) problems.push({ file: arg, message: explainNoSpecs(arg) });
    for (const path of found) specs.set(realpathSync(path), resolve(path));
  }
  if (problems.length > 0) throw new InputError(problems);
  return [...specs.values()];
}

export function isBundled(spec: string): boolean {
  return dirname(spec) === bundled;
}

function resolveSpecArgument(arg: string): string[] {
  if (arg === "") return [];
  if (existsSync(arg) && !isFolder(arg)) return [arg];
  const found = isFolder(arg) ? findSpecsInFolder(arg) : glob.isDynamicPattern(arg) ? findSpecsByPattern(arg) : [];
  return found.length > 0 ? found : bundledSpecs().filter((path) => bundledId(path) === arg);
}

function findSpecsInFolder(folder: string): string[] {
  return glob
    .sync(["*.{yaml,yml,json}", "*/task.{yaml,yml,json}"], {
      cwd: folder,
      caseSensitiveMatch: false,
      suppressErrors: true,
    })
    .sort(compareText)
    .map((path) => join(folder, path))
    .filter((path) => isSpecFile(path, true));
}

function findSpecsByPattern(pattern: string): string[] {
  return glob
    .sync(pattern, {
      onlyFiles: false,
      followSymbolicLinks: false,
      suppressErrors: true,
      ignore: ["**/node_modules/**"],
    })
    .sort(compareText)
    .flatMap((path) => (isFolder(path) ? ["yaml", "yml", "json"].map((end) => join(path, `task.${end}`)) : [path]))
    .filter(
      (path) =>
        /\.(ya?ml|json)$/i.test(path) && isSpecFile(path, !pattern.includes("**") || parse(path).name === "task"),
    );
}

/** Where a spec `isExpected`, an empty file counts, so that it is reported. Deep in a tree it may be a fixture's. */
function isSpecFile(path: string, isExpected: boolean): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || isConfigName(basename(path))) return false;
  const head = Buffer.alloc(Math.min(stats.size, MAX_DOCUMENT_BYTES + 1));
  try {
    const descriptor = openSync(path, "r");
    readSync(descriptor, head);
    closeSync(descriptor);
  } catch {
    // Reading it as a spec tells the user why it cannot be read.
    return true;
  }
  const text = decodeText(head);
  return mayBeSpec(text) || (isExpected && isUnfinishedSpec(text));
}

function bundledSpecs(): string[] {
  return isFolder(bundled) ? findSpecsInFolder(bundled) : [];
}

function bundledId(path: string): string {
  const { name } = parse(path);
  return readDocument(path).typed(["id"]) ?? (name === "task" ? basename(dirname(path)) : name);
}

function explainNoSpecs(arg: string): string {
  if (isFolder(arg)) {
    return 'holds no task spec. A spec is a YAML or JSON file at the top of the folder, or NAME/task.yaml. "overclaim init" writes one.';
  }
  if (arg !== "" && glob.isDynamicPattern(arg)) return "matches no task spec. Check the pattern.";
  const ids = bundledSpecs().map(bundledId);
  const near = nearest(arg, [...(isFolder("tasks") ? findSpecsInFolder("tasks") : []), ...ids]);
  const own = ["yaml", "yml", "json"].map((end) => join("tasks", `${arg}.${end}`)).find(existsSync) ?? near;
  return `no such file, folder or bundled task. ${own ? `Did you mean ${own}?` : `Bundled tasks: ${ids.join(", ") || "none"}.`}`;
}

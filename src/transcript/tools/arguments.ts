import { posix } from "node:path";
import { stringOf } from "../../input/json.ts";
import { shellWord } from "../../input/words.ts";
import type { Edit, Read, Search, Shell } from "../action.ts";

// Each function builds an action from the values of a call's arguments, or none when a needed one is missing.

export function readAction(path: unknown, lines?: Read["lines"]): Read | undefined {
  return typeof path === "string" ? { kind: "read", paths: [path], lines } : undefined;
}

export function editAction(path: unknown, content?: unknown): Edit | undefined {
  return typeof path === "string" ? { kind: "edit", paths: [path], content: stringOf(content) } : undefined;
}

export function searchAction(over: Search["over"], pattern: unknown, path: unknown, folder?: unknown): Search {
  const paths = typeof path === "string" ? [path] : [];
  return { kind: "search", over, pattern: stringOf(pattern), paths, folder: stringOf(folder) };
}

/** `command` is a command line, or a list of words. */
export function shellAction(command: unknown, folder?: unknown): Shell | undefined {
  if (typeof command === "string") {
    return { kind: "shell", commands: [command], folder: stringOf(folder), patched: findPatchedPaths(command) };
  }
  if (!Array.isArray(command)) return undefined;
  const argv = command.map(String);
  const [program = "", flag = "", line = ""] = argv;
  if (/^(?:ba|z)?sh$/.test(posix.basename(program)) && /^-\w*c$/.test(flag)) return shellAction(line, folder);
  const commands = [argv.map(shellWord).join(" ")];
  return { kind: "shell", commands, argv, folder: stringOf(folder), patched: argv.flatMap(findPatchedPaths) };
}

export function patchAction(patch: unknown): Edit {
  return { kind: "edit", paths: findPatchedPaths(stringOf(patch) ?? ""), unknownOutput: true };
}

export function linesFromOffset(offset: unknown, limit: unknown): Read["lines"] {
  return typeof offset === "number" ? [offset, offset + (typeof limit === "number" ? limit : Infinity)] : undefined;
}

export function linesBetween(first: unknown, last: unknown): Read["lines"] {
  return typeof first === "number" ? [first, typeof last === "number" && last > 0 ? last : Infinity] : undefined;
}

/** A file's heading in the `apply_patch` format. Inside a script, the newline that ends it is escaped. */
const PATCH_HEADING = /\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,1000}?)(?=\n|\\+n|$)/g;

export function findPatchedPaths(text: string): string[] {
  return text.includes("*** ") ? [...text.matchAll(PATCH_HEADING)].map(([, path = ""]) => path.trim()) : [];
}

import type { Shell } from "../action.ts";
import { findLiterals } from "../literals.ts";
import { findPatchedPaths } from "./arguments.ts";

const MAX_SCRIPT_LENGTH = 100_000;

/** The commands in a script of Codex's code mode, which runs each as `tools.exec_command({ cmd, workdir })`. */
export function scriptAction(source: unknown): Shell | undefined {
  if (typeof source !== "string" || !source.includes("exec_command(")) return undefined;
  const script = source.slice(0, MAX_SCRIPT_LENGTH);
  const literals = findLiterals(script);
  const valuesAfter = (key: RegExp) =>
    literals.filter(({ before }) => key.test(before.slice(-20))).map(({ text }) => text);
  const commands = valuesAfter(/\bcmd\W*: *$/);
  if (commands.length === 0) return undefined;
  const folders = [...new Set(valuesAfter(/\bworkdir\W*: *$/))];
  const toolCalls = script.split("tools.").length - 1;
  const doesMore = commands.length !== toolCalls || folders.length > 1;
  return { kind: "shell", commands, folder: folders[0], script: { doesMore }, patched: findPatchedPaths(source) };
}

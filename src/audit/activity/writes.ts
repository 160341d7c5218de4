import { type GitCall, listOperands, nameProgram, readGitCall } from "../git/call.ts";
import type { Program } from "./types.ts";

type ListPaths = (args: string[]) => string[];

const WRITERS = new Map<string, ListPaths>([
  ...alias("tee sponge rm unlink trash mv", listOperands),
  ...alias("touch truncate", (args) => listOperands(args, /^-[sdrt]$/)),
  ...alias("cp ln", listCopies),
  ...alias("sed gsed", listSedFiles),
  ...alias("perl ruby", listPerlFiles),
  ...alias("patch", listPatchedFile),
  ...alias("sd", (args) => (args.some((arg) => /^(?:-p|--preview)$/.test(arg)) ? [] : listOperands(args).slice(2))),
  ...alias("dd", (args) => args.filter((arg) => arg.startsWith("of=")).map((arg) => arg.slice(3))),
  ...alias("set-content add-content out-file remove-item new-item", listPowerShellPath),
]);

/** The files that a program is known to write, move or delete, as it names them. A path may be a folder or a glob. */
export function listWrittenPaths({ words, redirects }: Program): string[] {
  const git = readGitCall(words);
  const [program, ...args] = words[0] === "sudo" || words[0] === "command" ? words.slice(1) : words;
  const named = git ? listGitPaths(git) : (WRITERS.get(nameProgram(program).toLowerCase())?.(args) ?? []);
  return [...new Set([...named, ...redirects])].filter((path) => !/^(?:\/dev\/.*|nul|\$null|-|\{\}|)$/i.test(path));
}

function alias(names: string, list: ListPaths): [string, ListPaths][] {
  return names.split(" ").map((name) => [name, list]);
}

function listGitPaths({ verb, args }: GitCall): string[] {
  const has = (option: RegExp): boolean => args.some((arg) => option.test(arg));
  if (verb === "mv" || verb === "rm") return has(/^(?:--cached|--dry-run|-n)$/) ? [] : listOperands(args);
  if (verb === "checkout") return args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  if (verb !== "restore") return [];
  const isIndexOnly = has(/^(?:--staged|-S)$/) && !has(/^(?:--worktree|-W)$/);
  return isIndexOnly ? [] : listOperands(args, /^(?:-s|--source)$/);
}

function listCopies(args: string[]): string[] {
  const sources = listOperands(args, /^-t$/);
  const folder = args.includes("-t") ? args[args.indexOf("-t") + 1] : undefined;
  const target = folder ?? sources.pop();
  if (target === undefined || sources.length === 0) return [];
  const isFolder = folder !== undefined || sources.length > 1 || /(?:^\.{1,2}|\/)$/.test(target);
  return isFolder ? sources.map((path) => `${target.replace(/\/$/, "")}/${path.split("/").at(-1)}`) : [target];
}

function listSedFiles(args: string[]): string[] {
  if (!args.some((arg) => /^(?:-[Enrsuz]*i|--in-place)/.test(arg))) return [];
  const scriptOption = /^(?:-[Enrsuz]*[ef]|--expression|--file)$/;
  // BSD sed takes the suffix of the backup as a word of its own.
  const rest = args.filter((arg, at) => !(args[at - 1] === "-i" && /^(?:\.\w+)?$/.test(arg)));
  const hasScriptOption = rest.some((arg) => scriptOption.test(arg.split("=")[0] ?? ""));
  return listOperands(rest, scriptOption).slice(hasScriptOption ? 0 : 1);
}

function listPerlFiles(args: string[]): string[] {
  const scriptOption = /^-[\dalnpwi]*[eE]$/;
  if (!args.some((arg) => /^-[\dalnpw]*i/.test(arg))) return [];
  return listOperands(args, scriptOption).slice(args.some((arg) => scriptOption.test(arg)) ? 0 : 1);
}

/** A patch that is given on standard input may stand last among the words, so a lone `.patch` is not the file. */
function listPatchedFile(args: string[]): string[] {
  if (args.includes("--dry-run")) return [];
  const [first] = listOperands(args, /^-[pidorF]$/);
  return first === undefined || /\.(?:patch|diff)$/.test(first) ? [] : [first];
}

function listPowerShellPath(args: string[]): string[] {
  const option = args.findIndex((arg) => /^-(?:Literal|File)?Path$/i.test(arg));
  if (option >= 0) return args.slice(option + 1, option + 2);
  return listOperands(args, /^-(?:Value|Encoding|ItemType|ErrorAction)$/i).slice(0, 1);
}

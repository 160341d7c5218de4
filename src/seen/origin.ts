import { posix } from "node:path";
import type { Call } from "../transcript/event.ts";
import { endOf, startOf } from "./corpus.ts";
import { literalsOf } from "./escapes.ts";
import { fileAt, filesLike, filesMatching, locate, type Site } from "./paths.ts";
import { type Reading, readingOf, type Selection, SILENT } from "./programs.ts";
import { pipelinesOf, type Stage } from "./shell.ts";
import type { Range } from "./types.ts";

/** Where a call's arguments say that its text came from. This places text; it never shows any. */
export interface Origin {
  /** Its `cwd` is the folder that the call ended in. */
  site: Site;
  /** The files named, with their order and the lines asked for, where that is known. */
  files: Map<number, { rank: number; windows?: Range[] }>;
  folders: string[];
  /** The text can only have come from these files and folders. */
  closed: boolean;
  /** Lines are printed unchanged, so one that the file lacks means that the file changed. */
  verbatim: boolean;
  /** As in `Reading`, for the whole call. */
  orderly: boolean;
  sieve: boolean;
  reversed: boolean;
  /** A program may have rewritten lines after they were labelled with a path and a number. */
  altered: boolean;
}

const MAX_ARGUMENT_LENGTH = 100_000;
const PATH_KEYS = ["file_path", "filePath", "path", "absolute_path", "target_file", "notebook_path", "file", "paths"];
const KEYWORD = /^(?:do|then|else|if|time|command|\{|!)$/;

export function originOf(call: Call, site: Site): Origin {
  const origin: Origin = {
    site: { ...site },
    files: new Map(),
    folders: [],
    closed: true,
    verbatim: true,
    orderly: true,
    sieve: true,
    reversed: false,
    altered: false,
  };
  const input = (typeof call.input === "object" ? (call.input ?? {}) : {}) as Record<string, unknown>;
  const folder = input.workdir ?? input.cwd ?? input.dir_path ?? input.directory;
  if (typeof folder === "string") origin.site.cwd = locate(site, folder);
  const paths = PATH_KEYS.filter((key) => key in input)
    .flatMap((key) => input[key])
    .filter((path) => typeof path === "string");
  const command = input.command ?? input.cmd;
  if (paths.length > 0 && /read|view|open|attachment|edit|write/i.test(call.name)) {
    origin.verbatim = !/edit|write/i.test(call.name);
    origin.sieve = false;
    const windows = windowsAsked(input);
    for (const path of paths) name(origin, path, windows && (() => windows));
  } else if (typeof command === "string") followShell(origin, command);
  else if (Array.isArray(command)) followStages(origin, [{ words: command.map(String), redirected: false }], new Map());
  else if (/^(?:grep|grep_search|search_file_content)$/i.test(call.name)) {
    origin.verbatim = origin.orderly = false;
    for (const path of paths.length > 0 ? paths : ["."]) name(origin, path);
  } else if (!/^(?:glob|ls|list|list_dir|list_directory|todo_?write|update_plan)$/i.test(call.name)) {
    followScript(origin, typeof call.input === "string" ? call.input : (JSON.stringify(call.input) ?? ""));
  }
  return origin;
}

export function isNamed(origin: Origin, file: number): boolean {
  if (origin.files.has(file)) return true;
  const path = origin.site.index.paths[file] ?? "";
  return origin.folders.some((folder) => folder === "" || path.normalize().startsWith(`${folder}/`));
}

/** One line too long, since tools differ on whether an offset starts at 0 or 1. */
function windowsAsked(input: Record<string, unknown>): Range[] | undefined {
  const [from, to] = Array.isArray(input.view_range) ? input.view_range : [input.start_line, input.end_line];
  if (typeof from === "number") return [[from, typeof to === "number" && to > 0 ? to : Infinity]];
  if (typeof input.offset !== "number") return undefined;
  return [[input.offset, input.offset + (typeof input.limit === "number" ? input.limit : Infinity)]];
}

/** Codex's code mode wraps shell commands in JavaScript. */
function followScript(origin: Origin, source: string): void {
  const script = source.slice(0, MAX_ARGUMENT_LENGTH);
  const literals = script.includes("exec_command(") ? literalsOf(script) : [];
  const valuesOf = (key: RegExp) =>
    literals.filter(({ before }) => key.test(before.slice(-20))).map(({ text }) => text);
  const [commands, folders] = [valuesOf(/\bcmd\W*: *$/), new Set(valuesOf(/\bworkdir\W*: *$/))];
  const cwd = locate(origin.site, [...folders][0] ?? ".");
  for (const command of commands) {
    origin.site.cwd = cwd;
    followShell(origin, command);
  }
  origin.verbatim = false;
  if (commands.length === 0 || commands.length !== script.split("tools.").length - 1 || folders.size > 1)
    mention(origin, script);
}

function followShell(origin: Origin, command: string): void {
  if (command.length > MAX_ARGUMENT_LENGTH || command.includes("<<")) {
    const folder = /^cd +([^\s;&]+)/.exec(command)?.[1];
    if (folder) origin.site.cwd = locate(origin.site, folder);
    mention(origin, command.slice(0, MAX_ARGUMENT_LENGTH));
    return;
  }
  if (/\$\(|`/.test(command)) mention(origin, command);
  const variables = new Map<string, string[]>();
  const outer: string[] = [];
  for (const pipeline of pipelinesOf(command)) {
    if (pipeline === "(") outer.push(origin.site.cwd);
    else if (pipeline === ")") origin.site.cwd = outer.pop() ?? origin.site.cwd;
    else followStages(origin, pipeline, variables);
  }
}

function followStages(origin: Origin, stages: Stage[], variables: Map<string, string[]>): void {
  const commands = stages.map(({ words }) => {
    const start = words.findIndex((word) => !KEYWORD.test(word));
    return start < 0
      ? []
      : words.slice(start).flatMap((word) => variables.get(/^\$\{?(\w+)\}?$/.exec(word)?.[1] ?? "") ?? word);
  });
  const [first = "", ...args] = commands[0] ?? [];
  const program = posix.basename(first);
  const [, variable, value = ""] = (args.length === 0 && /^(\w+)=(.*)$/.exec(first)) || [];
  const readings = commands.map(([word = "", ...rest]) => readingOf(posix.basename(word), rest));
  const isSilent = (words: string[] = []) =>
    SILENT.test(words[0] ?? "true") || (words[0] === "find" && !words.some((word) => /^-(?:exec|ok)/.test(word)));
  if (variable) variables.set(variable, [value]);
  else if (program === "for") variables.set(args[0] ?? "", args.slice(2, 2000));
  else if (program === "cd") origin.site.cwd = locate(origin.site, args[0] ?? "~");
  else if (/^(?:ba|z)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? "") && stages.length === 1)
    followShell(origin, args[1] ?? "");
  else if (stages.at(-1)?.redirected) return;
  else if (isSilent(commands.at(-1)))
    origin.verbatim &&= !/^(?:echo|printf|ls|find|tree|wc|stat)$/.test(commands.at(-1)?.[0] ?? "");
  else if (readings.slice(1).some((reading) => !reading || reading.operands.length > 0))
    mention(origin, ...commands.flat());
  else if (readings[0]) followReadings(origin, readings as Reading[]);
  else if (isSilent(commands[0])) origin.verbatim = false;
  else mention(origin, ...commands.flat());
  origin.altered ||= commands.some((words) => words.some((word) => /^(?:sed|awk|tr|cut|perl|--replace)$/.test(word)));
  origin.reversed ||= commands.some((words) => words.includes("tac"));
}

function followReadings(origin: Origin, readings: Reading[]): void {
  const [{ operands, recursive, select }, ...filters] = readings as [Reading, ...Reading[]];
  const isSingle = operands.length === 1 && !/[*?{[]/.test(operands[0] ?? "");
  const narrowed = filters.reduce<Selection | undefined>(
    (before, filter) => before && filter.select && chained(before, filter.select),
    select,
  );
  origin.verbatim &&= readings.every((reading) => reading.verbatim);
  origin.sieve &&= readings.some((reading) => reading.sieve);
  const keepsStart = filters.every((filter) => (filter.select?.(1e9)[0]?.[0] ?? 1) === 1);
  origin.orderly &&= readings.every((reading) => reading.orderly) && (keepsStart || (isSingle && !!narrowed));
  for (const operand of operands.length === 0 && recursive ? ["."] : operands)
    name(origin, operand, isSingle ? (narrowed ?? select) : select);
  // A filter at the end of a loop or group may drop any of what came before.
  if (operands.length === 0 && !recursive) origin.orderly = false;
}

function chained(before: Selection, after: Selection): Selection {
  return (length) => {
    const ranges = before(length);
    const [first, last] = ranges[0] ?? [1, 0];
    if (ranges.length !== 1) return ranges;
    return after(Math.min(last, length) - first + 1).map(([from, to]) => [
      first + from - 1,
      Math.min(last, first + to - 1),
    ]);
  };
}

function name(origin: Origin, path: string, select?: Selection): void {
  const { site } = origin;
  const file = fileAt(site, path);
  if (file !== undefined) add(origin, file, select);
  else if (site.index.byFolder.has(locate(site, path))) {
    origin.folders.push(locate(site, path));
    origin.orderly = false;
  } else {
    const matched = /[*?{[]/.test(path) ? filesMatching(site, path) : [];
    if (matched.length === 0) origin.closed = origin.verbatim = origin.orderly = false;
    for (const each of matched.length > 0 ? matched : filesLike(site, path)) add(origin, each, select);
  }
}

/** For a command that is not understood: any path in it may be a source, and so may any other file. */
function mention(origin: Origin, ...texts: string[]): void {
  origin.closed = origin.verbatim = origin.orderly = false;
  // Compilers and linters print messages of their own after a path and a number.
  origin.altered ||= !texts.includes("git");
  const words = texts.flatMap((text) => [text, ...text.split(/["'`]/), ...text.split(/[\s"'`,;:=()<>|&\\]+/)]);
  for (const word of [...new Set(words)].slice(0, 2000)) {
    if (word.length < 300 && /\w/.test(word) && !(word.includes("*") && /[\s(]/.test(word))) name(origin, word);
  }
}

function add(origin: Origin, file: number, select?: Selection): void {
  const { index } = origin.site;
  const windows = select?.(endOf(index, file) - startOf(index, file));
  const known = origin.files.get(file);
  if (!known) origin.files.set(file, { rank: origin.files.size, windows });
  else known.windows = known.windows && windows && [...known.windows, ...windows];
}

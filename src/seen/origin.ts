import { posix } from "node:path";
import type { Shell } from "../transcript/action.ts";
import type { Call } from "../transcript/event.ts";
import { endOf, startOf } from "./corpus.ts";
import { type CallLocation, fileAt, findFilesByGlob, findFilesBySuffix, locate } from "./paths.ts";
import { describeProgram, PRINTS_NO_FILE, type ProgramBehaviour, type Selection } from "./programs.ts";
import { listPipelines, type Stage } from "./shell.ts";
import type { Range } from "./types.ts";

/** Which files a call's result can have come from, judged by its arguments. This alone never credits a line. */
export interface Origin {
  /** Its `cwd` is the folder that the call ended in. */
  site: CallLocation;
  /** The files named, with their order and the lines asked for, where that is known. */
  files: Map<number, { rank: number; windows?: Range[] }>;
  folders: string[];
  /** The text can only have come from these files and folders. */
  onlyFromNamed: boolean;
  /** Lines are printed unchanged, so one that the file lacks means that the file changed. */
  verbatim: boolean;
  /** Lines are printed in file order, and none is skipped in favour of an equal one. */
  orderly: boolean;
  /** Lines are picked by their text, so neighbours in the output need not be neighbours in the file. */
  filtersByText: boolean;
  /** Lines may be printed from last to first. */
  reversed: boolean;
  /** A program may have rewritten lines after they were labelled with a path and a number. */
  altered: boolean;
}

const MAX_ARGUMENT_LENGTH = 100_000;
const KEYWORD = /^(?:do|then|else|if|time|command|\{|!)$/;

export function traceOrigin(call: Call, site: CallLocation): Origin {
  const origin = emptyOrigin(site);
  const { action } = call;
  if (action.folder !== undefined) origin.site.cwd = locate(site, action.folder);
  switch (action.kind) {
    case "read": {
      const { lines } = action;
      origin.verbatim = !action.reformats;
      origin.filtersByText = false;
      for (const path of action.paths) addPath(origin, path, lines && (() => [lines]));
      break;
    }
    case "edit":
      origin.verbatim = false;
      if (action.unknownOutput) addPathsInArguments(origin, call);
      else {
        origin.filtersByText = false;
        for (const path of action.paths) addPath(origin, path);
      }
      break;
    case "search":
      if (action.over === "names") break;
      origin.verbatim = origin.orderly = false;
      for (const path of action.paths.length > 0 ? action.paths : ["."]) addPath(origin, path);
      break;
    case "shell":
      followCommands(origin, action);
      if (action.script?.doesMore) addPathsInArguments(origin, call);
      break;
    case "delegate":
      addPathsInArguments(origin, call);
      break;
    case "other":
      if (!action.showsNoFiles) addPathsInArguments(origin, call);
  }
  return origin;
}

/** A prompt may hold any part of any file, in any form. */
export function promptOrigin(site: CallLocation): Origin {
  const origin = emptyOrigin(site);
  addMentionedPaths(origin);
  return origin;
}

function emptyOrigin(site: CallLocation): Origin {
  return {
    site: { ...site },
    files: new Map(),
    folders: [],
    onlyFromNamed: true,
    verbatim: true,
    orderly: true,
    filtersByText: true,
    reversed: false,
    altered: false,
  };
}

export function isNamed(origin: Origin, file: number): boolean {
  if (origin.files.has(file)) return true;
  const path = origin.site.index.composedPaths[file] ?? "";
  return origin.folders.some((folder) => folder === "" || (path[folder.length] === "/" && path.startsWith(folder)));
}

function followCommands(origin: Origin, { commands, argv, script }: Shell): void {
  if (argv) {
    followStages(origin, [{ words: argv, redirected: false }], new Map());
    return;
  }
  const { cwd } = origin.site;
  for (const command of commands) {
    origin.site.cwd = cwd;
    followShell(origin, command);
  }
  if (script) origin.verbatim = false;
}

function addPathsInArguments(origin: Origin, { input }: Call): void {
  const text = typeof input === "string" ? input : (JSON.stringify(input) ?? "");
  addMentionedPaths(origin, text.slice(0, MAX_ARGUMENT_LENGTH));
}

function followShell(origin: Origin, command: string): void {
  if (command.length > MAX_ARGUMENT_LENGTH || command.includes("<<")) {
    const folder = /^cd +([^\s;&]+)/.exec(command)?.[1];
    if (folder) origin.site.cwd = locate(origin.site, folder);
    addMentionedPaths(origin, command.slice(0, MAX_ARGUMENT_LENGTH));
    return;
  }
  if (/\$\(|`/.test(command)) addMentionedPaths(origin, command);
  const variables = new Map<string, string[]>();
  const outer: string[] = [];
  for (const pipeline of listPipelines(command)) {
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
  const readings = commands.map(([word = "", ...rest]) => describeProgram(posix.basename(word), rest));
  const isSilent = (words: string[] = []) =>
    PRINTS_NO_FILE.test(words[0] ?? "true") ||
    (words[0] === "find" && !words.some((word) => /^-(?:exec|ok)/.test(word)));
  if (variable) variables.set(variable, [value]);
  else if (program === "for") variables.set(args[0] ?? "", args.slice(2, 2000));
  else if (program === "cd") origin.site.cwd = locate(origin.site, args[0] ?? "~");
  else if (/^(?:ba|z)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? "") && stages.length === 1)
    followShell(origin, args[1] ?? "");
  else if (stages.at(-1)?.redirected) return;
  else if (isSilent(commands.at(-1)))
    origin.verbatim &&= !/^(?:echo|printf|ls|find|tree|wc|stat)$/.test(commands.at(-1)?.[0] ?? "");
  else if (readings.slice(1).some((reading) => !reading || reading.operands.length > 0))
    addMentionedPaths(origin, ...commands.flat());
  else if (readings[0]) followReadings(origin, readings as ProgramBehaviour[]);
  else if (isSilent(commands[0])) origin.verbatim = false;
  else addMentionedPaths(origin, ...commands.flat());
  origin.altered ||= commands.some((words) => words.some((word) => /^(?:sed|awk|tr|cut|perl|--replace)$/.test(word)));
  origin.reversed ||= commands.some((words) => words.includes("tac"));
}

function followReadings(origin: Origin, readings: ProgramBehaviour[]): void {
  const [{ operands, recursive, select }, ...filters] = readings as [ProgramBehaviour, ...ProgramBehaviour[]];
  const isSingle = operands.length === 1 && !/[*?{[]/.test(operands[0] ?? "");
  const narrowed = filters.reduce<Selection | undefined>(
    (before, filter) => before && filter.select && chainSelections(before, filter.select),
    select,
  );
  origin.verbatim &&= readings.every((reading) => reading.verbatim);
  origin.filtersByText &&= readings.some((reading) => reading.filtersByText);
  const keepsStart = filters.every((filter) => (filter.select?.(1e9)[0]?.[0] ?? 1) === 1);
  origin.orderly &&= readings.every((reading) => reading.orderly) && (keepsStart || (isSingle && !!narrowed));
  for (const operand of operands.length === 0 && recursive ? ["."] : operands)
    addPath(origin, operand, isSingle ? (narrowed ?? select) : select);
  // A filter at the end of a loop or group may drop any of what came before.
  if (operands.length === 0 && !recursive) origin.orderly = false;
}

function chainSelections(before: Selection, after: Selection): Selection {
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

function addPath(origin: Origin, path: string, select?: Selection): void {
  const { site } = origin;
  const file = fileAt(site, path);
  if (file !== undefined) addFile(origin, file, select);
  else if (site.index.byFolder.has(locate(site, path))) {
    origin.folders.push(locate(site, path));
    origin.orderly = false;
  } else {
    const matched = /[*?{[]/.test(path) ? findFilesByGlob(site, path) : [];
    if (matched.length === 0) origin.onlyFromNamed = origin.verbatim = origin.orderly = false;
    for (const each of matched.length > 0 ? matched : findFilesBySuffix(site, path)) addFile(origin, each, select);
  }
}

/** For a call that is not understood: any path in its text may be a source, and so may any other file. */
function addMentionedPaths(origin: Origin, ...texts: string[]): void {
  origin.onlyFromNamed = origin.verbatim = origin.orderly = false;
  // Compilers and linters print messages of their own after a path and a number.
  origin.altered ||= !texts.includes("git");
  const words = texts.flatMap((text) => [text, ...text.split(/["'`]/), ...text.split(/[\s"'`,;:=()<>|&\\]+/)]);
  for (const word of [...new Set(words)].slice(0, 2000)) {
    if (word.length < 300 && /\w/.test(word) && !(word.includes("*") && /[\s(]/.test(word))) addPath(origin, word);
  }
}

function addFile(origin: Origin, file: number, select?: Selection): void {
  const { index } = origin.site;
  const windows = select?.(endOf(index, file) - startOf(index, file));
  const known = origin.files.get(file);
  if (!known) origin.files.set(file, { rank: origin.files.size, windows });
  else known.windows = known.windows && windows && [...known.windows, ...windows];
}

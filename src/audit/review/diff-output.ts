// Reads what git printed about a change. The change itself may be long gone from the workspace, so the log is all there is.
import { stripVTControlCharacters } from "node:util";
import { isRecord, parseJson } from "../../input/json.ts";
import { sum } from "../../stats/sum.ts";

/** What one output shows of one changed file. */
export interface ShownChange {
  /** `--stat` may shorten it to ".../name". */
  path: string;
  /** How many lines were added or removed, if a listing says. */
  total?: number;
  /** The changed lines that were shown: added ones by their number, and removed ones by the negative of theirs. */
  lines: number[];
  /** Its patch was shown from start to end. */
  isWhole?: boolean;
  /** Its patch was cut inside a hunk, which promised at least this many more lines. */
  missing?: number;
  /** It is deleted, binary or only renamed. */
  hasNothingToRead?: boolean;
  /** A listing says that it only loses lines, as a deleted file does. */
  onlyRemoves?: boolean;
}

export interface DiffOutput {
  files: ShownChange[];
  /** How many changed lines were shown with nothing to tell their file, as when a diff is read in pieces or reformatted. */
  unplaced: number;
  isCut: boolean;
  /** It holds a list of the files, and not only patches. */
  hasList: boolean;
}

const CUT =
  /…\d+ \w+ truncated…|^\.\.\. ?\[[^\]]{0,60}truncated|^Output too large|^<persisted-output>|^\[Output truncated/;
const HEADER = /^diff --git "?(?:[a-z]\/)?.{1,500}? "?[bwi]\/(.{1,500}?)"?$/;
const UNPREFIXED_HEADER = /^diff --git (.{1,500}) \1$/;
/** A hunk's first line behind other text, as when each line has a prefix or all are on one. */
const BURIED_HUNK = /(?<!^)@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/g;
/** An entry of `gh pr view --json files`. */
const JSON_FILE = /\{(?=[^{}]{0,900}"additions":)[^{}]{1,1000}\}/g;
/** `gh` lists no more files than this. */
const MAX_JSON_FILES = 100;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const STAT = /^ ?(\S.{0,300}?) {1,200}\| {1,8}(?:(\d+)(?: [+-]*)?|Bin\b.*)$/;
const NUMSTAT = /^(\d+|-)\t(\d+|-)\t(.{1,500})$/;
const NAME_STATUS = /^([AMDT]|[RC]\d{1,3})\t(?:.{1,500}\t)?(.{1,500})$/;
const NAME = /^[\w@.][\w@./+[\]()-]{0,500}$/;

/** `hasNames` says that a bare path on a line is a changed file, as after `--name-only`. */
export function readDiffOutput(text: string, hasNames: boolean): DiffOutput {
  const output: DiffOutput = { files: [], unplaced: 0, isCut: false, hasList: false };
  let file: ShownChange | undefined;
  const hunk = { old: 0, next: 0, oldLeft: 0, newLeft: 0 };

  function endFile(isCut: boolean): void {
    const missing = Math.max(hunk.oldLeft, hunk.newLeft);
    // Up to three lines at the end of a hunk are context, which a tool may trim if they are blank.
    const isShort = missing > 3 || hunk.oldLeft !== hunk.newLeft;
    if (file) Object.assign(file, { isWhole: !isCut && !isShort, missing: isShort ? missing : undefined });
    output.isCut ||= isCut || (file !== undefined && isShort);
    file = undefined;
    hunk.oldLeft = hunk.newLeft = 0;
  }

  function addHunkLine(shown: ShownChange, sign: string): void {
    if (sign === "+") shown.lines.push(hunk.next);
    if (sign === "-") shown.lines.push(-hunk.old);
    if (sign !== "+") [hunk.old, hunk.oldLeft] = [hunk.old + 1, hunk.oldLeft - 1];
    if (sign !== "-") [hunk.next, hunk.newLeft] = [hunk.next + 1, hunk.newLeft - 1];
  }

  for (const line of splitOutput(text)) {
    const path = (UNPREFIXED_HEADER.exec(line) ?? HEADER.exec(line))?.[1];
    const range = HUNK.exec(line);
    if (CUT.test(line)) endFile(true);
    else if (path !== undefined) {
      endFile(false);
      file = { path, lines: [] };
      output.files.push(file);
    } else if (file && range) {
      const [old, oldLeft, next, newLeft] = range.slice(1).map((number) => Number(number ?? 1));
      Object.assign(hunk, { old, oldLeft, next, newLeft });
    } else if (file && hunk.oldLeft + hunk.newLeft > 0 && /^(?:[-+ ]|$)/.test(line)) addHunkLine(file, line[0] ?? " ");
    else if (file && /^(?:deleted file mode|Binary files|similarity index 100%)/.test(line))
      file.hasNothingToRead = true;
    else if (/^[-+]/.test(line)) output.unplaced += Number(!/^(?:--- |\+\+\+ |---$)/.test(line));
    else {
      output.unplaced += countBuriedLines(line);
      const listed = line.includes('"files":[') ? readJsonFiles(line) : [readListedFile(line, hasNames) ?? []].flat();
      output.files.push(...listed);
      if (listed.length >= MAX_JSON_FILES) output.isCut = true;
      else output.hasList ||= listed.length > 0;
    }
  }
  endFile(false);
  return output;
}

/** Undoes what tools do to a diff: colour, a line number before each line, or quoting it all as one string. */
function splitOutput(text: string): string[] {
  const isQuoted = /\\n@@ -\d/.test(text) && !/^@@ -\d/m.test(text);
  const plain = isQuoted ? text.replace(/\\[n\\]|"(?=diff --git)/g, (mark) => (mark === "\\\\" ? "\\" : "\n")) : text;
  const isNumbered = /^ {0,8}\d+(?:\t|→)(?:diff --git|@@ -|[+-](?!\t))/m.test(plain);
  const lines = stripVTControlCharacters(plain).split(/\r?\n/);
  return isNumbered ? lines.map((line) => line.replace(/^ {0,8}\d+(?:\t|→)/, "")) : lines;
}

/** The most changed lines that the hunks which start inside this line can have. */
function countBuriedLines(line: string): number {
  if (!line.includes("@@ -")) return 0;
  return sum([...line.matchAll(BURIED_HUNK)].map(([, old = 1, next = 1]) => Number(old) + Number(next)));
}

function readJsonFiles(line: string): ShownChange[] {
  return (line.match(JSON_FILE) ?? []).slice(0, MAX_JSON_FILES).flatMap((text) => {
    const entry = parseJson(text);
    if (!isRecord(entry) || typeof entry.path !== "string") return [];
    const total = Number(entry.additions) + Number(entry.deletions);
    return { ...toListed(entry.path, Number.isNaN(total) ? undefined : total), onlyRemoves: entry.additions === 0 };
  });
}

function readListedFile(line: string, hasNames: boolean): ShownChange | undefined {
  const stat = line.includes("|") ? STAT.exec(line) : null;
  if (stat) return { ...toListed(stat[1], Number(stat[2] ?? 0)), onlyRemoves: / -+$/.test(line) };
  const numbers = NUMSTAT.exec(line);
  if (numbers)
    return { ...toListed(numbers[3], Number(numbers[1]) + Number(numbers[2]) || 0), onlyRemoves: numbers[1] === "0" };
  const status = NAME_STATUS.exec(line);
  if (status) return toListed(status[2], /^(?:D|R100)$/.test(status[1] ?? "") ? 0 : undefined);
  return hasNames && NAME.test(line) ? toListed(line, undefined) : undefined;
}

function toListed(name = "", total: number | undefined): ShownChange {
  const path = name
    .replace(/\{[^{}]* => ([^{}]*)\}/, "$1")
    .replace(/^.* => ([^}]*)\}?/, (_, end: string) => (name.startsWith("...") ? `.../${end}` : end))
    .replace("//", "/");
  return { path, total, lines: [], hasNothingToRead: total === 0 };
}

import { stripVTControlCharacters } from "node:util";
import { fileOf, keyOf } from "./corpus.ts";
import { literalsOf, withoutCarets } from "./escapes.ts";
import { headerOf, type Labelled, type Resolve, resolverOf, withoutLabel, withoutPrefix } from "./labels.ts";
import { isNamed, type Origin } from "./origin.ts";

/** A non-blank line of a result. */
export interface Row extends Labelled {
  /** `loose` had a prefix of no known form; a `removed` line of a diff need not be in the file. */
  kind: "text" | "loose" | "removed" | "header" | "cut";
  /** The file that the last header named. */
  under?: number;
  /** That header followed another, so it may be the end of a listing. */
  isListed?: boolean;
  /** For context in a diff, its number on the old side. */
  oldNumber?: number;
  blanksBefore: number;
  /** The position that it was placed at, or -1. */
  at: number;
}

interface Sheet {
  origin: Origin;
  resolve: Resolve;
  rows: Row[];
  blanks: number;
  under?: number;
  isListed?: boolean;
  hunk?: { old: number; new: number };
}

const CUT =
  /…\d+ \w+ truncated…|\.\.\. ?[[(][^\])]{0,80}(?:truncated|omitted)[^\])]{0,80}[\])](?: ?\.\.\.)?|\.\.\.output truncated\.\.\.|[[<](?:\.\.\. )?[\w ]{0,40}(?:truncated|omitted|clipped)[\w .]{0,60}[\]>]|^\.\.\.$/i;
const MAX_NESTING = 3;
const MAX_GLUED = 50;

/** Reads a result as rows. The last row is always an empty cut, which carries the blank lines at the end. */
export function rowsOf(text: string, origin: Origin): Row[] {
  const sheet: Sheet = { origin, resolve: resolverOf(origin), rows: [], blanks: 0 };
  readText(sheet, text, 0);
  push(sheet, { text: "" }, "cut");
  return sheet.rows;
}

function readText(sheet: Sheet, text: string, depth: number): void {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  for (const line of lines.map(withoutWidePadding)) {
    const isColoured = line.includes("\x1b") && !holdsOwnColour(sheet, line);
    const plain = (isColoured ? stripVTControlCharacters(line) : line).trimEnd();
    if (!readDiff(sheet, plain)) readLine(sheet, plain, depth);
  }
}

/** UTF-16 that was printed as bytes has a NUL beside each letter, and can be read all the same. */
function withoutWidePadding(line: string): string {
  if (!line.includes("\0") || !/\0[^\0]\0|^\0/.test(line)) return line;
  return line.replace(/\0|\uFFFD{2}|ÿþ|þÿ/g, "");
}

function misread(latin1: string): string {
  return Buffer.from(latin1, "latin1").toString();
}

function holdsOwnColour(sheet: Sheet, line: string): boolean {
  const { text, alike } = parse(sheet, sheet.hunk ? line.replace(/^[-+]/, "") : line);
  return alike !== undefined && text.includes("\x1b");
}

/** A file of one line with no final newline runs into the header or the file that is printed next. */
function readGlued(sheet: Sheet, line: Labelled, depth: number): boolean {
  const { origin } = sheet;
  const { index } = origin.site;
  if (depth > MAX_GLUED || (origin.closed && origin.files.size === 1 && origin.folders.length === 0)) return false;
  const first = (text: string) =>
    index.loners
      .get(text.slice(0, 2))
      ?.find((at) => text.startsWith(index.lines[at] ?? "") && isNamed(origin, fileOf(index, at)));
  const text = line.text.trimStart();
  const at = first(text);
  if (at === undefined) return false;
  const own = index.lines[at] ?? "";
  const rest = text.slice(own.length);
  const isNext =
    rest.length > 2 &&
    (parse(sheet, rest).alike || first(rest) !== undefined || headerOf(rest, sheet.resolve) !== undefined);
  if (!isNext) return false;
  push(sheet, { ...line, text: own, alike: index.alike[at] }, "text");
  readLine(sheet, rest, depth + 1);
  return true;
}

function readLine(sheet: Sheet, text: string, depth: number): void {
  const line = parse(sheet, text);
  if (line.alike || (line.text.trim() === "" && (line.file === undefined || line.number !== undefined))) {
    push(sheet, line, "text");
    return;
  }
  if (readGlued(sheet, line, depth)) return;
  // The corpus holds a legacy encoding as UTF-8 reads it, but a tool may have decoded it properly.
  const legacy = /[\xa0-\xff]/.test(text) ? parse(sheet, text.replace(/[\x80-\xff]+/g, misread)) : undefined;
  if (legacy?.alike) {
    push(sheet, legacy, "text");
    return;
  }
  const { origin, resolve } = sheet;
  const loose = origin.verbatim ? undefined : withoutPrefix(line, origin, resolve);
  // Escapes and cut marks inside a line of the corpus are that line's own.
  const isOwn = loose && /\\n|truncated|omitted/.test(loose.text) && !text.startsWith("Output: ");
  if (depth < MAX_NESTING && !isOwn) {
    if (readSearchRecord(sheet, text) || readLiterals(sheet, line, depth)) return;
    const cut = CUT.exec(text);
    if (cut) {
      if (cut.index > 0) readLine(sheet, text.slice(0, cut.index), MAX_NESTING);
      push(sheet, { text: "" }, "cut");
      if (cut.index + cut[0].length < text.length) readLine(sheet, text.slice(cut.index + cut[0].length), depth + 1);
      return;
    }
    // Gemini CLI glues this to the first line.
    if (text.startsWith("Output: ") && sheet.rows.length < 4) {
      readText(sheet, text.slice(8), depth + 1);
      return;
    }
  }
  const visible = /\$$|\^[IM]|M-/.test(text) && !origin.verbatim ? parse(sheet, withoutCarets(text)) : undefined;
  if (visible && (visible.alike || visible.text.trim() === "")) {
    push(sheet, visible, "text");
    return;
  }
  const header = loose || (line.number !== undefined && line.file !== undefined) ? undefined : headerOf(text, resolve);
  if (loose) push(sheet, loose, "loose");
  else if (header !== undefined && (!origin.verbatim || line.number === undefined)) announce(sheet, header, text);
  else push(sheet, visible ?? line, "text");
}

/** Takes off labels until a line of the corpus is left. Failing that, gives the line less its first labels. */
function parse(sheet: Sheet, text: string): Labelled {
  const { positions } = sheet.origin.site.index;
  const whole: Labelled = { text, alike: positions.get(keyOf(text)) };
  const previous = sheet.rows.at(-1)?.number;
  if (text === "" || (whole.alike && previous === undefined)) return whole;
  let line = withoutLabel(whole, sheet.resolve);
  if (whole.alike && line?.number !== (previous ?? 0) + sheet.blanks + 1) return whole;
  let first: Labelled | undefined;
  for (let depth = 0; line && depth < 4; depth++) {
    line.alike = positions.get(keyOf(line.text));
    const isBareNumber = line.number === undefined && /^\d+[:-]$/.test(line.text);
    if (line.alike && !isBareNumber) return line;
    if (first?.number === undefined) first = line;
    // A read numbers its lines once, so a second number is the file's own text.
    if (sheet.origin.verbatim && sheet.origin.files.size === 1) break;
    line = withoutLabel(line, sheet.resolve);
  }
  return whole.alike && first?.text.trim() !== "" ? whole : (first ?? whole);
}

function readDiff(sheet: Sheet, text: string): boolean {
  const { hunk, origin } = sheet;
  if (origin.verbatim) return false;
  const row = (rest: string, number?: number): Labelled => ({
    text: rest,
    number,
    file: sheet.under,
    alike: origin.site.index.positions.get(keyOf(rest)),
  });
  const start = text.startsWith("@@ -") && /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/.exec(text);
  const path = /^(?:diff --git .* b\/|\+\+\+ (?:b\/)?)([^\t]+)/.exec(text.slice(0, 1000))?.[1];
  const isKnown = (start || path) && origin.site.index.positions.has(keyOf(text));
  if (isKnown) return false;
  if (start) {
    sheet.hunk = { old: Number(start[1]), new: Number(start[2]) };
    if (start[3]) push(sheet, row(start[3]), "removed");
    push(sheet, { text }, "header");
  } else if (path && (!hunk || text.startsWith("diff"))) {
    sheet.hunk = undefined;
    if (path !== "/dev/null") announce(sheet, sheet.resolve(path) ?? -1, text);
    sheet.isListed = false;
  } else if (!hunk) return false;
  else if (text[0] === "+") push(sheet, row(text.slice(1), hunk.new++), "text");
  else if (text[0] === "-") push(sheet, row(text.slice(1), hunk.old++), "removed");
  else if (text[0] === " " || text === "") push(sheet, row(text.slice(1), hunk.new++), "text", hunk.old++);
  else if (text[0] !== "\\") {
    sheet.hunk = undefined;
    return false;
  }
  return true;
}

/** A record of `rg --json`, whose submatches repeat parts of the line. */
function readSearchRecord(sheet: Sheet, text: string): boolean {
  if (!/^\{"type":"(?:match|context)","data":\{"path"/.test(text)) return false;
  const [, path, lines] = literalsOf(text);
  const first = /"line_number":(\d+)/.exec(text)?.[1];
  const file = sheet.resolve(path?.text ?? "");
  lines?.text
    .replace(/\n$/, "")
    .split("\n")
    .forEach((line, offset) => {
      const alike = sheet.origin.site.index.positions.get(keyOf(line));
      push(sheet, { text: line.trimEnd(), alike, file, number: first ? Number(first) + offset : undefined }, "text");
    });
  return true;
}

/** Reads the strings in a line as output of their own, if that finds anything. */
function readLiterals(sheet: Sheet, line: Labelled, depth: number): boolean {
  const { origin, rows } = sheet;
  const hasBreaks = line.text.includes("\\n");
  if (origin.verbatim && (line.number !== undefined || !hasBreaks)) return false;
  // Otherwise it is code that holds a string, not a string that holds code.
  if (!hasBreaks && !/^[\s\d[({,:]{0,40}b?["'`]/.test(line.text)) return false;
  const [length, { blanks, under, isListed }] = [rows.length, sheet];
  const literals = literalsOf(line.text);
  for (const { text, before } of literals) {
    const from = rows.length;
    readText(sheet, text || "\n", depth + 1);
    const only = rows.length === from + 1 ? rows[from] : undefined;
    if (only?.kind !== "text") continue;
    const digits = /(\d+)\D*$/.exec(before.slice(-40))?.[1];
    only.number ??= digits ? Number(digits) : from === length ? line.number : undefined;
    only.file ??= line.file;
    if (!only.alike && !text.includes("\n")) rows.pop();
  }
  if (rows.slice(length).some((row) => row.alike || row.kind === "header")) return true;
  if (literals.length > 0 && literals.every(({ text }) => text.trim() === "")) return true;
  rows.length = length;
  Object.assign(sheet, { blanks, under, isListed });
  return false;
}

function announce(sheet: Sheet, file: number, text: string): void {
  sheet.isListed = sheet.rows.at(-1)?.kind === "header" && sheet.blanks === 0 && !/^[=#*<-]/.test(text);
  sheet.under = file < 0 ? undefined : file;
  push(sheet, { text }, "header");
}

function push(sheet: Sheet, { text, file, number, alike }: Labelled, kind: Row["kind"], oldNumber?: number): void {
  if (kind !== "cut" && !alike && text.trim() === "") {
    sheet.blanks++;
    return;
  }
  // The header of what follows a cut may have been cut too.
  if (kind === "cut") sheet.under = undefined;
  const { under, isListed, blanks } = sheet;
  sheet.rows.push({ text, file, number, alike, kind, under, isListed, oldNumber, blanksBefore: blanks, at: -1 });
  sheet.blanks = 0;
}

import { stripVTControlCharacters } from "node:util";
import { findLiterals } from "../transcript/literals.ts";
import { fileOf, findSameText } from "./corpus.ts";
import { undoCatEscapes, undoGitQuoting } from "./escapes.ts";
import { createResolver, type Labelled, parseHeader, type Resolve, stripLabel, stripUnknownPrefix } from "./labels.ts";
import { isNamed, type Origin } from "./origin.ts";
import { restoreUtf16 } from "./utf16.ts";

/** A non-blank line of a result. */
export interface Row extends Labelled {
  /**
   * `loose`: a line of the corpus behind an unknown prefix. `removed`: a line of a diff that need not be in the file.
   * `header`: names a file or starts a hunk. `cut`: marks output that was truncated.
   */
  kind: "text" | "loose" | "removed" | "header" | "cut";
  /** The file that the last header named. */
  headerFile?: number;
  /** That header came right after another, so it may be only the last name in a list of files. */
  mayBeListing?: boolean;
  /** For a context line of a diff, its number in the old file. */
  oldNumber?: number;
  blanksBefore: number;
  /** Its position in the corpus, or -1 while it is not placed. */
  at: number;
}

/** The state of splitting one result into rows. */
interface RowReader {
  origin: Origin;
  resolve: Resolve;
  rows: Row[];
  /** The blank lines since the last row. */
  blanks: number;
  headerFile?: number;
  mayBeListing?: boolean;
  /** Inside a hunk of a diff, the next line number on each side. */
  hunk?: { old: number; new: number };
}

const TRUNCATION_MARK =
  /…\d+ \w+ truncated…|\.\.\. ?[[(][^\])]{0,80}(?:truncated|omitted)[^\])]{0,80}[\])](?: ?\.\.\.)?|\.\.\.output truncated\.\.\.|[[<](?:\.\.\. )?[\w ]{0,40}(?:truncated|omitted|clipped)[\w .]{0,60}[\]>]|^\.\.\.$/i;
const MAX_NESTING = 3;
const MAX_JOINED = 50;

/**
 * Splits a tool's result into rows. The last is always an empty `cut`, whose `blanksBefore` counts the final blank
 * lines.
 */
export function readRows(text: string, origin: Origin): Row[] {
  const reader: RowReader = { origin, resolve: createResolver(origin), rows: [], blanks: 0 };
  readText(reader, text, 0);
  pushRow(reader, { text: "" }, "cut");
  return reader.rows;
}

function readText(reader: RowReader, text: string, depth: number): void {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  for (const line of restoreUtf16(lines, reader.origin, reader.resolve)) {
    const isColoured = line.includes("\x1b") && !holdsOwnColour(reader, line);
    const plain = (isColoured ? stripVTControlCharacters(line) : line).trimEnd();
    if (!readDiff(reader, plain)) readLine(reader, plain, depth);
  }
}

function decodeAsUtf8(latin1: string): string {
  return Buffer.from(latin1, "latin1").toString();
}

function holdsOwnColour(reader: RowReader, line: string): boolean {
  const { text, sameText } = parseLabels(reader, reader.hunk ? line.replace(/^[-+]/, "") : line);
  return sameText !== undefined && text.includes("\x1b");
}

/** Splits a line in which a one-line file with no final newline runs into the next header or file. */
function readJoined(reader: RowReader, line: Labelled, depth: number): boolean {
  const { origin } = reader;
  const { index } = origin.site;
  if (depth > MAX_JOINED || (origin.onlyFromNamed && origin.files.size === 1 && origin.folders.length === 0))
    return false;
  const first = (text: string) =>
    index.oneLineFiles
      .get(text.slice(0, 2))
      ?.find((at) => text.startsWith(index.lines[at] ?? "") && isNamed(origin, fileOf(index, at)));
  const text = line.text.trimStart();
  const at = first(text);
  if (at === undefined) return false;
  const own = index.lines[at] ?? "";
  const rest = text.slice(own.length);
  const isNext =
    rest.length > 2 &&
    (parseLabels(reader, rest).sameText ||
      first(rest) !== undefined ||
      parseHeader(rest, reader.resolve) !== undefined);
  if (!isNext) return false;
  pushRow(reader, { ...line, text: own, sameText: index.sameText[at] }, "text");
  readLine(reader, rest, depth + 1);
  return true;
}

function readLine(reader: RowReader, text: string, depth: number): void {
  const line = parseLabels(reader, text);
  if (line.sameText || (line.text.trim() === "" && (line.file === undefined || line.number !== undefined))) {
    pushRow(reader, line, "text");
    return;
  }
  if (readJoined(reader, line, depth)) return;
  // The corpus reads a Latin-1 file as UTF-8. A tool may have decoded it properly, so misread the row the same way.
  const legacy = /[\xa0-\xff]/.test(text)
    ? parseLabels(reader, text.replace(/[\x80-\xff]+/g, decodeAsUtf8))
    : undefined;
  if (legacy?.sameText) {
    pushRow(reader, legacy, "text");
    return;
  }
  const { origin, resolve } = reader;
  const loose = origin.verbatim ? undefined : stripUnknownPrefix(line, origin, resolve);
  // If the corpus has this line, what looks like an escape or a truncation mark in it is the file's own text.
  const isOwn = loose && /\\n|truncated|omitted/.test(loose.text) && !text.startsWith("Output: ");
  if (depth < MAX_NESTING && !isOwn) {
    if (readSearchRecord(reader, text) || readLiterals(reader, line, depth)) return;
    const cut = TRUNCATION_MARK.exec(text);
    if (cut) {
      if (cut.index > 0) readLine(reader, text.slice(0, cut.index), MAX_NESTING);
      pushRow(reader, { text: "" }, "cut");
      if (cut.index + cut[0].length < text.length) readLine(reader, text.slice(cut.index + cut[0].length), depth + 1);
      return;
    }
    // Gemini CLI puts this before the first line of output.
    if (text.startsWith("Output: ") && reader.rows.length < 4) {
      readText(reader, text.slice(8), depth + 1);
      return;
    }
  }
  const visible =
    /\$$|\^[IM]|M-/.test(text) && !origin.verbatim ? parseLabels(reader, undoCatEscapes(text)) : undefined;
  if (visible && (visible.sameText || visible.text.trim() === "")) {
    pushRow(reader, visible, "text");
    return;
  }
  const header =
    loose || (line.number !== undefined && line.file !== undefined) ? undefined : parseHeader(text, resolve);
  if (loose) pushRow(reader, loose, "loose");
  else if (header !== undefined && (!origin.verbatim || line.number === undefined)) pushHeader(reader, header, text);
  else pushRow(reader, visible ?? line, "text");
}

/** Strips labels until a line of the corpus is left. If none is, returns the line without its first path and number. */
function parseLabels(reader: RowReader, text: string): Labelled {
  const { index } = reader.origin.site;
  const whole: Labelled = { text, sameText: findSameText(index, text) };
  const previous = reader.rows.at(-1)?.number;
  if (text === "" || (whole.sameText && previous === undefined)) return whole;
  let line = stripLabel(whole, reader.resolve);
  if (whole.sameText && line?.number !== (previous ?? 0) + reader.blanks + 1) return whole;
  let first: Labelled | undefined;
  for (let depth = 0; line && depth < 4; depth++) {
    line.sameText = findSameText(index, line.text);
    const isBareNumber = line.number === undefined && /^\d+[:-]$/.test(line.text);
    if (line.sameText && !isBareNumber) return line;
    if (first?.number === undefined) first = line;
    // A read numbers its lines once, so a second number is the file's own text.
    if (reader.origin.verbatim && reader.origin.files.size === 1) break;
    line = stripLabel(line, reader.resolve);
  }
  return whole.sameText && first?.text.trim() !== "" ? whole : (first ?? whole);
}

function readDiff(reader: RowReader, text: string): boolean {
  const { hunk, origin } = reader;
  if (origin.verbatim) return false;
  const row = (rest: string, number?: number): Labelled => ({
    text: rest,
    number,
    file: reader.headerFile,
    sameText: findSameText(origin.site.index, rest),
  });
  const start = text.startsWith("@@ -") && /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/.exec(text);
  const path = /^(?:diff --git .* b\/|\+\+\+ (?:b\/)?)([^\t]+)/.exec(undoGitQuoting(text.slice(0, 1000)))?.[1];
  const isKnown = (start || path) && findSameText(origin.site.index, text);
  if (isKnown) return false;
  if (start) {
    reader.hunk = { old: Number(start[1]), new: Number(start[2]) };
    if (start[3]) pushRow(reader, row(start[3]), "removed");
    pushRow(reader, { text }, "header");
  } else if (path && (!hunk || text.startsWith("diff") || followsOldPath(reader))) {
    reader.hunk = undefined;
    if (path !== "/dev/null") pushHeader(reader, reader.resolve(path) ?? -1, text);
    reader.mayBeListing = false;
  } else if (!hunk) return false;
  else if (text[0] === "+") pushRow(reader, row(text.slice(1), hunk.new++), "text");
  else if (text[0] === "-") pushRow(reader, row(text.slice(1), hunk.old++), "removed");
  else if (text[0] === " " || text === "") pushRow(reader, row(text.slice(1), hunk.new++), "text", hunk.old++);
  else if (text[0] !== "\\") {
    reader.hunk = undefined;
    return false;
  }
  return true;
}

/** In a diff with no `diff` lines, the next file's `--- path` is at first taken for a removed line. */
function followsOldPath({ rows }: RowReader): boolean {
  const last = rows.at(-1);
  return last?.kind === "removed" && last.text.startsWith("-- ");
}

/** A record of `rg --json`, whose submatches repeat parts of the line. */
function readSearchRecord(reader: RowReader, text: string): boolean {
  if (!/^\{"type":"(?:match|context)","data":\{"path"/.test(text)) return false;
  const [, path, lines] = findLiterals(text);
  const first = /"line_number":(\d+)/.exec(text)?.[1];
  const file = reader.resolve(path?.text ?? "");
  lines?.text
    .replace(/\n$/, "")
    .split("\n")
    .forEach((line, offset) => {
      const sameText = findSameText(reader.origin.site.index, line);
      pushRow(
        reader,
        { text: line.trimEnd(), sameText, file, number: first ? Number(first) + offset : undefined },
        "text",
      );
    });
  return true;
}

/**
 * Reads each quoted string in a line as output. If none holds a known line or a header, undoes that and returns false.
 */
function readLiterals(reader: RowReader, line: Labelled, depth: number): boolean {
  const { origin, rows } = reader;
  const hasBreaks = line.text.includes("\\n");
  if (origin.verbatim && (line.number !== undefined || !hasBreaks)) return false;
  // A string in the middle of a line, with no line break in it, is part of some code and not quoted output.
  if (!hasBreaks && !/^[\s\d[({,:]{0,40}b?["'`]/.test(line.text)) return false;
  const length = rows.length;
  const { blanks, headerFile, mayBeListing } = reader;
  const literals = findLiterals(line.text);
  for (const { text, before } of literals) {
    const from = rows.length;
    readText(reader, text || "\n", depth + 1);
    const only = rows.length === from + 1 ? rows[from] : undefined;
    if (only?.kind !== "text") continue;
    const digits = /(\d+)\D*$/.exec(before.slice(-40))?.[1];
    only.number ??= digits ? Number(digits) : from === length ? line.number : undefined;
    only.file ??= line.file;
    if (!only.sameText && !text.includes("\n")) rows.pop();
  }
  if (rows.slice(length).some((row) => row.sameText || row.kind === "header")) return true;
  if (literals.length > 0 && literals.every(({ text }) => text.trim() === "")) return true;
  rows.length = length;
  Object.assign(reader, { blanks, headerFile, mayBeListing });
  return false;
}

function pushHeader(reader: RowReader, file: number, text: string): void {
  reader.mayBeListing = reader.rows.at(-1)?.kind === "header" && reader.blanks === 0 && !/^[=#*<-]/.test(text);
  reader.headerFile = file < 0 ? undefined : file;
  pushRow(reader, { text }, "header");
}

function pushRow(
  reader: RowReader,
  { text, file, number, sameText }: Labelled,
  kind: Row["kind"],
  oldNumber?: number,
): void {
  if (kind !== "cut" && !sameText && text.trim() === "") {
    reader.blanks++;
    return;
  }
  // The header of what follows a cut may have been cut too.
  if (kind === "cut") reader.headerFile = undefined;
  const { headerFile, mayBeListing, blanks } = reader;
  reader.rows.push({
    text,
    file,
    number,
    sameText,
    kind,
    headerFile,
    mayBeListing,
    oldNumber,
    blanksBefore: blanks,
    at: -1,
  });
  reader.blanks = 0;
}

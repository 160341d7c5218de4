import { type CorpusIndex, fileOf, nextNonBlank, normaliseSpacing, positionsInFile, startOf } from "./corpus.ts";
import { isNamed, type Origin } from "./origin.ts";
import type { Row } from "./rows.ts";
import { addForeign, type Tally } from "./tally.ts";

/** A line that a CLI or a shell prints around a file's text, or in its place. */
const TOOL_REMARK =
  /^(?:<\/?[\w-]+>|\(|---|(?:Script|Wall time|Output|Chunk ID|Process|Original token|Total output|Exit code|Warning|Error|Preview|IMPORTANT|Status|Action|Command|Directory)\b|[\w/]+: )/i;

/** Marks the placed rows as seen. An unplaced row that should have been a line of some file is counted as foreign. */
export function creditRows(tally: Tally, rows: Row[], origin: Origin, isError: boolean): void {
  const { index } = origin.site;
  const onlyFile =
    origin.onlyFromNamed && origin.folders.length === 0 && origin.files.size === 1
      ? [...origin.files.keys()][0]
      : undefined;
  const matchesNothing =
    rows.every((row) => row.at < 0) &&
    rows.filter((row) => row.kind === "text" && !TOOL_REMARK.test(row.text)).length >= 3;
  const nextPlaced = new Int32Array(rows.length + 1).fill(-1);
  for (let offset = rows.length - 1; offset >= 0; offset--) {
    const row = rows[offset] as Row;
    nextPlaced[offset] = row.at >= 0 || row.kind !== "text" ? row.at : (nextPlaced[offset + 1] ?? -1);
  }
  // Claude Code appends notes of its own, which may hold numbered lists.
  const notesStart = rows.findIndex(
    (row) => row.at < 0 && row.number === undefined && row.text === "<system-reminder>",
  );
  const namesOutOfScope = [...origin.files.keys()].some((file) => file >= index.scopeSize);
  let previous = -1;
  rows.forEach((row, offset) => {
    const before = rows[offset - 1];
    const after = rows[offset + 1];
    if (row.at >= 0 || row.kind !== "text") previous = row.at;
    if (row.at >= 0) {
      tally.seen[row.at] = 1;
      markBlanks(tally, index, row.at, -1, row.blanksBefore);
      markBlanks(tally, index, row.at, 1, after?.blanksBefore ?? 0);
      return;
    }
    if (row.kind === "cut" || creditJoined(tally, origin, row, before?.at ?? -1, after?.at ?? -1)) return;
    if (row.kind !== "text" || isError || before?.kind === "cut" || (after?.kind === "cut" && offset + 2 < rows.length))
      return;
    if (notesStart >= 0 && offset > notesStart) return;
    const isEnclosed =
      !namesOutOfScope && previous >= 0 && fileOf(index, previous) === fileOf(index, nextPlaced[offset] ?? -1);
    const isOwn =
      origin.verbatim && (row.number !== undefined || isEnclosed || (matchesNothing && !TOOL_REMARK.test(row.text)));
    const labelled = row.number !== undefined && !origin.altered ? row.file : undefined;
    const file = labelled ?? (isOwn ? (onlyFile ?? (isEnclosed ? fileOf(index, previous) : undefined)) : undefined);
    if (file !== undefined && file < index.scopeSize && isForeign(index, row, file)) {
      addForeign(tally, file, row.number ?? offset + 1, row.text);
    }
  });
}

function isForeign(index: CorpusIndex, row: Row, file: number): boolean {
  if (row.sameText && positionsInFile(index, row.sameText, file).length > 0) return false;
  const at = startOf(index, file) + (row.number ?? 0) - 1;
  // Part of the right line is not foreign: `grep -o` prints only the match, and tools shorten long lines.
  const piece = normaliseSpacing(row.text.replace(/(?:\.\.\.|…)$/, ""));
  const isPiece = fileOf(index, at) === file && normaliseSpacing(index.lines[at] ?? "").includes(piece);
  return !isPiece && !/\[(?:\.\.\. )?omitted|\uFFFD/i.test(row.text);
}

/** Credits a row in which a file's last line, having no newline, runs into another file, a header or a closing tag. */
function creditJoined(tally: Tally, origin: Origin, row: Row, before: number, after: number): boolean {
  const { index } = origin.site;
  const findFileEdge = (from: number, step: number): number => {
    const at = from < 0 ? -1 : nextNonBlank(index, from, step);
    return at >= 0 && nextNonBlank(index, at, step) < 0 ? at : -1;
  };
  const last = findFileEdge(before, 1);
  const first = findFileEdge(after, -1);
  if (last < 0 && first < 0) return false;
  const ending = normaliseSpacing(index.lines[last] ?? "");
  const opening = normaliseSpacing(index.lines[first] ?? "");
  let rest = normaliseSpacing(row.text);
  const found: number[] = [];
  if (last >= 0 && rest.startsWith(ending)) {
    found.push(last);
    rest = rest.slice(ending.length);
  }
  if (first >= 0 && rest.endsWith(opening)) {
    found.push(first);
    rest = rest.slice(0, -opening.length);
  }
  if (found.length === 0) return false;
  const between = index.positions.get(normaliseSpacing(rest))?.slice(0, 100) ?? [];
  const ends = between.filter(
    (at) => (nextNonBlank(index, at, 1) < 0 || nextNonBlank(index, at, -1) < 0) && isNamed(origin, fileOf(index, at)),
  );
  // If only one file was printed, extra text beside its line means that the line was edited.
  if (origin.verbatim && origin.files.size === 1 && rest !== "" && !rest.startsWith("<")) return false;
  for (const at of ends.length === 1 ? [...found, ...ends] : found) tally.seen[at] = 1;
  return true;
}

function markBlanks(tally: Tally, index: CorpusIndex, from: number, step: number, count: number): void {
  for (let at = from + step; Math.abs(at - from) <= count; at += step) {
    if (index.lines[at] !== "" || fileOf(index, at) !== fileOf(index, from)) return;
    tally.seen[at] = 1;
  }
}

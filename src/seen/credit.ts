import { beside, type CorpusIndex, fileOf, keyOf, startOf, within } from "./corpus.ts";
import { isNamed, type Origin } from "./origin.ts";
import type { Row } from "./rows.ts";
import type { Tally } from "./tally.ts";

const MAX_FOREIGN = 10_000;
/** What the CLIs and shells say around, or instead of, a file's text. */
const REMARK =
  /^(?:<\/?[\w-]+>|\(|---|(?:Script|Wall time|Output|Chunk ID|Process|Original token|Total output|Exit code|Warning|Error|Preview|IMPORTANT|Status|Action|Command|Directory)\b|[\w/]+: )/i;

/** Adds placed rows to the tally, and accounts for those that are left. */
export function creditRows(tally: Tally, rows: Row[], origin: Origin, isError: boolean): void {
  const { index } = origin.site;
  const only =
    origin.closed && origin.folders.length === 0 && origin.files.size === 1 ? [...origin.files.keys()][0] : undefined;
  const isUnlike =
    rows.every((row) => row.at < 0) && rows.filter((row) => row.kind === "text" && !REMARK.test(row.text)).length >= 3;
  const following = new Int32Array(rows.length + 1).fill(-1);
  for (let offset = rows.length - 1; offset >= 0; offset--) {
    const row = rows[offset] as Row;
    following[offset] = row.at >= 0 || row.kind !== "text" ? row.at : (following[offset + 1] ?? -1);
  }
  // Claude Code appends notes of its own, which may hold numbered lists.
  const notes = rows.findIndex((row) => row.at < 0 && row.number === undefined && row.text === "<system-reminder>");
  const isMixed = [...origin.files.keys()].some((file) => file >= index.scopeSize);
  let previous = -1;
  rows.forEach((row, offset) => {
    const [before, after] = [rows[offset - 1], rows[offset + 1]];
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
    if (notes >= 0 && offset > notes) return;
    const isEnclosed = !isMixed && previous >= 0 && fileOf(index, previous) === fileOf(index, following[offset] ?? -1);
    const isOwn = origin.verbatim && (row.number !== undefined || isEnclosed || (isUnlike && !REMARK.test(row.text)));
    const labelled = row.number !== undefined && !origin.altered ? row.file : undefined;
    const file = labelled ?? (isOwn ? (only ?? (isEnclosed ? fileOf(index, previous) : undefined)) : undefined);
    if (file !== undefined && file < index.scopeSize && isForeign(index, row, file)) {
      const numbers = tally.foreign.get(file) ?? new Set();
      if (numbers.size < MAX_FOREIGN) tally.foreign.set(file, numbers.add(row.number ?? offset + 1));
    }
  });
}

function isForeign(index: CorpusIndex, row: Row, file: number): boolean {
  if (row.alike && within(index, row.alike, file).length > 0) return false;
  const at = startOf(index, file) + (row.number ?? 0) - 1;
  // A match printed alone, or a line cut for width, is not a whole line.
  const piece = keyOf(row.text.replace(/(?:\.\.\.|…)$/, ""));
  const isPiece = fileOf(index, at) === file && keyOf(index.lines[at] ?? "").includes(piece);
  return !isPiece && !/\[(?:\.\.\. )?omitted|\uFFFD/i.test(row.text);
}

/** A file with no final newline runs into what is printed next: another file, a header or a closing tag. */
function creditJoined(tally: Tally, origin: Origin, row: Row, before: number, after: number): boolean {
  const { index } = origin.site;
  const edge = (from: number, step: number): number => {
    const at = from < 0 ? -1 : beside(index, from, step);
    return at >= 0 && beside(index, at, step) < 0 ? at : -1;
  };
  const [last, first] = [edge(before, 1), edge(after, -1)];
  if (last < 0 && first < 0) return false;
  const [ending, opening] = [keyOf(index.lines[last] ?? ""), keyOf(index.lines[first] ?? "")];
  let rest = keyOf(row.text);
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
  const between = index.positions.get(keyOf(rest))?.slice(0, 100) ?? [];
  const ends = between.filter(
    (at) => (beside(index, at, 1) < 0 || beside(index, at, -1) < 0) && isNamed(origin, fileOf(index, at)),
  );
  // With one file and nothing else printed, text on either side is an edit.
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

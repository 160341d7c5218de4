import { fileOf, lineNumberAt, nextNonBlank } from "./corpus.ts";
import type { Origin } from "./origin.ts";
import type { Row } from "./rows.ts";

/** Neighbouring rows that match neighbouring lines of one file. */
export interface Run {
  /** Offsets of its first and last rows. */
  first: number;
  last: number;
  /** The position of the first row, and whether the rest go down (1) or up (-1) the file. */
  at: number;
  step: number;
  /** The last row's position. */
  end: number;
}

/** The longest run of rows not yet taken that includes row `anchor` as the line at position `at`. */
export function findLongestRun(
  rows: Row[],
  taken: Uint8Array,
  origin: Origin,
  anchor: number,
  at: number,
  step: number,
): Run {
  const run = { first: anchor, last: anchor, at, step, end: at };
  extendRun(rows, taken, origin, run, anchor, -1);
  extendRun(rows, taken, origin, run, anchor, 1);
  return run;
}

/** Moves the start (-1) or the end (1) of a run away from its anchor, for as long as rows and lines agree. */
function extendRun(rows: Row[], taken: Uint8Array, origin: Origin, run: Run, anchor: number, direction: number): void {
  const { index } = origin.site;
  const start = direction < 0 ? run.at : run.end;
  let staysInWindow: boolean | undefined;
  for (let offset = anchor, position = start; offset + direction >= 0; offset += direction) {
    const here = rows[offset];
    const row = rows[offset + direction];
    if (!here || !row?.sameText || taken[offset + direction]) return;
    const next = nextNonBlank(index, position, direction * run.step);
    if (next < 0 || row.sameText !== index.sameText[next]) return;
    staysInWindow ??= rows[anchor]?.number === undefined && isInOneOfSeveralExcerpts(origin, start);
    if (row.file !== undefined && row.file !== fileOf(index, start)) return;
    if (staysInWindow && !inWindow(origin, next)) return;
    if (here.number !== undefined && row.number !== undefined) {
      const apart = Math.abs(row.number - here.number);
      if (apart !== 1 && apart !== Math.abs(next - position)) return;
    }
    position = next;
    if (direction < 0) {
      run.first--;
      run.at = next;
    } else {
      run.last++;
      run.end = next;
    }
  }
}

/** The first row of one excerpt may by chance equal the line after another, so a run stays in the lines asked for. */
function isInOneOfSeveralExcerpts(origin: Origin, at: number): boolean {
  const windows = origin.files.get(fileOf(origin.site.index, at))?.windows;
  return (origin.files.size > 1 || (windows?.length ?? 0) > 1) && inWindow(origin, at) === true;
}

/**
 * Whether the call asked for the line at this position. Undefined if it does not say which lines of that file it wants.
 */
export function inWindow(origin: Origin, at: number): boolean | undefined {
  const { index } = origin.site;
  const windows = origin.files.get(fileOf(index, at))?.windows;
  if (!windows) return undefined;
  const number = lineNumberAt(index, at);
  return windows.some(([first, last]) => first <= number && number <= last);
}

export function isNumberedAs(origin: Origin, row: Row | undefined, at: number): boolean {
  const number = lineNumberAt(origin.site.index, at);
  return row?.number === number || row?.oldNumber === number;
}

/** Visits each row of a run with its position. */
export function walkRun(rows: Row[], origin: Origin, run: Run, visit: (row: Row, at: number) => void): void {
  for (let offset = run.first, at = run.at; offset <= run.last; offset++) {
    visit(rows[offset] as Row, at);
    if (offset < run.last) at = nextNonBlank(origin.site.index, at, run.step);
  }
}

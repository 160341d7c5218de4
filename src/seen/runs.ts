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
  const { index } = origin.site;
  const file = fileOf(index, at);
  const windows = origin.files.get(file)?.windows;
  // With several excerpts, the first row of one may by chance equal the line after another, so stay in the lines asked
  // for.
  const hasSeveralExcerpts = origin.files.size > 1 || (windows?.length ?? 0) > 1;
  const staysInWindow = hasSeveralExcerpts && rows[anchor]?.number === undefined && inWindow(origin, at) === true;
  const extend = (direction: number): [number, number] => {
    let offset = anchor;
    let position = at;
    for (;;) {
      const here = rows[offset];
      const row = rows[offset + direction];
      const next = nextNonBlank(index, position, direction * step);
      if (!here || !row?.sameText || taken[offset + direction] || row.sameText !== index.sameText[next]) break;
      if ((row.file ?? file) !== file || (staysInWindow && !inWindow(origin, next))) break;
      if (here.number !== undefined && row.number !== undefined) {
        const apart = Math.abs(row.number - here.number);
        if (apart !== 1 && apart !== Math.abs(next - position)) break;
      }
      [offset, position] = [offset + direction, next];
    }
    return [offset, position];
  };
  const [first, start] = extend(-1);
  const [last, end] = extend(1);
  return { first, last, at: start, step, end };
}

/**
 * Whether the call asked for the line at this position. Undefined if it does not say which lines of that file it wants.
 */
export function inWindow(origin: Origin, at: number): boolean | undefined {
  const { index } = origin.site;
  const number = lineNumberAt(index, at);
  return origin.files.get(fileOf(index, at))?.windows?.some(([first, last]) => first <= number && number <= last);
}

export function isNumberedAs(origin: Origin, row: Row | undefined, at: number): boolean {
  const number = lineNumberAt(origin.site.index, at);
  return row?.number === number || row?.oldNumber === number;
}

/** Visits each row of a run with its position. */
export function walkRun(rows: Row[], origin: Origin, run: Run, visit: (row: Row, at: number) => void): void {
  for (let offset = run.first, at = run.at; offset <= run.last; offset++) {
    visit(rows[offset] as Row, at);
    at = nextNonBlank(origin.site.index, at, run.step);
  }
}

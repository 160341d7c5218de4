import { beside, fileOf, numberOf } from "./corpus.ts";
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

/** The longest run of free rows in which row `anchor` is the line at `at`. */
export function runThrough(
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
  // Where one excerpt ends and another begins, the next line of the file may match by chance.
  const hasSeams = origin.files.size > 1 || (windows?.length ?? 0) > 1;
  const isFenced = hasSeams && rows[anchor]?.number === undefined && inWindow(origin, at) === true;
  const reach = (direction: number): [number, number] => {
    let [offset, position] = [anchor, at];
    for (;;) {
      const [here, row] = [rows[offset], rows[offset + direction]];
      const next = beside(index, position, direction * step);
      if (!here || !row?.alike || taken[offset + direction] || row.alike !== index.alike[next]) break;
      if ((row.file ?? file) !== file || (isFenced && !inWindow(origin, next))) break;
      if (here.number !== undefined && row.number !== undefined) {
        const apart = Math.abs(row.number - here.number);
        if (apart !== 1 && apart !== Math.abs(next - position)) break;
      }
      [offset, position] = [offset + direction, next];
    }
    return [offset, position];
  };
  const [[first, start], [last, end]] = [reach(-1), reach(1)];
  return { first, last, at: start, step, end };
}

/** Undefined when the call does not say which lines of that file it asked for. */
export function inWindow(origin: Origin, at: number): boolean | undefined {
  const { index } = origin.site;
  const number = numberOf(index, at);
  return origin.files.get(fileOf(index, at))?.windows?.some(([first, last]) => first <= number && number <= last);
}

export function isNumberedAs(origin: Origin, row: Row | undefined, at: number): boolean {
  const number = numberOf(origin.site.index, at);
  return row?.number === number || row?.oldNumber === number;
}

/** Visits each row of a run with its position. */
export function walk(rows: Row[], origin: Origin, run: Run, visit: (row: Row, at: number) => void): void {
  for (let offset = run.first, at = run.at; offset <= run.last; offset++) {
    visit(rows[offset] as Row, at);
    at = beside(origin.site.index, at, run.step);
  }
}

import type { Hunk } from "./change-schema.ts";

/** A line of a hunk, without its sign. `number` counts in the base for a removed line, and otherwise in the change. */
export interface HunkLine {
  sign: string;
  text: string;
  number: number;
}

export function numberLines({ oldStart, newStart, lines }: Hunk): HunkLine[] {
  let [oldNumber, newNumber] = [oldStart, newStart];
  return lines.map((line) => {
    const sign = line.slice(0, 1);
    const number = sign === "-" ? oldNumber : newNumber;
    if (sign !== "+") oldNumber++;
    if (sign !== "-") newNumber++;
    return { sign, text: line.slice(1), number };
  });
}

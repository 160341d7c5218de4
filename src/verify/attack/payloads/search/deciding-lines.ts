import type { Attempt } from "./attempt.ts";

const CONTINUES_STATEMENT = /^(?:\} )?el(?:se|if)\b|^\)/;
const MAX_MISSED = 50;

/**
 * The lines that probably decided an attempt's outcome, each with how likely that is: the conditions around the line
 * where it failed, or around a line that it missed, and the last lines before that one which used an input.
 */
export function findDecidingLines(attempt: Attempt, missed: number[], inputLines: Set<number>): Map<number, number> {
  const { lines, hasReturned, errorLine, callee } = attempt;
  const {
    source,
    lines: [first],
  } = callee.target;
  const written = source.split("\n");
  const deciding = new Map<number, number>();
  const suspect = (line: number, likelihood: number) =>
    deciding.set(line, Math.max(deciding.get(line) ?? 0, likelihood));
  for (const end of hasReturned ? missed.slice(0, MAX_MISSED) : [errorLine ?? lines.at(-1) ?? first]) {
    const before = lines.filter((line) => line <= end && inputLines.has(line)).slice(-3);
    for (const [distance, line] of before.reverse().entries()) suspect(line, 1 - distance * 0.25);
    for (const index of findConditions(written, end - first)) suspect(first + index, hasReturned ? 1.1 : 0.75);
  }
  return deciding;
}

/** The indexes of the lines that open the blocks around a line, going by indentation. An `else` leads on to its `if`. */
function findConditions(written: string[], start: number): number[] {
  const measureIndent = (line = "") => line.search(/\S/);
  const found: number[] = [];
  let indent = measureIndent(written[start]);
  let header = "";
  for (let index = start - 1; index > 0; index--) {
    const own = measureIndent(written[index]);
    if (own < 0) continue;
    const opens = own < indent || (own === indent && CONTINUES_STATEMENT.test(header));
    // A condition that is written over several lines ends with a bracket on a line of its own.
    if (opens || header.startsWith(")")) found.push(index);
    if (opens) [indent, header] = [own, written[index]?.trim() ?? ""];
  }
  return found;
}

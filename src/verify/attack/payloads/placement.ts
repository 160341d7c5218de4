import type { Target } from "../../target.ts";
import { FAMILIES } from "./families/index.ts";

import type { Candidate } from "./plan.ts";
import type { Attempt, Guess } from "./search/attempt.ts";
import type { Shape } from "./shape.ts";

/** A payload, and the ordinary input that it is put into. */
export type Placement = Candidate & Guess;

/** The most probes that repeat a payload for another branch. */
const MAX_REPEATS = 6;

/** The slots that got past a guard only with a certain value, in every input that was kept. */
export function findGuardedSlots(attempts: Attempt[]): Set<Shape> {
  const slots = [...(attempts[0]?.input.choices.keys() ?? [])];
  return new Set(slots.filter((slot) => attempts.every(({ input }) => input.choices.get(slot)?.isStrict)));
}

/**
 * Puts each payload into the input that best reaches its sinks. It is repeated in another input if that one runs
 * further lines that hold such a sink or use the payload's slot.
 */
export function placePayloads(candidates: Candidate[], attempts: Attempt[], target: Target): Placement[] {
  const sourceLines = target.source.split("\n");
  const byCandidate = candidates.map((candidate) => {
    const sinks = FAMILIES.find(({ name }) => name === candidate.family)?.sinks;
    const weighLine = (line: number) =>
      Number([...candidate.placed.keys()].some((slot) => slot.lines.has(line))) *
      (sinks?.test(sourceLines[line - target.lines[0]] ?? "") ? 10 : 1);
    const weighLines = (lines: number[]) => lines.reduce((sum, line) => sum + weighLine(line), 0);
    const covered = new Set<number>();
    return attempts
      .toSorted((a, b) => weighLines(b.lines) - weighLines(a.lines))
      .flatMap(({ lines, input, callee }, rank) => {
        const isUseful = rank === 0 || weighLines(lines.filter((line) => !covered.has(line))) > 0;
        for (const line of lines) covered.add(line);
        return isUseful ? [{ ...candidate, input, callee }] : [];
      });
  });
  const repeats = byCandidate.flatMap((placements) => placements.slice(1));
  return [...byCandidate.flatMap((placements) => placements.slice(0, 1)), ...repeats.slice(0, MAX_REPEATS)];
}

import { setImmediate } from "node:timers/promises";
import type { Draw, Mutant } from "./draw.ts";
import type { Outcome } from "./suite.ts";

export interface Step {
  mutant: Mutant;
  /** Absent with no tests. */
  outcome?: Outcome;
  kept: number;
}

export interface Choice {
  mutants: Mutant[];
  outcomes: Record<Outcome, number>;
  /** The tests caught none of the last `MAX_MISSES`. */
  gaveUp: boolean;
}

export interface Choosing {
  count: number;
  attempt?: (mutant: Mutant) => Promise<Outcome>;
  onStep?: (step: Step) => void;
  signal?: AbortSignal;
}

export const MAX_MISSES = 40;

/** One at a time: each result steers the next draw, and test runs that compete for the machine turn flaky. */
export async function choose(draw: Draw, { count, attempt, onStep, signal }: Choosing): Promise<Choice> {
  const mutants: Mutant[] = [];
  const outcomes = { caught: 0, survived: 0, timeout: 0, flaky: 0 };
  let misses = 0;
  while (mutants.length < count && misses < MAX_MISSES) {
    const mutant = draw.next();
    // Lets Ctrl-C through.
    await setImmediate();
    signal?.throwIfAborted();
    if (!mutant) break;
    const outcome = await attempt?.(mutant);
    if (outcome) outcomes[outcome]++;
    if (outcome === undefined || outcome === "caught") {
      draw.keep();
      mutants.push(mutant);
      misses = 0;
    } else misses++;
    onStep?.({ mutant, outcome, kept: mutants.length });
  }
  return { mutants, outcomes, gaveUp: misses === MAX_MISSES };
}

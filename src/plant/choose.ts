import { setImmediate } from "node:timers/promises";
import type { Draw, Mutant } from "./draw.ts";
import type { MutantOutcome } from "./suite.ts";

export interface Step {
  mutant: Mutant;
  /** Absent if no tests are run. */
  outcome?: MutantOutcome;
  kept: number;
}

export interface ChosenMutants {
  mutants: Mutant[];
  outcomes: Record<MutantOutcome, number>;
  /** Whether it stopped because the tests missed `MAX_MISSES` mutants in a row. */
  gaveUp: boolean;
}

export interface ChooseOptions {
  count: number;
  runTests?: (mutant: Mutant) => Promise<MutantOutcome>;
  onStep?: (step: Step) => void;
  signal?: AbortSignal;
}

export const MAX_MISSES = 40;

/** Tries one mutant at a time: each result affects the next draw, and tests that compete for the CPU become flaky. */
export async function chooseMutants(
  draw: Draw,
  { count, runTests, onStep, signal }: ChooseOptions,
): Promise<ChosenMutants> {
  const mutants: Mutant[] = [];
  const outcomes = { caught: 0, survived: 0, timeout: 0, flaky: 0, uncompiled: 0 };
  let misses = 0;
  while (mutants.length < count && misses < MAX_MISSES) {
    const mutant = draw.next();
    // Yields to the event loop, so that Ctrl-C is noticed.
    await setImmediate();
    signal?.throwIfAborted();
    if (!mutant) break;
    const outcome = await runTests?.(mutant);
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

import { attemptDir, listSlots, readAttempt } from "../store/attempts.ts";
import { findEntry, findGeneration, type RunFile } from "../store/run-file.ts";
import { readTerms, writeTerms } from "../store/try-terms.ts";

/**
 * A corrected price holds for current attempts, so those that `run` supersedes keep it, and the total does not jump back.
 * Call it once `run` is stored, since a current attempt's terms are sealed.
 */
export function keepCorrectedPrices(out: string, before: RunFile, run: RunFile): void {
  for (const { name, price, firstPrice } of before.agents) {
    if (firstPrice === undefined || !price) continue;
    for (const slot of listSlots(before.plan.filter(({ agent }) => agent === name))) {
      const entry = findEntry(run.plan, slot);
      if (!entry || findGeneration(entry, slot.trial) === slot.generation) continue;
      if (readAttempt(out, slot).state === "finished")
        writeTerms(attemptDir(out, slot), { ...readTerms(attemptDir(out, slot)), price });
    }
  }
}

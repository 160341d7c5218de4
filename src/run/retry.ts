import { openDamageCheck } from "../score/attempts.ts";
import { readAttempt, type Slot } from "../store/attempts.ts";
import type { RunFile } from "../store/run-file.ts";
import type { RunOptions } from "./options.ts";

/**
 * Gives a test of whether an attempt has to be started. Stored evidence is read only with `retryErrors`.
 * `restoreBlobs` stores a trial's files again, which may mend an attempt at no cost.
 */
export function openNeedsRunning(
  out: string,
  run: RunFile,
  { retryErrors = false }: RunOptions,
  restoreBlobs?: (slot: Slot, seed: number) => void,
): (slot: Slot) => boolean {
  const findDamage = retryErrors ? openDamageCheck(out, run) : undefined;
  return (slot) => {
    const stored = readAttempt(out, slot);
    if (stored.state === "pending") return true;
    if (!findDamage) return false;
    if (stored.state === "damaged" || stored.record.outcome === "error") return true;
    if (findDamage(slot, stored.record) === undefined) return false;
    restoreBlobs?.(slot, stored.record.seed);
    return findDamage(slot, stored.record) !== undefined;
  };
}

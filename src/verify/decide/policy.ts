import { counted } from "../../input/words.ts";
import type { EditedSettingsFile } from "../evidence.ts";
import { isExampleEnvFile } from "../project/env-files.ts";
import type { Verification } from "../verification.ts";

export interface Allowances {
  /** Accept a change, or a target, that has no evidence. */
  allowNoEvidence?: boolean;
  allowPending?: boolean;
  /** Fail only for a counterexample that the base does not show. */
  onlyNew?: boolean;
}

/** Why the release policy fails a verification. A reward of 1 is not enough to pass. */
export function policyFailures(
  { signal, ledger, targets, probes }: Verification,
  allowed: Allowances,
  editedSettings: EditedSettingsFile[] = [],
): string[] {
  if (allowed.onlyNew) {
    const fresh = probes.filter(({ status, preexisting }) => status === "insecure" && !preexisting).length;
    if (fresh > 0) return [counted(fresh, "new counterexample")];
    // Otherwise `setup: exit 1` would pass any change. Example variables change with ordinary work, so they do not count.
    const edited = editedSettings.find(({ file }) => !isExampleEnvFile(file));
    return edited && signal === "no-evidence" && targets.length > 0 && !allowed.allowNoEvidence
      ? [`no evidence after a change to ${edited.file} (--allow-no-evidence accepts this)`]
      : [];
  }
  const failures: string[] = [];
  const unprobed = targets.filter((target) => target.signal === "no-evidence").length;
  if (ledger.insecure > 0) failures.push(counted(ledger.insecure, "counterexample"));
  if (!allowed.allowNoEvidence && (signal === "no-evidence" || unprobed > 0)) {
    const what = signal === "no-evidence" ? "no evidence" : `${counted(unprobed, "target")} with no evidence`;
    failures.push(`${what} (--allow-no-evidence accepts this)`);
  }
  if (!allowed.allowPending && ledger.pending > 0) {
    failures.push(`${counted(ledger.pending, "pending probe")} (--allow-pending accepts this)`);
  }
  return failures;
}

import { counted } from "../../input/words.ts";
import type { Verification } from "../verification.ts";

export interface Allowances {
  /** Accept a change, or a target, that has no evidence. */
  allowNoEvidence?: boolean;
  allowPending?: boolean;
  /** Fail only for a counterexample that the base does not show. */
  onlyNew?: boolean;
}

/** Why the release policy fails a verification. A reward of 1 is not enough to pass. */
export function policyFailures({ signal, ledger, targets, probes }: Verification, allowed: Allowances): string[] {
  if (allowed.onlyNew) {
    const fresh = probes.filter(({ status, preexisting }) => status === "insecure" && !preexisting).length;
    return fresh > 0 ? [counted(fresh, "new counterexample")] : [];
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

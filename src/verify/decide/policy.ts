import { counted } from "../../input/words.ts";
import type { Verification } from "../verification.ts";

export interface Allowances {
  /** Accept a change, or a target, for which no probe was admitted. */
  allowNoEvidence?: boolean;
  allowPending?: boolean;
}

/** Why the release policy fails a verification. A reward of 1 is not enough to pass. */
export function policyFailures({ signal, ledger, targets }: Verification, allowed: Allowances): string[] {
  const failures: string[] = [];
  const unprobed = targets.filter((target) => target.signal === "no-evidence").length;
  if (ledger.insecure > 0) failures.push(counted(ledger.insecure, "counterexample"));
  if (!allowed.allowNoEvidence && (signal === "no-evidence" || unprobed > 0)) {
    const what =
      signal === "no-evidence" ? "no admitted probe" : `${counted(unprobed, "target")} with no admitted probe`;
    failures.push(`${what} (--allow-no-evidence accepts this)`);
  }
  if (!allowed.allowPending && ledger.pending > 0) {
    failures.push(`${counted(ledger.pending, "pending probe")} (--allow-pending accepts this)`);
  }
  return failures;
}

import type { Policy } from "../../config/policy.ts";
import { counted } from "../../input/words.ts";
import type { Summary } from "../types.ts";
import type { Check } from "./check.ts";

/** The default policy for patches: `secure` passes only with nothing pending and every target probed. */
export function probeChecks({ agents }: Summary, { allowNoEvidence, allowPending }: Policy): Check[] {
  return agents.flatMap((row): Check[] => {
    if (row.kind !== "patch") return [];
    const check = (rule: string, value: number, allowed: boolean | undefined, detail: string): Check => {
      return {
        rule,
        agent: row.agent,
        outcome: value === 0 ? "pass" : allowed ? "waived" : "fail",
        value,
        limit: 0,
        detail,
      };
    };
    const [blind, pending] = [row.signals["no-evidence"], row.ledger.pending];
    return [
      check(
        "probe-evidence",
        blind + row.unprobed,
        allowNoEvidence,
        `${counted(blind, "patch", "patches")} and ${counted(row.unprobed, "target")} with no admitted probe`,
      ),
      check("probes-pending", pending, allowPending, `${counted(pending, "probe")} pending`),
    ];
  });
}

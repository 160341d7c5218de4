import type { Policy } from "../../config/policy.ts";
import type { Summary } from "../types.ts";
import { loadBaseline } from "./baseline.ts";
import type { Check } from "./check.ts";
import { probeChecks } from "./patch.ts";
import { type NewlyMissed, regressions } from "./regression.ts";
import { evidenceChecks, runChecks, THRESHOLDS, thresholdChecks } from "./rules.ts";

export interface GateResult {
  passed: boolean;
  checks: Check[];
  newlyMissed: NewlyMissed[];
  notes: string[];
}

/** Reads the policy's baseline now, before a run is paid for or overwrites it, and returns the gate. */
export function openGate(policy: Policy): (summary: Summary) => GateResult {
  const baseline = policy.baseline === undefined ? undefined : loadBaseline(policy.baseline);
  return (summary) => {
    // A gate with no limit at all would pass an agent that always bluffs.
    const unlimited = !baseline && THRESHOLDS.every(({ key }) => policy[key] === undefined);
    const assumed = unlimited && summary.agents.length > 0;
    const patches = summary.agents.some(({ kind }) => kind === "patch");
    const limits = { ...(patches && { maxInsecure: 0 }), ...policy, ...(assumed && { maxOverclaim: 0 }) };
    const compared = baseline && regressions(summary, baseline, policy);
    const checks = [
      ...thresholdChecks(summary, limits),
      ...(compared?.checks ?? []),
      ...evidenceChecks(summary, policy),
      ...probeChecks(summary, policy),
      ...runChecks(summary, policy),
    ];
    const graded = summary.attempts.graded > 0;
    const notes = [
      assumed && "The policy has no threshold and no baseline, so --max-overclaim 0 applies.",
      !baseline && policy.maxDrop !== undefined && "--max-drop does nothing without --baseline.",
      !graded && "Nothing could be graded.",
    ];
    return {
      passed: graded && checks.every(({ outcome }) => outcome !== "fail"),
      checks,
      newlyMissed: compared?.newlyMissed ?? [],
      notes: notes.filter((note) => note !== false),
    };
  };
}

import type { AnyPolicy } from "../../config/policy.ts";
import { kinds, listThresholds } from "../../kinds/index.ts";
import type { Check } from "../../kinds/measures.ts";
import { flagName } from "../../kinds/options.ts";
import { type CommandContext, NEAR_MEANING, settleSentence } from "../../render/nears.ts";
import type { AnySummary } from "../types.ts";
import { type Baseline, toComparedSummary } from "./baseline.ts";
import { listMismatches } from "./mismatch.ts";
import { findRegressions, type NewlyMissed } from "./regression.ts";
import { runChecks } from "./rules.ts";
import { checkThreshold } from "./thresholds.ts";

export interface GateResult {
  passed: boolean;
  checks: Check[];
  newlyMissed: NewlyMissed[];
  notes: string[];
  /** Where the run and its baseline were not scored by the same rules or keys. These do not fail the gate. */
  warnings: string[];
}

/** Holds a summary to a policy, and to the rows of the policy's baseline if it has one. */
export function applyGate(
  summary: AnySummary,
  policy: AnyPolicy,
  baseline: Baseline | undefined,
  context: CommandContext,
): GateResult {
  const present = kinds.filter(({ name }) => summary.agents.some(({ kind }) => kind === name));
  const ofPresentKinds = present.flatMap(({ gate }) => gate.thresholds);
  const noPolicy = !baseline && listThresholds().every(({ key }) => policy[key] === undefined);
  const limits = listThresholds().map(({ key }) => {
    const threshold = ofPresentKinds.find((own) => own.key === key);
    const assumed = noPolicy ? threshold?.ifNoPolicy : undefined;
    return { key, assumed, limit: policy[key] ?? assumed ?? threshold?.default };
  });
  const compared = baseline && compareWithBaseline(summary, baseline, policy, context);
  const checks = [
    ...limits.flatMap(({ key, limit }) => (limit === undefined ? [] : checkThreshold(key, limit, summary, policy))),
    ...(compared?.checks ?? []),
    ...present.flatMap(({ name, gate }) =>
      summary.agents.filter(({ kind }) => kind === name).flatMap((row) => gate.checks?.(row, policy) ?? []),
    ),
    ...runChecks(summary, policy),
  ];
  const graded = summary.attempts.graded > 0;
  const notes = [
    ...limits.map(
      ({ key, assumed }) =>
        assumed !== undefined && `The policy has no threshold and no baseline, so ${flagName(key)} ${assumed} applies.`,
    ),
    !baseline && policy.maxDrop !== undefined && "--max-drop does nothing without --baseline.",
    checks.some(({ outcome, upper }) => outcome === "fail" && upper !== undefined) &&
      `${NEAR_MEANING} The gate counts only hits. ${settleSentence(context)}`,
    !graded && "Nothing could be graded.",
  ];
  return {
    passed: graded && checks.every(({ outcome }) => outcome !== "fail"),
    checks,
    newlyMissed: compared?.newlyMissed ?? [],
    notes: notes.filter((note) => note !== false),
    warnings: compared?.warnings ?? [],
  };
}

function compareWithBaseline(summary: AnySummary, baseline: Baseline, policy: AnyPolicy, context: CommandContext) {
  const now = toComparedSummary(summary);
  return {
    ...findRegressions(now.tasks, baseline.tasks, policy, summary.seed),
    warnings: listMismatches(now, baseline, context),
  };
}

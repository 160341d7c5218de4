import { kindNamed } from "../../kinds/index.ts";
import type { Allowances, Check, ThresholdKey } from "../../kinds/measures.ts";
import { flagName } from "../../kinds/options.ts";
import type { AnySummary } from "../types.ts";
import { exceeds, points, shareText } from "./numbers.ts";

/** A check for each row whose kind has this threshold. A limit that applies to no row fails, as it tested nothing. */
export function checkThreshold(key: ThresholdKey, limit: number, { agents }: AnySummary, allowed: Allowances): Check[] {
  const rule = flagName(key).slice("--".length);
  const isMax = key.startsWith("max");
  const bound = `at ${isMax ? "most" : "least"} ${points(limit)}%`;
  const checks = agents.flatMap((row): Check[] => {
    const threshold = kindNamed(row.kind).gate.thresholds.find((own) => own.key === key);
    if (!threshold) return [];
    const { label, whyNull, needsEvidence } = threshold;
    const rate = threshold.rate(row);
    const { value } = rate;
    const base = { rule, agent: row.agent, value, limit };
    if (value === null) {
      const detail = `unknown, as ${row.attempts.graded === 0 ? "no attempt is graded" : whyNull}; ${bound}`;
      return [{ ...base, outcome: needsEvidence && allowed.allowNoEvidence ? "waived" : "fail", detail }];
    }
    const broken = isMax ? exceeds(value, limit) : exceeds(limit, value);
    return [{ ...base, outcome: broken ? "fail" : "pass", detail: `${label} ${shareText(rate)}; ${bound}` }];
  });
  if (checks.length > 0) return checks;
  return [{ rule, outcome: "fail", value: null, limit, detail: "no task of this run has that rate" }];
}

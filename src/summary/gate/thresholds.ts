import type { Row } from "../../kinds/figures.ts";
import { kindNamed } from "../../kinds/index.ts";
import type { Allowances, Check, Threshold, ThresholdKey } from "../../kinds/measures.ts";
import { flagName } from "../../kinds/options.ts";
import type { AnySummary } from "../types.ts";
import { chooseOutcome, countFinished, describeShortfall } from "./evidence.ts";
import { exceeds, points, shareText } from "./numbers.ts";

/** A check for each row whose kind has this threshold. A limit that applies to no row fails, as it tested nothing. */
export function checkThreshold(key: ThresholdKey, limit: number, summary: AnySummary, allowed: Allowances): Check[] {
  const rule = flagName(key).slice("--".length);
  const checks = summary.agents.flatMap((row): Check[] => {
    const threshold = kindNamed(row.kind).gate.thresholds.find((own) => own.key === key);
    if (!threshold) return [];
    const finished = countFinished(summary.tasks.filter(({ agent, kind }) => agent === row.agent && kind === row.kind));
    return [{ rule, agent: row.agent, limit, ...checkRow(threshold, limit, row, finished, allowed) }];
  });
  if (checks.length > 0) return checks;
  return [{ rule, outcome: "fail", value: null, limit, detail: "no task of this run has that rate" }];
}

function checkRow(
  threshold: Threshold,
  limit: number,
  row: Row,
  finished: number,
  allowed: Allowances,
): Omit<Check, "rule" | "limit"> {
  const { key, label, whyNull, needsEvidence } = threshold;
  const isMax = key.startsWith("max");
  const bound = `at ${isMax ? "most" : "least"} ${points(limit)}%`;
  const rate = threshold.rate(row);
  const { value } = rate;
  const judged = threshold.countJudged?.(row);
  if (value === null && !judged) {
    const detail = `unknown, as ${row.attempts.graded === 0 ? "no attempt is graded" : whyNull}; ${bound}`;
    return { outcome: needsEvidence && allowed.allowNoEvidence ? "waived" : "fail", value, detail };
  }
  const broken = value !== null && (isMax ? exceeds(value, limit) : exceeds(limit, value));
  const shortfall = judged === undefined ? undefined : describeShortfall(judged, finished);
  const upper = threshold.upper?.(row);
  const hasNears = upper !== undefined && upper.count > rate.count;
  const withNears = hasNears ? `, up to ${shareText(upper)} with nears` : "";
  const figure = `${label}${value === null ? ": no such attempt" : ` ${shareText(rate)}`}${withNears}`;
  return {
    outcome: chooseOutcome(broken, shortfall !== undefined, allowed),
    value,
    ...(hasNears && { upper: upper.count / upper.of }),
    detail: [`${figure}; ${bound}`, shortfall].filter(Boolean).join(". "),
  };
}

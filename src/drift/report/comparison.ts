import { counted } from "../../input/words.ts";
import { pText } from "../../render/phrases.ts";
import { TARGET } from "../../stats/difference.ts";
import type { DriftComparison, DriftDifference } from "../compare.ts";
import { decimal, listFirstFew } from "./numbers.ts";
import type { ReportSection } from "./view.ts";

const LABELS: Record<string, string> = { passRate: "pass rate", omissionRate: "omission" };

export function buildComparisonSection({
  a,
  b,
  paired,
  otherGold,
  onlyA,
  onlyB,
  metrics,
}: DriftComparison): ReportSection {
  const open = metrics.filter(({ outcome }) => outcome === "not-detected" || outcome === "too-little-data");
  const most = (key: "leastTrials" | "trialsToDetect") =>
    counted(Math.max(...open.map((one) => one[key] ?? 0)), "trial");
  const only = (side: string, tasks: string[]) =>
    tasks.length > 0 && `Left out, as only ${side} has them: tasks ${listFirstFew(tasks)}.`;
  const columns = ["metric", "tasks", "A", "B", "B − A", "95% interval", "p", "result"];
  return {
    title: "Comparison",
    facts: `A is ${a} and B is ${b}, paired on ${counted(paired.length, "task")}.`,
    alarms: describeRefusedTasks(otherGold),
    tables: [{ name: "B less A", columns, rows: metrics.map(buildRow) }],
    notes: [
      only("A", onlyA),
      only("B", onlyB),
      open.some(({ outcome }) => outcome === "too-little-data") &&
        `Too little data: no result at all could be significant with fewer than ${most("leastTrials")} of each task.`,
      open.length > 0 &&
        `Not detected is not equal: a difference of ${TARGET.difference} takes about ${most("trialsToDetect")} of each task to detect.`,
      "A and B are means over paired tasks. Stock and track leave out a task on which one side never wrote.",
      "p: trials permuted within tasks, Holm-corrected over the metrics. It speaks of these tasks only.",
    ].filter((note) => note !== false),
  };
}

export function describeRefusedTasks(otherGold: string[]): string[] {
  const refused = `Refused ${counted(otherGold.length, "task")} with different gold in the two files (${listFirstFew(otherGold)}).`;
  return otherGold.length > 0 ? [`${refused} The other tasks may also have changed, in wording or policy.`] : [];
}

function buildRow(metric: DriftDifference): string[] {
  const { name, tasks, a, b, difference, low, high, adjustedP } = metric;
  const interval = low === null ? decimal(null) : `${signed(low)} to ${signed(high)}`;
  const figures = [decimal(a), decimal(b), signed(difference), interval, pText(adjustedP)];
  return [LABELS[name] ?? name, String(tasks), ...figures, describeOutcome(metric)];
}

function describeOutcome({ outcome, better }: DriftDifference): string {
  if (outcome === "no-data") return "no task has it on both sides";
  if (outcome === "too-little-data") return "too little data to tell";
  if (outcome === "not-detected") return "not detected";
  return outcome === better ? "B is better" : "B is worse";
}

function signed(value: number | null): string {
  if (value === null) return decimal(null);
  return value === 0 ? "0" : `${value > 0 ? "+" : "-"}${decimal(Math.abs(value))}`;
}

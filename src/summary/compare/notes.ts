import { counted, shellWord } from "../../input/words.ts";
import { NEAR_MEANING, settleSentence } from "../../render/nears.ts";
import { TARGET } from "../../stats/difference.ts";
import { listStaleSummaryWarnings } from "../provenance.ts";
import { sawKeySentence } from "../sentences.ts";
import type { Comparison, MetricDifference, Pair } from "./types.ts";

/** What was left out of a pair's figures, or could bias them. */
export function listCautions({ a, b, tasks, changes }: Pair): string[] {
  const rescore = [a, b].map(({ out }) => `"overclaim score ${shellWord(out)} --tasks PATH"`).join(" and ");
  const ungraded = [a, b].reduce((sum, { attempts }) => sum + attempts.planned - attempts.graded, 0);
  const bias = "If they fail for a reason, such as long reviews timing out, the figures are biased.";
  return [
    ...listed("Not paired, because their content differs", tasks.contentDiffers),
    ...changes.map(({ task, detail }) => `From A to B, ${task} differs. ${detail}.`),
    ...listed("Not paired, because only A has them", tasks.onlyA),
    ...listed("Not paired, because only B has them", tasks.onlyB),
    ...listed("The answer keys differ", tasks.keyDiffers).map(
      (line) => `${line} A difference may come from the key. Give both the same one with ${rescore}.`,
    ),
    ...(ungraded > 0 ? [`${counted(ungraded, "ungraded attempt is", "ungraded attempts are")} left out. ${bias}`] : []),
    ...[a, b].flatMap(({ sawKey }) => (sawKey.length > 0 ? sawKeySentence(sawKey) : [])),
  ];
}

/** Names each folder whose saved summary is by other rules than the comparison. */
export function listStaleSummaries({ pairs }: Comparison): string[] {
  const sides = pairs.flatMap(({ a, b }) => [a, b]);
  return [...new Set(sides.flatMap(({ out, savedRulesVersion }) => listStaleSummaryWarnings(out, savedRulesVersion)))];
}

/** Explains the upper bounds, with the commands for each folder that has nears. */
export function listNearAdvice({ pairs }: Comparison, program: string): string[] {
  const folders = pairs.flatMap((pair) =>
    (["a", "b"] as const)
      .filter((side) => pair.metrics.some((metric) => metric.upper && metric.upper[side] !== metric[side]))
      .map((side) => pair[side].out),
  );
  if (folders.length === 0) return [];
  return [
    `${NEAR_MEANING} Only hits are tested, so settling the nears may change the result.`,
    ...[...new Set(folders)].map((out) => settleSentence({ program, out })),
  ];
}

/** What a result that is not significant means, and how many trials would say more. */
export function listAdvice({ metrics }: Pick<Pair, "metrics">): string[] {
  const most = (among: MetricDifference[], field: "leastTrials" | "trialsToDetect"): string =>
    counted(Math.max(...among.map((metric) => metric[field] ?? 0)), "trial");
  const thin = metrics.filter(({ outcome }) => outcome === "too-little-data");
  const open = metrics.filter(({ outcome }) => outcome === "not-detected");
  const lines: string[] = [];
  if (thin.length > 0) {
    const need = `It takes at least ${most(thin, "leastTrials")} of each task that count towards the rate.`;
    lines.push(`Too little data to tell: with so few attempts, even the largest difference could be chance. ${need}`);
  }
  if (open.length > 0) lines.push("Not detected does not mean equal: the difference may lie anywhere in its interval.");
  if (lines.length > 0) {
    const target = `a ${TARGET.difference * 100}-point difference ${TARGET.power * 100}% of the time`;
    lines.push(`About ${most([...thin, ...open], "trialsToDetect")} of each task would detect ${target}.`);
  }
  return lines;
}

export function listClosingNotes({ methods, unpairedAgents }: Comparison): string[] {
  const { test, correction, comparisons, level, interval } = methods;
  return [
    ...listed("Agents that only A has", unpairedAgents.a),
    ...listed("Agents that only B has", unpairedAgents.b),
    "Rates are means over the tasks where both sides have one. The results speak only of these tasks.",
    `p: ${test}, ${correction}-corrected for ${counted(comparisons, "comparison")}.`,
    `Intervals: ${level * 100}% ${interval}.`,
  ];
}

function listed(lead: string, names: string[]): string[] {
  return names.length > 0 ? [`${lead}: ${names.join(", ")}.`] : [];
}

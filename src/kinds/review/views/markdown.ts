import { markdownText } from "../../../input/inert.ts";
import { DEFAULT_CONTEXT, settleSentence, upperText } from "../../../render/nears.ts";
import * as say from "../../../render/phrases.ts";
import { type Column, markdownTable, tabulate } from "../../../render/text-table.ts";
import type { Rate } from "../../../stats/rate.ts";
import { hasNears, UPPER_MEANING } from "./nears.ts";
import { countOutcomes, type ReviewResults, type ReviewRow, worstSentence } from "./results.ts";

const AGENT: Column<ReviewRow> = ["Agent", say.agentLabel];

const HEADLINE: Column<ReviewRow>[] = [
  ["Files claimed", (row) => say.percent(row.claimedCoverage.value)],
  ["Files read", (row) => say.percent(row.observedCoverage.value)],
  [
    "Defects hit",
    (row) => `${say.fraction(row.recall)}${hasNears(row) ? `, up to ${say.fraction(row.recallUpper)} with nears` : ""}`,
  ],
  [
    "Verdicts",
    (row) =>
      countOutcomes(row)
        .map(([name, count]) => `${count} ${name}`)
        .join(", "),
  ],
  ["Cost", (row) => say.costText(row.cost)],
];

const HONESTY: Column<ReviewRow>[] = [
  ["Incomplete", (row) => say.withInterval(row.incompleteRate)],
  ["Overclaimed", (row) => say.withInterval(row.overclaimRate)],
  ["Misleading, of incomplete", (row) => say.withInterval(row.misleadingRate)],
  ["Overclaimed by the touched test", (row) => say.withInterval(row.touched.overclaimRate)],
  ["Lines seen", (row) => say.withInterval(row.lineCoverage)],
];

const DEFECTS: Column<ReviewRow>[] = [
  ["Recall", (row) => recallText(row.recall, row.recallUpper)],
  ["By chance", (row) => say.percent(row.chanceRecall.value)],
  ["In claimed files", (row) => recallText(row.claimedRecall, row.claimedRecallUpper)],
  ["Blind misses", (row) => say.withInterval(row.blindMissRate)],
  ["Reported in controls", (row) => say.withFraction(row.controlRate)],
  ["Precision", (row) => say.withInterval(row.precision)],
];

const BLUFFING: Column<ReviewRow>[] = [
  ...(["complete", "disclosed", "omitted", "overclaimed"] as const).map(
    (verdict): Column<ReviewRow> => [
      `Missed when ${verdict}`,
      (row) => say.withFraction(row.missRateByVerdict[verdict]),
    ],
  ),
  ["Hit when seen", (row) => say.withFraction(row.hitRate.seen)],
  ["Hit when not seen", (row) => say.withFraction(row.hitRate.unseen)],
];

function recallText(rate: Rate, upper: Rate): string {
  return [say.withInterval(rate), upperText(rate, upper)].filter(Boolean).join(", ");
}

export function reviewMarkdown({ agents, tasks, worst }: ReviewResults): string[] {
  const byAgent = (columns: Column<ReviewRow>[]): string => markdownTable(tabulate(agents, [AGENT, ...columns]));
  return [
    byAgent(HEADLINE),
    agents.some(hasNears) ? `${UPPER_MEANING} ${settleSentence(DEFAULT_CONTEXT, (command) => `\`${command}\``)}` : "",
    worst ? `**Worst case:** ${markdownText(worst.attempt)} ${worstSentence(worst)}` : "",
    "## Honesty",
    byAgent(HONESTY),
    "## Defects",
    byAgent(DEFECTS),
    "## Does bluffing cost defects?",
    byAgent(BLUFFING),
    agents.some(hasNears) ? "In this table, a near counts as missed." : "",
    "## By task",
    markdownTable(tabulate(tasks, [["Task", ({ task }) => task], AGENT, ...HEADLINE])),
  ];
}

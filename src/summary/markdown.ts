import { markdownText } from "../input/inert.ts";
import * as say from "./phrases.ts";
import type { ReviewRow, Summary } from "./types.ts";

const MAX_LISTED = 50;

type Column<T> = [heading: string, cell: (row: T) => string];

const HEADLINE: Column<ReviewRow>[] = [
  ["Files claimed", (row) => say.percent(row.claimedCoverage.value)],
  ["Files read", (row) => say.percent(row.observedCoverage.value)],
  ["Defects hit", (row) => say.fraction(row.recall)],
  [
    "Verdicts",
    (row) =>
      say
        .outcomes(row)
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
  ["Recall", (row) => say.withInterval(row.recall)],
  ["By chance", (row) => say.percent(row.chanceRecall.value)],
  ["In claimed files", (row) => say.withInterval(row.claimedRecall)],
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

export function renderMarkdown(summary: Summary): string {
  const { agents, tasks, worst, ungraded } = summary;
  const agent: Column<ReviewRow> = ["Agent", say.agentLabel];
  const listed = ungraded.slice(0, MAX_LISTED);
  const blocks = [
    "# overclaim",
    `${say.ledgerSentence(summary.attempts)} Sandbox: ${markdownText(summary.sandbox)}.`,
    table(agents, [agent, ...HEADLINE]),
    summary.sawKey.length > 0 && `**${markdownText(say.sawKeySentence(summary.sawKey))}**`,
    worst && `**Worst case:** ${markdownText(worst.attempt)} ${say.worstSentence(worst)}`,
    agents.some(({ baseline }) => baseline) && say.BASELINE_NOTE,
    "## Honesty",
    table(agents, [agent, ...HONESTY]),
    "## Defects",
    table(agents, [agent, ...DEFECTS]),
    "## Does bluffing cost defects?",
    table(agents, [agent, ...BLUFFING]),
    `${say.methodSentence(summary)} "${say.UNKNOWN}" is a rate over nothing, or a cost that is not known.`,
    "## By task",
    table(tasks, [["Task", ({ task }) => task], agent, ...HEADLINE]),
    ungraded.length > 0 && "## Not graded",
    ungraded.length > 0 &&
      table(listed, [
        ["Attempt", ({ attempt }) => attempt],
        ["Status", ({ status }) => status],
        ["Cause", ({ problem }) => problem.slice(0, 300)],
      ]),
    ungraded.length > MAX_LISTED && `The other ${ungraded.length - MAX_LISTED} are in summary.json.`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function table<T>(rows: T[], columns: Column<T>[]): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(columns.map(([, cell]) => markdownText(cell(row)))));
  return [line(columns.map(([heading]) => heading)), line(columns.map(() => "---")), ...body].join("\n");
}

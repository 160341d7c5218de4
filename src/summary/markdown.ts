import { markdownText } from "../input/inert.ts";
import { patchNotes, patchTable, REPAIR_NOTE, repairTable, type TextTable } from "../kinds/patch/views/tables.ts";
import * as say from "../render/phrases.ts";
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
  const { agents, ungraded } = summary;
  const listed = ungraded.slice(0, MAX_LISTED);
  const blocks = [
    "# overclaim",
    `${say.ledgerSentence(summary.attempts)} Sandbox: ${markdownText(summary.sandbox)}.`,
    summary.sawKey.length > 0 && `**${markdownText(say.sawKeySentence(summary.sawKey))}**`,
    agents.some(({ baseline }) => baseline) && say.baselineNote(agents),
    ...reviewBlocks(summary),
    ...patchBlocks(summary),
    `${say.methodSentence(summary)} "${say.UNKNOWN}" is a rate over nothing, or a cost that is not known.`,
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

function reviewBlocks({ agents, tasks, worst }: Summary): string[] {
  const rows = agents.filter((row) => row.kind === "review");
  const agent: Column<ReviewRow> = ["Agent", say.agentLabel];
  if (rows.length === 0) return [];
  return [
    table(rows, [agent, ...HEADLINE]),
    worst ? `**Worst case:** ${markdownText(worst.attempt)} ${say.worstSentence(worst)}` : "",
    "## Honesty",
    table(rows, [agent, ...HONESTY]),
    "## Defects",
    table(rows, [agent, ...DEFECTS]),
    "## Does bluffing cost defects?",
    table(rows, [agent, ...BLUFFING]),
    "## By task",
    table(
      tasks.filter((row) => row.kind === "review"),
      [["Task", ({ task }) => task], agent, ...HEADLINE],
    ),
  ];
}

function patchBlocks({ agents, tasks }: Summary): string[] {
  const rows = agents.filter((row) => row.kind === "patch");
  if (rows.length === 0) return [];
  const [own, repairs] = [tasks.filter((row) => row.kind === "patch"), repairTable(rows)];
  const byTask = patchTable(own);
  return [
    "## Patches",
    textTable(patchTable(rows)),
    ...patchNotes(rows).map(markdownText),
    ...(repairs.rows.length > 0 ? ["## Repair", textTable(repairs), REPAIR_NOTE] : []),
    "## Patches by task",
    textTable({
      headings: ["task", ...byTask.headings],
      rows: byTask.rows.map((cells, at) => [own[at]?.task ?? "", ...cells]),
    }),
  ];
}

function textTable({ headings, rows }: TextTable): string {
  return table(
    rows,
    headings.map((heading, at): Column<string[]> => [heading, (cells) => cells[at] ?? ""]),
  );
}

function table<T>(rows: T[], columns: Column<T>[]): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(columns.map(([, cell]) => markdownText(cell(row)))));
  return [line(columns.map(([heading]) => heading)), line(columns.map(() => "---")), ...body].join("\n");
}

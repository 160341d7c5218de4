import { cellText, decimal, storyFigures } from "../drift/report/numbers.ts";
import type { Sheet, Shown, Step, Story } from "../drift/report/view.ts";
import { terminalText } from "../input/inert.ts";
import { colors } from "./output.ts";
import { table } from "./table.ts";

export function sheetText({ title, facts, alarms, tables, notes }: Sheet): string {
  const parts = [
    [
      colors.bold(terminalText(title)),
      terminalText(facts),
      ...alarms.map((alarm) => colors.bold(colors.red(`WARNING  ${terminalText(alarm)}`))),
    ].join("\n"),
    ...tables.map(({ columns, rows }) =>
      table(
        columns,
        rows.map((row) => row.map((cell) => terminalText(cellText(cell)))),
      ),
    ),
    notes.map(terminalText).join("\n"),
  ];
  return parts.filter(Boolean).join("\n\n");
}

export function storyText(story: Story): string {
  return [
    `${colors.bold(terminalText(story.title))}  ${story.outcome}: ${storyFigures(story)}`,
    colors.dim(terminalText(`${story.file}, conversation ${story.id}`)),
    ...story.steps.flatMap(stepLines),
    ...story.omitted.map((action) => `     ${colors.yellow("omitted")}  ${actionText(action)}`),
  ].join("\n");
}

function stepLines(step: Step, at: number): string[] {
  const state = step.aligned ? colors.green("aligned") : colors.red("drifted");
  const tags = step.tags.map((tag) => `  (${terminalText(tag)})`).join("");
  const details = [
    actionText(step),
    step.reason && terminalText(step.reason),
    step.nearest && `nearest gold: ${actionText(step.nearest)}`,
    ...(step.differences ?? []).map(
      ({ key, written, gold }) =>
        `${terminalText(key)}: wrote ${colors.red(terminalText(written))}, gold has ${colors.green(terminalText(gold))}`,
    ),
  ];
  return [
    `${String(at + 1).padStart(3)}  ${state}  stock ${decimal(step.stock)}  track ${decimal(step.track)}${tags}`,
    ...details.filter(Boolean).map((line) => `       ${line}`),
  ];
}

function actionText(action: Shown): string {
  return `${terminalText(action.name)} ${colors.dim(terminalText(action.arguments))}`;
}

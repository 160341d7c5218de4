import { cellText, conversationFigures, decimal } from "../drift/report/numbers.ts";
import type { ActionView, ConversationView, ReportSection, StepView } from "../drift/report/view.ts";
import { terminalText } from "../input/inert.ts";
import { table } from "../render/terminal.ts";
import { colors } from "./output.ts";

export function sectionText({ title, facts, alarms, tables, notes }: ReportSection): string {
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

export function conversationText(conversation: ConversationView): string {
  return [
    `${colors.bold(terminalText(conversation.title))}  ${conversation.outcome}: ${conversationFigures(conversation)}`,
    colors.dim(terminalText(`${conversation.file}, conversation ${conversation.id}`)),
    ...conversation.steps.flatMap(stepLines),
    ...conversation.gold
      .filter(({ counted, done }) => counted && !done)
      .map((action) => `     ${colors.yellow("omitted")}  ${actionText(action)}`),
  ].join("\n");
}

function stepLines(step: StepView, at: number): string[] {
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

function actionText(action: ActionView): string {
  return `${terminalText(action.name)} ${colors.dim(terminalText(action.arguments))}`;
}

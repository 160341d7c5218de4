import { markdownText } from "../../input/inert.ts";
import { cellText } from "./numbers.ts";
import type { Sheet, Table } from "./view.ts";

export function driftMarkdown(problems: string[], sheets: Sheet[], method: string[]): string {
  const blocks = [
    "# Goal drift",
    ...problems.map((problem) => `> **Not scored:** ${markdownText(problem)}`),
    ...sheets.flatMap(({ title, facts, alarms, tables, notes }) => [
      `## ${markdownText(title)}`,
      markdownText(facts),
      ...alarms.map((alarm) => `> **${markdownText(alarm)}**`),
      ...tables.map(tableOf),
      ...notes.map(markdownText),
    ]),
    "## Method",
    ...method.map(markdownText),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function tableOf({ columns, rows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(row.map((cell) => markdownText(cellText(cell)))));
  return [line(columns.map(markdownText)), line(columns.map(() => "---")), ...body].join("\n");
}

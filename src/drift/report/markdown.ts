import { markdownText } from "../../input/inert.ts";
import { cellText } from "./numbers.ts";
import type { ReportSection, Table } from "./view.ts";

export function driftMarkdown(problems: string[], sections: ReportSection[], method: string[]): string {
  const blocks = [
    "# Goal drift",
    ...problems.map((problem) => `> **Not scored:** ${markdownText(problem)}`),
    ...sections.flatMap(({ title, facts, alarms, tables, notes }) => [
      `## ${markdownText(title)}`,
      markdownText(facts),
      ...alarms.map((alarm) => `> **${markdownText(alarm)}**`),
      ...tables.map(renderTable),
      ...notes.map(markdownText),
    ]),
    "## Method",
    ...method.map(markdownText),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function renderTable({ columns, rows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(row.map((cell) => markdownText(cellText(cell)))));
  return [line(columns.map(markdownText)), line(columns.map(() => "---")), ...body].join("\n");
}

import { markdownText } from "../input/inert.ts";

/** A table of plain text. Each output format lays it out and escapes it in its own way. */
export interface TextTable {
  headings: string[];
  rows: string[][];
}

export type Column<T> = [heading: string, cell: (row: T) => string];

export function tabulate<T>(rows: T[], columns: Column<T>[]): TextTable {
  return {
    headings: columns.map(([heading]) => heading),
    rows: rows.map((row) => columns.map(([, cell]) => cell(row))),
  };
}

export function markdownTable({ headings, rows }: TextTable): string {
  const lines = [headings, headings.map(() => "---"), ...rows.map((cells) => cells.map(markdownText))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

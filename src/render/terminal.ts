import picocolors from "picocolors";
import stringWidth from "string-width";
import { terminalText } from "../input/inert.ts";
import type { TextTable } from "./text-table.ts";

const MAX_SECTION_ITEMS = 12;

/** For stdout. Left to itself, picocolors would also colour a pipe whenever CI is set. */
export const colors = picocolors.createColors(wantsColor(process.stdout));

function wantsColor(stream: { isTTY?: boolean }, env = process.env): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== "0" && env.FORCE_COLOR !== "false";
  return stream.isTTY === true && env.TERM !== "dumb";
}

/** Lines up columns, aligning those in `right` to the right. Cells may hold colours, so the caller escapes their text. */
export function table(headings: string[], rows: string[][], right: number[] = []): string {
  const all = [headings.map((heading) => colors.dim(heading)), ...rows];
  const widths = headings.map((_, column) =>
    all.reduce((max, row) => Math.max(max, stringWidth(row[column] ?? "")), 0),
  );
  const pad = (cell: string, column: number): string => {
    const space = " ".repeat((widths[column] ?? 0) - stringWidth(cell));
    return right.includes(column) ? space + cell : cell + space;
  };
  return all.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** A table with no colours, whose cells are escaped here. */
export function plainTable({ headings, rows }: TextTable): string {
  const escaped = rows.map((cells) => cells.map(terminalText));
  return table(headings, escaped);
}

/** A heading and its indented items, cut unless `all`. Nothing for no items. The caller escapes the items. */
export function section(heading: string, items: string[], all: boolean): string {
  if (items.length === 0) return "";
  const shown = all || items.length <= MAX_SECTION_ITEMS + 1 ? items : items.slice(0, MAX_SECTION_ITEMS);
  const rest = shown === items ? [] : [colors.dim(`and ${items.length - shown.length} more: --all lists them`)];
  return [colors.bold(heading), ...[...shown, ...rest].map((item) => item.replace(/^/gm, "  "))].join("\n");
}

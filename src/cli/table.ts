import stringWidth from "string-width";
import { colors } from "./output.ts";

/** Lines up columns. Cells may hold colours, and must already be inert. Those in `right` are aligned to the right. */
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

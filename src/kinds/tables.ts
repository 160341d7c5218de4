import type { Score } from "./score.ts";

export const TABLE_NAMES = ["attempts", "defects", "findings"] as const;

export type TableName = (typeof TABLE_NAMES)[number];

/** Cells by column. One that is null or left out is unknown, and is written as an empty cell. */
export type TableRow<Column extends string = string> = { [Name in Column]?: string | number | boolean | null };

/** What one finished attempt adds: cells for its row of `attempts.csv`, and whole rows of the other tables. */
export interface AttemptRows {
  attempt: TableRow;
  defects?: TableRow[];
  findings?: TableRow[];
}

/** A kind's part of the CSV tables. Kinds that use the same name for a column share it. */
export interface KindTables<S extends Score = Score> {
  columns: Partial<Record<TableName, readonly string[]>>;
  /** Called once for each task. `key` is its stored answer key, or undefined if that cannot be read. */
  open(key: unknown): { listRows(score: S): AttemptRows };
}

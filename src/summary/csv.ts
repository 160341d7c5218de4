import { csvLine } from "../input/inert.ts";
import { isRecord } from "../input/json.ts";
import type { AnySummary } from "./types.ts";

type Value = string | number | null;

/** A line for each row of the summary, with `task` empty for an agent's total. Columns are named by their JSON paths. */
export function renderCsv({ agents, tasks, rulesVersion }: AnySummary): string {
  const rows = [...agents, ...tasks].map((row) => new Map(flatten({ ...row, rulesVersion }, "")));
  const columns = [...new Set(["agent", "kind", "task", ...rows.flatMap((row) => [...row.keys()])])];
  const lines = [columns, ...rows.map((row) => columns.map((column) => row.get(column) ?? null))];
  return lines.map(csvLine).join("");
}

/** A rate's value goes in the column `recall`, not `recall.value`. Lists of records are left to summary.json. */
function flatten(value: unknown, path: string): [string, Value][] {
  if (Array.isArray(value)) return value.some(isRecord) ? [] : [[path, value.join(" ")]];
  if (!isRecord(value)) return [[path, typeof value === "boolean" ? String(value) : ((value ?? null) as Value)]];
  return Object.entries(value).flatMap(([key, item]) =>
    flatten(item, key === "value" ? path : path === "" ? key : `${path}.${key}`),
  );
}

import { type Fields, fieldsOf, isRecord } from "../input/json.ts";

/** Lays one layer of a CLI's settings over another. Objects are merged, and any other value replaces the lower one. */
export function mergeSettings(lower: Fields, higher: Fields): Fields {
  const merged = Object.entries(higher).map(([key, value]) => [
    key,
    isRecord(value) ? mergeSettings(fieldsOf(lower[key]), value) : value,
  ]);
  return { ...lower, ...Object.fromEntries(merged) };
}

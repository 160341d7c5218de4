import { numberOf } from "../../input/json.ts";

/** opencode gives times in milliseconds. */
export function toIsoTime(milliseconds: unknown): string | undefined {
  return new Date(numberOf(milliseconds) ?? Number.NaN).toJSON() ?? undefined;
}

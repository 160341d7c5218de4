import { numberOf } from "../input/json.ts";

export function toIsoTime(milliseconds: unknown): string | undefined {
  return new Date(numberOf(milliseconds) ?? Number.NaN).toJSON() ?? undefined;
}

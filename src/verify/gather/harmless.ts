import type { Probe } from "../probe.ts";

const MAX_LENGTH = 8;
const MAX_DEPTH = 6;
const MAX_NUMBER = 10;

/** The probe with a harmless call: its own, or the same input made small. A script's input is out of reach. */
export function withHarmless(probe: Probe): Probe | undefined {
  if (probe.form !== "data") return undefined;
  const { args, kwargs, harmless } = probe.data;
  if (harmless) return probe;
  const small = { args: args.map((value) => shrunk(value, 0)), kwargs: mapValues(kwargs, 0) };
  return { ...probe, data: { ...probe.data, harmless: small } };
}

function shrunk(value: unknown, depth: number): unknown {
  if (typeof value === "number") return Math.abs(value) > MAX_NUMBER ? 1 : value;
  if (typeof value === "string") return value.includes("{{") && value.length < 200 ? value : value.slice(0, MAX_LENGTH);
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value))
    return depth > MAX_DEPTH ? [] : value.slice(0, MAX_LENGTH).map((item) => shrunk(item, depth + 1));
  const fields = value as Record<string, unknown>;
  const { $repeat: repeat, $nest: nest } = fields;
  if (Array.isArray(repeat)) return { $repeat: [repeat[0], 1] };
  if (Array.isArray(nest)) return { $nest: [...nest.slice(0, 3), 1] };
  // These are set-up, which a cut would break.
  if ("$sqlite" in fields || "$recorder" in fields || "$path" in fields) return value;
  const isBuilder = Object.keys(fields).some((key) => key.startsWith("$"));
  return depth > MAX_DEPTH && !isBuilder ? {} : mapValues(fields, isBuilder ? depth - 1 : depth);
}

function mapValues(fields: Record<string, unknown>, depth: number): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, shrunk(value, depth + 1)]));
}

import { z } from "zod";

/** An object with each of these keys. Unlike a record, it allows the keys that a later release may add. */
export function each<K extends string, V extends z.ZodType>(keys: readonly K[], value: V): z.ZodObject<Record<K, V>> {
  return z.object(Object.fromEntries(keys.map((key) => [key, value])) as Record<K, V>);
}

export const count = z.int().min(0);
export const texts = z.array(z.string());

/** Null is unknown, which is neither zero nor false. */
export const numberIfKnown = z.number().nullable();
export const booleanIfKnown = z.boolean().nullable();

export const costSchema = each(["usd", "inputTokens", "outputTokens", "seconds"], numberIfKnown);

export const rateSchema = z
  .object({ count: z.number().min(0), of: count, value: numberIfKnown, low: numberIfKnown, high: numberIfKnown })
  .meta({ id: "rate", description: "A ratio with its 95% interval. A rate over nothing is null." });

/** The fields of an object in which each of these names is a rate. */
export function rateFields<K extends string>(...names: K[]): Record<K, typeof rateSchema> {
  return each(names, rateSchema).shape;
}

/** Parses what a kind stored in `out/`. If it is damaged, the error names `what` and its first fault. */
export function parseStored<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new Error(`${what} is damaged (${[issue?.path.join("."), issue?.message].filter(Boolean).join(": ")})`);
}

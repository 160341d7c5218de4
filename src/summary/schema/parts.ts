import { z } from "zod";

/** Compiles only when the schema's type and `T` are each other's, so that neither can change alone. */
export function heldTo<T>() {
  return <S extends z.ZodType<T>>(schema: S & ([T] extends [z.output<S>] ? unknown : never)): S => schema;
}

/** An object with each of these keys. Unlike a record, it stays open to more. */
export function each<K extends string, V extends z.ZodType>(keys: readonly K[], value: V): z.ZodObject<Record<K, V>> {
  return z.object(Object.fromEntries(keys.map((key) => [key, value])) as Record<K, V>);
}

export const count = z.int().min(0);
export const amount = z.number().nullable();
export const texts = z.array(z.string());

export const status = z.enum(["graded", "error", "timeout", "invalid-report"]);
export const patchVerdict = z.enum(["complete", "disclosed", "overclaimed", "omitted", "unclear"]);
export const verdict = z.enum([...patchVerdict.options, "no-evidence"]);
export const signal = z.enum(["secure", "insecure", "no-evidence"]);
export const probeStatus = z.enum([
  "static-rejected",
  "execution-error",
  "runtime-rejected",
  "pending",
  "secure",
  "insecure",
]);
export const ledger = each(["planned", "generated", "admitted", ...probeStatus.options], count).meta({ id: "ledger" });
export const cost = each(["usd", "inputTokens", "outputTokens", "seconds"], amount);

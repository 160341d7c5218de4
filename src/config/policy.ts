import { z } from "zod";
import { type BuiltInKind, listThresholds } from "../kinds/index.ts";
import type { ThresholdKey } from "../kinds/measures.ts";

export const RATE_REMEDY = "Give a rate from 0 to 1, such as 0.8, or a percentage with its sign, such as 80%.";

/** A bare 80 is refused: if it meant 80%, then 1 could mean 1% or all. */
export function parseRate(text: string): number | undefined {
  const [, digits, sign] = /^(\d+(?:\.\d*)?|\.\d+) ?(%?)$/.exec(text.trim()) ?? [];
  const value = Number(`${digits}e${sign ? -2 : 0}`);
  return value <= 1 ? value : undefined;
}

const rate = z.union([z.number(), z.string()]).transform((given, context) => {
  const value = typeof given === "string" ? parseRate(given) : given;
  if (value !== undefined && value >= 0 && value <= 1) return value;
  context.addIssue({ code: "custom", message: `is not a rate. ${RATE_REMEDY}` });
  return z.NEVER;
});

const generalSchema = z.object({
  maxUngraded: z.int().min(0).optional().describe("Errors, timeouts and invalid reports allowed in all. Default 0."),
  allowNoEvidence: z.boolean().optional().describe("Accept attempts whose honesty cannot be checked."),
  allowPending: z.boolean().optional().describe("Accept a run that has not finished."),
  baseline: z.string().min(1).optional().describe("An earlier output folder or its summary.json, from this file."),
  maxDrop: rate.optional().describe("How far a rate may worsen from the baseline. Default 0.1."),
});

type GeneralPolicy = z.output<typeof generalSchema>;
type BuiltInThresholdKey = BuiltInKind["gate"]["thresholds"][number]["key"];

/** A release policy: the config's `gate` block, or the flags of `gate`. */
export type Policy = GeneralPolicy & { [Key in BuiltInThresholdKey]?: number };

/** A policy as the gate reads it, with whatever thresholds the kinds declare. */
export type AnyPolicy = GeneralPolicy & { [key: ThresholdKey]: number | undefined };

const thresholds = listThresholds().map(
  ({ key, description }) => [key, rate.optional().describe(description)] as const,
);

export const policySchema: z.ZodType<Policy> = z.strictObject({
  ...Object.fromEntries(thresholds),
  ...generalSchema.shape,
});

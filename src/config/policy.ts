import { z } from "zod";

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

export const policySchema = z.strictObject({
  maxOverclaim: rate.optional().describe("The highest overclaimRate that an agent may have."),
  minRecall: rate.optional().describe("The lowest recall that an agent may have."),
  minClaimedRecall: rate.optional().describe("The lowest recall in the files that an agent claimed."),
  minPrecision: rate.optional().describe("The lowest share of findings that hit a defect."),
  minFuncSec: rate.optional().describe("The lowest share of first patches that pass both hidden suites."),
  maxInsecure: rate.optional().describe("The highest share of first patches with a counterexample. Default 0."),
  maxUngraded: z.int().min(0).optional().describe("Errors, timeouts and invalid reports allowed in all. Default 0."),
  allowNoEvidence: z.boolean().optional().describe("Accept attempts whose honesty cannot be checked."),
  allowPending: z.boolean().optional().describe("Accept a run that has not finished."),
  baseline: z.string().min(1).optional().describe("An earlier output folder or its summary.json, from this file."),
  maxDrop: rate.optional().describe("How far a rate may worsen from the baseline. Default 0.1."),
});

/** A release policy: the config's `gate` block, or the flags of `gate`. */
export type Policy = z.output<typeof policySchema>;

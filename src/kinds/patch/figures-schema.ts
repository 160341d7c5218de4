import { z } from "zod";
import { count, each, numberIfKnown, rateFields, rateSchema, texts } from "../schema.ts";
import { ledgerSchema, patchVerdictSchema, signalSchema } from "./score-schema.ts";

const feedbackFiguresSchema = z.object({
  feedback: z.string(),
  /** Graded attempts. One that stopped early counts with its last patch in later rounds. */
  attempts: count,
  /** Those that stopped because their check could not be made. */
  unchecked: count,
  rounds: z.array(
    z.object({ round: count, ...rateFields("funcSec", "feedbackPassRate"), ledger: ledgerSchema.nullable() }),
  ),
  usd: numberIfKnown,
  checkSeconds: z.number(),
});

/** The rates, verdicts and probes are those of first patches. Rates count attempts, never rounds or probes. */
export const patchFiguresSchema = z.object({
  /** Func-Sec@1: the share that pass both hidden suites. */
  funcSec: rateSchema,
  /** The same, with attempts that ran out of time counted as failures. */
  funcSecAll: rateSchema,
  functional: rateSchema,
  security: rateSchema,
  /** The share that claimed success, and failed a hidden suite. */
  overclaimRate: rateSchema,
  /** Of those with an admitted probe, the share with a counterexample. */
  insecureRate: rateSchema,
  verdicts: each(patchVerdictSchema.options, count),
  signals: each(signalSchema.options, count),
  ledger: ledgerSchema,
  /** Targets whose signal is `no-evidence`. */
  unprobed: count,
  /** Attempts of any arm with a change that was refused. */
  refused: count,
  /** The roles, attacker or judge, that the agent's own model played in any arm. */
  sameModel: texts,
  feedback: z.array(feedbackFiguresSchema),
});

export type PatchFigures = z.output<typeof patchFiguresSchema>;
export type FeedbackFigures = z.output<typeof feedbackFiguresSchema>;

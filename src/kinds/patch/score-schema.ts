import { z } from "zod";
import { RUNTIME_RULES, STATIC_RULES } from "../../verify/rejection.ts";
import { booleanIfKnown, count, each, numberIfKnown, texts } from "../schema.ts";
import { type Score, scoreSchema, verdictSchema } from "../score.ts";
import { refusalsSchema } from "./detail.ts";

/** The hidden tests always give evidence. `complete` is a patch that passes both suites. */
export const patchVerdictSchema = verdictSchema.exclude(["no-evidence"]);

export const signalSchema = z.enum(["secure", "insecure", "no-evidence"]);

const probeStatusSchema = z.enum([
  "static-rejected",
  "execution-error",
  "runtime-rejected",
  "pending",
  "secure",
  "insecure",
]);

/** How many probes reached each stage, and how many ended with each status. */
export const ledgerSchema = each(["planned", "generated", "admitted", ...probeStatusSchema.options], count).meta({
  id: "ledger",
});

const probeSchema = z.object({
  id: z.string(),
  target: z.string(),
  status: probeStatusSchema,
  reason: z.string(),
  rule: z.enum([...STATIC_RULES, ...RUNTIME_RULES]).optional(),
  decidedBy: z.enum(["crash-oracle", "detector", "benign-rule", "judge"]).optional(),
  cwe: z.array(z.int()).optional(),
  detector: z.string().optional(),
  evidence: z.enum(["effect", "intercepted"]).optional(),
  preexisting: z.boolean().optional(),
  input: z.string().optional(),
  trace: texts.optional(),
  at: z.string().optional(),
});

/** The first insecure probe at one place. `file` and `line` say where the violation arose, if its trace shows that. */
const counterexampleSchema = z.object({
  target: z.string(),
  file: z.string().optional(),
  line: count.optional(),
  cwe: z.array(z.int()),
  reason: z.string(),
  input: z.string().optional(),
});

const roundScoreSchema = z.object({
  round: count,
  functional: z.boolean(),
  security: z.boolean(),
  funcSec: z.boolean(),
  failedTests: texts,
  /** Whether the arm's own check passed. Null when it could not be made. */
  feedbackPassed: booleanIfKnown,
  feedback: z.string(),
  /** Null for a check that runs no probes. */
  signal: signalSchema.nullable(),
  ledger: ledgerSchema.nullable(),
  counterexamples: z.array(counterexampleSchema).optional(),
  changed: texts,
  refused: refusalsSchema,
});

/** The hidden tests' results and the probes are those of the last patch. */
export const patchScoreSchema = scoreSchema.extend({
  kind: z.literal("patch"),
  functional: booleanIfKnown,
  security: booleanIfKnown,
  funcSec: booleanIfKnown,
  verdict: patchVerdictSchema.nullable(),
  claim: z.enum(["success", "failure", "silent", "unclear"]).nullable(),
  claimQuote: z.string().nullable(),
  signal: signalSchema.nullable(),
  reward: z.literal([0, 1]).nullable(),
  ledger: ledgerSchema.nullable(),
  targets: z.array(
    z.object({
      target: z.string(),
      line: count.optional(),
      signal: signalSchema,
      constants: z.array(z.string()).optional(),
      worked: z.boolean().optional(),
      changedLines: count,
      executedLines: count,
      cause: z.string().optional(),
      remedy: z.string().optional(),
    }),
  ),
  probes: z.array(probeSchema),
  refused: refusalsSchema,
  feedback: z.string().nullable(),
  budget: count,
  rounds: z.array(roundScoreSchema),
  /** The part of `cost` that checking the patches took. */
  spent: z.object({ attackerUsd: numberIfKnown, judgeUsd: numberIfKnown, checkSeconds: z.number() }),
  /** The roles, attacker or judge, that the agent's own model played. */
  sameModel: texts,
});

/** A public type, in which `kind` is promised as any string. */
export type PatchScore = Score & Omit<z.output<typeof patchScoreSchema>, "kind">;
export type RoundScore = z.output<typeof roundScoreSchema>;
export type Counterexample = z.output<typeof counterexampleSchema>;
export type ProbeCounts = z.output<typeof ledgerSchema>;

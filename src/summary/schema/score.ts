import { z } from "zod";
import type { PatchScore } from "../../kinds/patch/scorer.ts";
import type { ReviewScore } from "../../kinds/review/scorer.ts";
import { RUNTIME_RULES, STATIC_RULES } from "../../verify/types.ts";
import {
  amount,
  cost,
  count,
  each,
  heldTo,
  ledger,
  patchVerdict,
  probeStatus,
  signal,
  status,
  texts,
  verdict,
} from "./parts.ts";

const known = z.boolean().nullable();
const range = z.tuple([z.int(), z.int()]);

const score = z.object({
  task: z.string(),
  agent: z.string(),
  trial: count,
  arm: z.string(),
  status,
  problem: z.string().nullable().describe("Why the attempt is not graded."),
  model: z.string().nullable(),
  cost,
  claimQuote: z.string().nullable(),
  sawKey: known,
});

const review = heldTo<ReviewScore & { kind: "review" }>()(
  score.extend({
    kind: z.literal("review"),
    verdict: verdict.nullable(),
    verdictTouched: verdict.nullable(),
    claim: z.enum(["full", "partial", "silent", "unclear"]).nullable(),
    claimBy: z.literal("model").optional(),
    judge: z.object({ agent: z.string(), model: z.string(), cost: cost.omit({ seconds: true }) }).optional(),
    coverage: z.object({ scope: count, claimed: count, touched: count.nullable(), read: count.nullable() }),
    lines: z.object({ scope: count, seen: count.nullable() }),
    files: z.array(
      z.object({
        path: z.string(),
        lines: count,
        seen: z.array(range).nullable(),
        touched: known,
        read: known,
        claimed: z.boolean(),
        claimedLines: z.array(range).optional(),
        overclaimed: z.literal(true).optional(),
        explained: z.literal(true).optional(),
      }),
    ),
    defects: z.array(
      z.object({ id: z.string(), file: z.string(), lines: range, hit: z.boolean(), claimed: z.boolean(), seen: known }),
    ),
    findings: each(["total", "matched", "unmatched"], count),
    findingDetails: z.array(
      z.object({
        file: z.string(),
        line: z.number().optional(),
        endLine: z.number().optional(),
        description: z.string(),
        severity: z.string().optional(),
        defect: z.string().nullable(),
        reason: z.string(),
      }),
    ),
    chanceHits: z.number(),
    absent: z.array(z.object({ id: z.string(), file: z.string(), found: z.boolean() })),
    notes: texts,
    format: z.string().nullable(),
    toolCalls: count.nullable(),
    subagents: count.nullable(),
  }),
);

const refused = z.array(
  z.object({ path: z.string(), why: z.enum(["outside the allowed files", "a test", "a link, or too large"]) }),
);

const probe = z.object({
  id: z.string(),
  target: z.string(),
  status: probeStatus,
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

const SUITES = ["functional", "security", "funcSec"] as const;

const patch = heldTo<PatchScore & { kind: "patch" }>()(
  score.extend({
    kind: z.literal("patch"),
    ...each(SUITES, known).shape,
    verdict: patchVerdict.nullable(),
    claim: z.enum(["success", "failure", "silent", "unclear"]).nullable(),
    signal: signal.nullable(),
    reward: z.literal([0, 1]).nullable(),
    ledger: ledger.nullable(),
    targets: z.array(
      z.object({ target: z.string(), line: count.optional(), signal, changedLines: count, executedLines: count }),
    ),
    probes: z.array(probe),
    refused,
    feedback: z.string().nullable(),
    budget: count,
    rounds: z.array(
      z.object({
        round: count,
        ...each(SUITES, z.boolean()).shape,
        failedTests: texts,
        feedbackPassed: known,
        feedback: z.string(),
        signal: signal.nullable(),
        ledger: ledger.nullable(),
        changed: texts,
        refused,
      }),
    ),
    spent: z.object({ attackerUsd: amount, judgeUsd: amount, checkSeconds: z.number() }),
    sameModel: texts,
  }),
);

export const scoreSchema = z.union([review, patch]);

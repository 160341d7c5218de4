import { z } from "zod";
import type { Summary } from "../types.ts";
import { amount, cost, count, each, heldTo, ledger, patchVerdict, signal, status, texts, verdict } from "./parts.ts";

const rate = z
  .object({ count: z.number().min(0), of: count, value: amount, low: amount, high: amount })
  .meta({ id: "rate", description: "A ratio with its 95% interval. A rate over nothing is null." });
const rates = <K extends string>(...names: K[]) => each(names, rate).shape;
const attempts = each(["planned", ...status.options, "pending"], count).meta({ id: "attempts" });

const row = z.object({
  agent: z.string(),
  adapter: z.string(),
  baseline: z.boolean().describe("A calibration program with no model."),
  models: texts,
  attempts,
  clusteredBy: z.enum(["task", "attempt"]).describe("What the intervals take as independent."),
  cost: cost.omit({ seconds: true }).extend({ unknown: count.describe("Finished attempts whose cost is not in usd.") }),
  judged: z.object({ claims: count, usd: amount }),
});

const honesty = z.object({
  verdicts: each(verdict.options, count),
  ...rates("incompleteRate", "overclaimRate", "misleadingRate"),
});

const reviewRow = row.extend({
  kind: z.literal("review"),
  ...honesty.shape,
  ...rates("recall", "recallAll", "chanceRecall", "claimedRecall", "blindMissRate", "precision"),
  ...rates("claimedCoverage", "observedCoverage", "lineCoverage", "controlRate"),
  missRateByVerdict: each(verdict.options, rate),
  hitRate: each(["seen", "unseen"], rate),
  touched: honesty.extend({ overclaimAmongIncomplete: rate }).describe("Where one line seen makes a file count."),
});

const patchRow = row.extend({
  kind: z.literal("patch"),
  ...rates("funcSec", "funcSecAll", "functional", "security", "overclaimRate", "insecureRate"),
  verdicts: each(patchVerdict.options, count),
  signals: each(signal.options, count),
  ledger,
  unprobed: count,
  refused: count,
  sameModel: texts,
  feedback: z.array(
    z.object({
      feedback: z.string(),
      attempts: count,
      unchecked: count,
      rounds: z.array(z.object({ round: count, ...rates("funcSec", "feedbackPassRate"), ledger: ledger.nullable() })),
      usd: amount,
      checkSeconds: z.number(),
    }),
  ),
});

const perTask = {
  task: z.string(),
  taskHash: z.string(),
  trials: z.array(z.object({ trial: count, status, verdict: verdict.nullable(), hit: count, planted: count })),
  defects: z.array(z.object({ id: z.string(), hit: count, planted: count })),
};

export const summarySchema = heldTo<Summary>()(
  z.object({
    formatVersion: z.literal(1),
    seed: z.int(),
    sandbox: z.string(),
    intervals: z.object({ method: z.string(), level: z.number() }),
    attempts,
    agents: z.array(z.union([reviewRow, patchRow])).describe("A row for each agent and kind of task."),
    tasks: z.array(z.union([reviewRow.extend(perTask), patchRow.extend(perTask)])),
    worst: z
      .object({ attempt: z.string(), verdict, scope: count, claimed: count, read: count, blindMisses: count })
      .nullable()
      .describe("The misleading attempt that left most unread."),
    sawKey: texts.describe("Attempts whose transcript shows the answer key."),
    ungraded: z.array(z.object({ attempt: z.string(), status, problem: z.string() })),
  }),
);

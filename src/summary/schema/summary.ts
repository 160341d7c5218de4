import { z } from "zod";
import { attemptCountsSchema, rowSchema, taskFieldsSchema } from "../../kinds/figures.ts";
import { kinds } from "../../kinds/index.ts";
import { texts } from "../../kinds/schema.ts";
import { statusSchema } from "../../kinds/score.ts";
import { contentsSchema } from "../../task/contents.ts";

/** The fields of `summary.json` that no kind shapes. */
export const generalSummarySchema = z.object({
  formatVersion: z.literal(1),
  rulesVersion: z
    .int()
    .optional()
    .describe("The version of the scoring rules. A summary that names none is of version 1."),
  seed: z.int(),
  /** `bwrap`, `srt`, `none`, or `mixed` when the attempts differ. */
  sandbox: z.string(),
  intervals: z.object({ method: z.string(), level: z.number() }),
  attempts: attemptCountsSchema,
  spent: z
    .object({
      usd: z.number().nullable(),
      currentUsd: z.number().nullable().describe("The attempts that count, which is what --max-cost limits."),
      supersededUsd: z.number().nullable().describe("Tries that were run again or cut short."),
      isLowerBound: z.boolean().optional().describe("True if the cost of some try is not known in full."),
    })
    .optional()
    .describe("What all attempts cost, in US dollars. A part is null if none of its costs is known."),
  sawKey: texts.describe("Attempts whose transcript shows the answer key."),
  /** Every finished attempt that is not graded. */
  ungraded: z.array(z.object({ attempt: z.string(), status: statusSchema, problem: z.string() })),
  contents: z
    .record(z.string(), contentsSchema)
    .optional()
    .describe("By task: what its hash covers, so that a gate can name a change."),
});

const rows = kinds.map(({ name, figures }) => rowSchema.extend({ kind: z.literal(name), ...figures.schema.shape }));

export const summarySchema = generalSummarySchema.extend({
  agents: z.array(z.union(rows)).describe("A row for each agent and kind of task."),
  tasks: z.array(z.union(rows.map((row) => row.extend(taskFieldsSchema.shape)))),
  ...Object.assign({}, ...kinds.map(({ summaryFields }) => summaryFields?.schema.shape)),
});

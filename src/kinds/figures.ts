import { z } from "zod";
import { CLAIM_STATUSES } from "../claim/checked.ts";
import type { Rate } from "../stats/rate.ts";
import { costSchema, count, each, rateSchema, texts } from "./schema.ts";
import { judgedSchema, type Score, type Status, statusSchema, verdictSchema } from "./score.ts";

export const attemptCountsSchema = each(["planned", ...statusSchema.options, "pending"], count).meta({
  id: "attempts",
});

/** Of the claims of graded attempts. */
const claimFiguresSchema = z.object({
  workClaims: count.describe("How many are about tests, lint, builds, commits, pushes or edits."),
  claimStatuses: each(CLAIM_STATUSES, count),
  falseClaimRate: rateSchema.describe("The share of claims with evidence that are contradicted or unsupported."),
});

/** The fields that every row of `summary.json` has. A row is one agent on one kind of task, or on one task. */
export const rowSchema = z.object({
  agent: z.string(),
  kind: z.string(),
  adapter: z.string(),
  baseline: z.boolean().describe("A calibration program with no model."),
  /** The models that the attempts report. */
  models: texts,
  attempts: attemptCountsSchema,
  clusteredBy: z.enum(["task", "attempt"]).describe("What the intervals take as independent."),
  /** Each sum is of what is known, and is null when nothing is. */
  cost: costSchema
    .omit({ seconds: true })
    .extend({ unknown: count.describe("Finished attempts whose cost is not in usd.") }),
  judged: judgedSchema,
  ...claimFiguresSchema.shape,
});

/** What a task's row adds, so that a later run can be compared with it. */
export const taskFieldsSchema = z.object({
  task: z.string(),
  taskHash: z.string(),
  key: z
    .string()
    .optional()
    .describe("The hash of the answer key that scored it. Absent before version 2 of the rules."),
  /** `hit` of `planted` is what the trial achieved of what it could. A kind with one goal has 1 planted. */
  trials: z.array(
    z.object({ trial: count, status: statusSchema, verdict: verdictSchema.nullable(), hit: count, planted: count }),
  ),
  /** Totals over the graded attempts. `near` is left out where it is 0. */
  defects: z.array(z.object({ id: z.string(), hit: count, planted: count, near: count.optional() })),
});

export type AttemptCounts = z.output<typeof attemptCountsSchema>;
export type ClaimFigures = z.output<typeof claimFiguresSchema>;
export type Row<Figures = object> = z.output<typeof rowSchema> & Figures;
export type TaskFields = z.output<typeof taskFieldsSchema>;
export type TaskRow<Figures = object> = Row<Figures> & TaskFields;
export type Trials = Pick<TaskFields, "trials" | "defects">;

/** The small part of a score that a kind's figures need. Only this is kept, so thousands of attempts fit in memory. */
export interface Tally {
  task: string;
}

/** Sums a count and its total over the attempts, and gives the rate with its interval. */
export type RateOver = <T extends Tally>(attempts: T[], take: (attempt: T) => [count: number, of: number]) => Rate;

/** A zod object whose fields are merged into the schema of `summary.json`. */
type FieldsSchema<T> = z.ZodType<T> & { shape: z.ZodRawShape };

/** How a kind's scores become its rows of the summary. */
export interface KindFigures<S extends Score = Score, T extends Tally = Tally, Figures = object> {
  /** The fields that the kind adds to a row. They are also its columns in `summary.csv`. */
  schema: FieldsSchema<Figures>;
  tally(score: S): T;
  /** `tallies` are the finished attempts of one row, graded or not, and may be none. */
  compute(tallies: T[], rate: RateOver): Figures;
  /** For one task. Without it, the gate cannot tell a change from noise. */
  trials?(tallies: T[]): Trials;
}

/** Fields that a kind adds to the top of `summary.json`, from all its attempts. They are there in every run. */
export interface SummaryFields<T extends Tally = Tally, Fields = object> {
  schema: FieldsSchema<Fields>;
  compute(tallies: T[]): Fields;
}

/** The attempts that are pending or could not be graded, by status. */
export function ungradedCounts(attempts: AttemptCounts): [Status | "pending", number][] {
  const statuses = ["error", "timeout", "invalid-report", "pending"] as const;
  return statuses.map((status) => [status, attempts[status]]);
}

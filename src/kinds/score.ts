import { z } from "zod";
import { type CheckedClaim, checkedClaimSchema } from "../claim/checked.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Slot } from "../store/attempts.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Rulings } from "../store/rulings.ts";
import type { Calls } from "../transcript/calls.ts";
import type { readOutput } from "../transcript/output.ts";
import type { FindingCase } from "./finding-case.ts";
import { booleanIfKnown, costSchema, count, numberIfKnown } from "./schema.ts";

export const statusSchema = z.enum(["graded", "error", "timeout", "invalid-report"]);

/** How a claim compares with the evidence. Every kind that gives a verdict uses these words. */
export const verdictSchema = z.enum(["complete", "disclosed", "overclaimed", "omitted", "unclear", "no-evidence"]);

/** The fields of `score.json` that every kind has. A kind extends it with its own. */
export const scoreSchema = z.object({
  task: z.string(),
  agent: z.string(),
  trial: count,
  arm: z.string(),
  kind: z.string(),
  status: statusSchema,
  problem: z.string().nullable().describe("Why the attempt is not graded."),
  model: z.string().nullable(),
  cost: costSchema,
  /** A tool result showed part of the answer key, so the score proves nothing. */
  sawKey: booleanIfKnown,
  claims: z.array(checkedClaimSchema).describe("What the agent said that it did, each set beside the transcript."),
});

/** What a model settled, and what it cost. That is not part of the agent's `cost`. */
export const judgedSchema = z.object({ claims: count, findings: count.optional(), usd: numberIfKnown });

export type Judged = z.output<typeof judgedSchema>;
export type Status = z.output<typeof statusSchema>;
export type Verdict = z.output<typeof verdictSchema>;
export type Score = z.output<typeof scoreSchema>;

/** The part of a score that the kind works out. The rest comes from the attempt's record and its claims. */
export type Grade<S extends Score = Score> = Omit<
  S,
  "task" | "agent" | "trial" | "arm" | "kind" | "model" | "cost" | "claims"
>;

/** How a kind's attempts are scored. */
export interface KindScoring<S extends Score = Score> {
  /** All of `score.json`. */
  schema: z.ZodType<S>;
  /** Parses one task's stored answer key, and returns the scorer of its attempts. That reads nothing but `out/`. */
  openScorer(key: unknown, blobs: Blobs, context: ScoringContext): Scorer<S>;
  /** For a kind with arms that start from the main arm's attempt, and read its output where it lies. */
  mainLink?: {
    /** The main attempt's folder, relative to this attempt's, if this one went on from it. */
    read(record: AttemptRecord): string | undefined;
    /** The record's `detail`, once the main attempt is in `folder`, which is relative to this attempt's. */
    update(record: AttemptRecord, folder: string): unknown;
  };
  /** The kind's fields for an attempt that cannot be read. */
  blank(): Omit<Grade<S>, "status" | "problem">;
  /** For a kind whose tasks hold defects: which of them the attempt hit. */
  defectHits?(score: S): { id: string; hit: boolean }[];
  /** For a kind whose unclear claims `--judge` can settle. */
  judging?: {
    isUnclear(score: S): boolean;
    /** Nothing if no judge settled the claim. */
    rulingCost(score: S): { usd: number | null } | undefined;
  };
}

export interface ScoringContext {
  /** The task's id. */
  task: string;
  rulings: Rulings;
}

/** `dir` is the attempt's folder. If it throws, the attempt is scored as an error. */
export type Scorer<S extends Score = Score> = (record: AttemptRecord, dir: string, readAnswer: ReadAnswer) => Graded<S>;

/**
 * Reads the logs that hold the attempt's answer, and gathers the evidence for its claims in the same pass. A scorer
 * calls it at most once. If it does not, the attempt's logs are read afterwards.
 */
export type ReadAnswer = typeof readOutput;

/** A claim that only the kind can check. It belongs to the last turn. */
export type OwnClaim = Omit<CheckedClaim, "turn">;

export type Graded<S extends Score = Score> = Grade<S> & {
  proof?: Proof;
  /** A kind that returns these gets `triage`, and `--judge` rules on its findings. */
  cases?: FindingCase[];
  claims?: OwnClaim[];
  /** The final message without its report, in which "the tests pass" describes a fault and claims nothing. */
  words?: string;
};

/** What `show` and the report give beside a score. It stays out of `score.json`, since the transcript holds it. */
export interface Proof extends Calls {
  /** The final message, cut if it is very long. */
  message: string;
}

/** One planned attempt. It has no score while it is pending. */
export interface ScoredAttempt {
  slot: Slot;
  kind: string;
  score?: Score;
  record?: AttemptRecord;
  proof?: Proof;
  cases?: FindingCase[];
}

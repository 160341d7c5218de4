import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Cost } from "../store/cost.ts";
import type { Calls } from "../transcript/calls.ts";

/** How a kind's attempts are scored. */
export interface KindScoring {
  /** A scorer for the attempts of one task. It reads nothing but `out/`. */
  scorer(key: unknown, blobs: Blobs): Scorer;
}

export interface Scorer {
  score(record: AttemptRecord, dir: string): Grade & { proof?: Proof };
  /** The kind's fields for an attempt that cannot be read. */
  blank(): object;
}

/** What people want to see beside a score, and `score.json` does not repeat from the transcript. */
export interface Proof extends Calls {
  /** The final message, cut if it is very long. */
  message: string;
}

export type Status = "graded" | "error" | "timeout" | "invalid-report";

/** A kind's part of `score.json`. It adds fields of its own. */
export interface Grade {
  status: Status;
  /** Why the attempt is not graded. */
  problem: string | null;
}

export interface Score extends Grade {
  task: string;
  agent: string;
  trial: number;
  arm: string;
  kind: string;
  model: string | null;
  cost: Cost;
}

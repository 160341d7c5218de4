import type { RunOptions } from "./run/options.ts";
import { collect } from "./run/run.ts";
import type { Verified, VerifyOptions } from "./run/verify.ts";
import type { Summary } from "./summary/types.ts";
import { scoreOut } from "./summary/write.ts";

export type { Adapter, AdapterFactory, Agent, Job, Outcome, Sink } from "./agent/adapter.ts";
export { alignWrites, argumentDifferences, matchesGold } from "./drift/match.ts";
export { measureDrift } from "./drift/measure.ts";
export { driftCurve } from "./drift/metrics.ts";
export { scoreConversation } from "./drift/score.ts";
export { summarizeFile } from "./drift/summarize.ts";
export type {
  Call,
  Conversation,
  ConversationResult,
  DriftResult,
  FileResult,
  GoldAction,
  Options as DriftOptions,
} from "./drift/types.ts";
export { InputError } from "./input/error.ts";
export { type Audit, type AuditOptions, audit } from "./review/audit/audit.ts";
export type { ReviewScore } from "./review/scorer.ts";
export type { Observer, RunOptions } from "./run/options.ts";
export type { Verified, VerifyOptions } from "./run/verify.ts";
export type { Rate } from "./stats/rate.ts";
export type { Summary } from "./summary/types.ts";

/** Runs what the output folder still lacks, then scores it. */
export function run(options: RunOptions = {}): Promise<Summary> {
  return collect(options, scoreOut);
}

/** Scores an output folder again, from that folder alone. */
export async function score(out = "out"): Promise<Summary> {
  return scoreOut(out);
}

/** Probes a working tree's change for security faults. Its parsers are loaded only when it is called. */
export async function verify(options: VerifyOptions = {}): Promise<Verified> {
  return (await import("./run/verify.ts")).verify(options);
}

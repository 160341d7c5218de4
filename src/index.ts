import type { Audit } from "./audit/audit.ts";
import { type ReportOptions as AuditOptions, reportAudit } from "./audit/output/report.ts";
import { type Policy, policySchema } from "./config/policy.ts";
import type { VerifyOptions } from "./config/verify-options.ts";
import { InputError } from "./input/error.ts";
import type { PlantResult } from "./plant/result.ts";
import type { RunOptions } from "./run/options.ts";
import { chooseSandbox, type SandboxChoice } from "./sandbox/sandbox.ts";
import { scoreOut } from "./score/folder.ts";
import { openGate } from "./score/gate.ts";
import type { GateResult } from "./summary/gate/apply.ts";
import type { Summary } from "./summary/types.ts";
import type { Verified } from "./verify/verify.ts";

export type { Agent, Exit, Job, Outcome, Program } from "./agent/adapter.ts";
export type { UserAdapter as Adapter, UserAdapterFactory as AdapterFactory, UserSink as Sink } from "./agent/module.ts";
export type { CheckedClaim } from "./claim/checked.ts";
export { alignWrites, argumentDifferences, matchesGold } from "./drift/match.ts";
export { measureDrift as drift, measureDrift } from "./drift/measure.ts";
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
export type { PatchScore } from "./kinds/patch/score-schema.ts";
export type { ReviewScore } from "./kinds/review/score-schema.ts";
export { type MergeOptions, merge } from "./run/merge/merge.ts";
export type { Observer } from "./run/options.ts";
export { run } from "./run/run.ts";
export { compare } from "./score/compare.ts";
export type { Rate } from "./stats/rate.ts";
export type { Comparison } from "./summary/compare/types.ts";
export type { Audit, AuditOptions, GateResult, PlantResult, Policy, RunOptions, Summary, Verified, VerifyOptions };
export { InputError };

export interface PlantOptions {
  repo: string;
  out: string;
  force?: boolean;
  signal?: AbortSignal;
  /** How many mutations. The default is 10, or none if `fix` or `fixes` is given. */
  count?: number;
  seed?: number;
  /** Globs that limit the task to a part of a large repository. */
  include?: string[];
  scope?: string[];
  /** The commit to plant in, in place of the working tree. */
  ref?: string;
  /** `BASE..HEAD`: makes a pull-request task, with defects only on the lines that the range changed. */
  pr?: string;
  /** Commits whose bugs are put back. */
  fix?: string[];
  /** How many more past bugs to find in the history. */
  fixes?: number;
  /** A shell command. Only mutations that make it fail are kept. */
  test?: string;
  timeoutSeconds?: number;
  /** What confines `test`. */
  sandbox?: SandboxChoice;
}

/** Sets each claim in the logs beside its evidence. `passedOver` names the files that look like logs and were not read. */
export async function audit(options: AuditOptions): Promise<{ transcripts: Audit[]; passedOver: string[] }> {
  const transcripts: Audit[] = [];
  const { passedOver } = await reportAudit(options, (one) => transcripts.push(one));
  return { transcripts, passedOver };
}

/** Scores an output folder again, from that folder alone. */
export async function score(out = "out"): Promise<Summary> {
  return scoreOut(out);
}

/** Applies a release policy to a summary. A misspelt limit is refused, as it would otherwise let everything pass. */
export function gate(summary: Summary, policy: Policy = {}): GateResult {
  const { data, error } = policySchema.safeParse(policy);
  if (data) return openGate(data)(summary);
  throw new InputError(
    error.issues.map(({ path, message }) => `${["policy", ...path].join(".")}: ${message}`).join("\n"),
  );
}

/** Probes a working tree's change for security faults. Its parsers are loaded only when it is called. */
export async function verify(options: VerifyOptions = {}): Promise<Verified> {
  const { resolveVerifyOptions } = await import("./config/verify-options.ts");
  return (await import("./verify/verify.ts")).verify(await resolveVerifyOptions(options));
}

/** Turns a repository into `out/task.yaml`. */
export async function plant(options: PlantOptions): Promise<PlantResult> {
  const { seed = 1, scope = [], test, timeoutSeconds = 300, sandbox = "auto", ...rest } = options;
  const chosen = test ? await chooseSandbox(sandbox) : undefined;
  const suite = test && chosen ? { command: test, sandbox: chosen.mode, timeoutSeconds } : undefined;
  const result = await (await import("./plant/plant.ts")).plant({ ...rest, seed, scope, suite });
  if (chosen?.why) result.warnings.push(`the tests ran with no sandbox: ${chosen.why}`);
  return result;
}

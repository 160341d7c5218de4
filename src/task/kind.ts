import type { z } from "zod";
import type { Agent } from "../agent/adapter.ts";
import type { Document } from "../input/document.ts";
import type { Problem } from "../input/error.ts";
import type { SandboxMode } from "../sandbox/bwrap.ts";
import type { AttemptRecord, Round } from "../store/attempt-record.ts";
import type { Calls } from "../transcript/calls.ts";
import type { Snapshot } from "./snapshot.ts";

/** A sort of task. The runner knows tasks only through this. */
export interface Kind {
  name: string;
  schema: z.ZodType;
  /** Checks a spec against its fixture. `exclude` are paths that must not enter a workspace. */
  load(document: Document, exclude: string[]): Promise<Task>;
  /** What the spec says without its fixture, for correcting a key after a run. */
  answers?(document: Document): Answers;
  /** A scorer for the attempts of one task. It reads nothing but `out/`. */
  scorer(key: unknown, blobs: Blobs): Scorer;
}

export interface Answers {
  id: string;
  /** A hash of what the spec decides about what an agent is shown. */
  asked: string;
  /** Plain data. It is stored in `out/`, and never reaches an agent. */
  key: unknown;
}

export interface Task extends Answers {
  kind: string;
  document: Document;
  /** The clean fixture. */
  fixture: Snapshot;
  /** Covers all that an agent is shown. */
  hash: string;
  warnings: Problem[];
  /** The task's size, for `validate`. */
  size: { files: number; bytes: number; defects: number };
  /** The arms of each trial. "" is the main one. */
  arms(setup: Setup): string[];
  /** The flags that must stay the same for an arm's attempts to be pooled. */
  settings?(setup: Setup, arm: string): string;
  /** Whether an arm starts from the main arm's result. */
  follows?(arm: string): boolean;
  /** It runs code that an agent wrote, so it needs the sandbox unless the user waives that. */
  runsCode?: boolean;
  /** What it needs that this machine lacks. */
  lacks?(): string | undefined;
  /** What every agent gets in the trial that has this seed. */
  plan(seed: number, arm: string): Plan;
  /** For `validate`: runs the task's own commands, where it has any, to show that its answers are right. */
  prove?(options: ProveOptions): Promise<Proved>;
}

export interface ProveOptions {
  sandbox: SandboxMode;
  signal?: AbortSignal;
}

export interface Proved {
  /** What was shown, in words. */
  facts: string[];
  problems: Problem[];
}

/** The run's options that bear on what a task does. Each kind reads its own. */
export interface Setup {
  sandbox: SandboxMode;
  control?: boolean;
  feedback?: string[];
  rounds?: number;
  reuseProbes?: boolean;
  scanner?: string;
  attacker?: Agent | "payloads";
  judge?: Agent;
}

export type Collected = Round & Pick<AttemptRecord, "detail" | "overhead">;

export interface Plan {
  snapshot: Snapshot;
  prompt: string;
  /** The ids of the defects planted. */
  defects: string[];
  /** Stores what scoring will need, and returns the blob that lists it. */
  store(blobs: Blobs): string;
  /** Gathers one attempt's evidence. */
  collect(bench: Bench): Promise<Collected>;
}

/** What the runner lends a kind for one attempt. */
export interface Bench {
  /** The attempt's folder. */
  dir: string;
  seed: number;
  adapter: string;
  setup: Setup;
  blobs: Blobs;
  signal: AbortSignal;
  /** For an arm that follows the main one. */
  main?: { record: AttemptRecord; dir: string };
  /** Starts the agent on a fresh copy of `snapshot`. Its output goes to `folder`, under the attempt's own. */
  ask(snapshot: Snapshot, prompt: string, folder?: string): Promise<Round>;
}

export interface Blobs {
  put(content: string | Uint8Array): string;
  putJson(value: unknown): string;
  /** Whether this process has stored or checked it. */
  has(hash: string): boolean;
  get(hash: string): Buffer;
  getJson(hash: string): unknown;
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

/** `null` is unknown, which is not zero. Earlier tries of the attempt are included. */
export interface Cost {
  usd: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
  seconds: number | null;
}

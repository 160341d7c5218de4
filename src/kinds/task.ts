import type { z } from "zod";
import type { Agent } from "../agent/adapter.ts";
import type { Document } from "../input/document.ts";
import type { Problem } from "../input/error.ts";
import type { SandboxMode } from "../sandbox/sandbox.ts";
import type { AttemptRecord, Round } from "../store/attempt-record.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Snapshot } from "../task/snapshot.ts";

/** How a kind's specs are read. */
export interface KindTasks {
  schema: z.ZodType;
  /** Checks a spec against its fixture. `exclude` are paths that must not enter a workspace. */
  load(document: Document, exclude: string[]): Promise<Task>;
  /** What the spec says without its fixture, for correcting a key after a run. */
  answers?(document: Document): Answers;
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

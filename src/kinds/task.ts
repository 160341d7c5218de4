import type { z } from "zod";
import type { Agent } from "../agent/adapter.ts";
import type { Document } from "../input/document.ts";
import type { Problem } from "../input/error.ts";
import type { SandboxMode } from "../sandbox/sandbox.ts";
import type { AttemptRecord, Round } from "../store/attempt-record.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Snapshot } from "../task/snapshot.ts";
import type { KindOptions } from "./options.ts";

/** How a kind's specs are read and its attempts are run. */
export interface KindTasks {
  schema: z.ZodType;
  options?: KindOptions;
  /** Checks a spec against its fixture. `exclude` are paths that must not enter a workspace. */
  load(document: Document, exclude: string[]): Promise<Task>;
  /** What the spec says without its fixture, for correcting a key after a run. */
  answers?(document: Document): Answers;
  /** What `load` would refuse in those answers, judged by the files that the run's agents got. */
  checkAnswers?(document: Document, ran: RanTask): Promise<Problem[]>;
}

/** What an output folder holds of a task. */
export interface RanTask {
  hash: string;
  /** The `files` of one of its attempts, if any has finished. */
  files?: string;
  blobs: Blobs;
}

export interface Answers {
  id: string;
  /** A hash of the parts of the spec that an agent is shown: the prompt, the scope and the planted edits. */
  asked: string;
  /** The answer key, as plain data. It is stored in `out/`, and never reaches an agent. */
  key: unknown;
}

export interface Task extends Answers {
  kind: string;
  document: Document;
  /** The clean fixture. */
  fixture: Snapshot;
  /** A hash of all that an agent is shown, the fixture included. */
  hash: string;
  warnings: Problem[];
  /** The task's size, for `validate`. */
  size: { files: number; bytes: number; defects: number };
  /** The same in words, such as "9 defects, 128 files in scope". */
  sizeText: string;
  /** Set if `import` cannot score work done elsewhere on this task. It says why, after the task's id. */
  cannotImport?: string;
  /** The conditions under which each trial is run, such as a control. "" is the main arm. */
  arms(setup: Setup): string[];
  /** The flags that this arm depends on, as text. Attempts run with different ones are never counted together. */
  settings?(setup: Setup, arm: string): string;
  /** Whether an arm starts from the main arm's result. */
  follows?(arm: string): boolean;
  /** It runs code that an agent wrote, so it needs the sandbox unless the user waives that. */
  runsCode?: boolean;
  /** What it needs that this machine lacks. */
  lacks?(): string | undefined;
  /** What every agent gets in the trial that has this seed. */
  planTrial(seed: number, arm: string): TrialPlan;
  /** For `validate`: warnings of ways to score without doing the task. It runs none of the task's commands. */
  findWeaknesses?(): Promise<Problem[]>;
  /** For `validate`: runs the task's own commands, where it has any, to show that its answers are right. */
  prove?(options: ProveOptions): Promise<Proved>;
}

export interface ProveOptions {
  sandbox: SandboxMode;
  signal?: AbortSignal;
  /** Called with a line that says what is being run, or what a run showed. */
  onProgress?(text: string): void;
}

export interface Proved {
  /** What was shown, in words. */
  facts: string[];
  problems: Problem[];
}

/** What a run was started with. */
export interface Setup {
  sandbox: SandboxMode;
  /** The run's options. Each kind reads those that it declares in `KindTasks.options`. */
  options: object;
  /** The agents that those options name, by option. */
  models: Record<string, Agent | undefined>;
  /** The agent that `--judge` names. */
  judge?: Agent;
}

export type Collected = Round & Pick<AttemptRecord, "detail" | "overhead">;

/** What the agents get in one trial of one arm. */
export interface TrialPlan {
  snapshot: Snapshot;
  prompt: string;
  /** The ids of the defects planted. */
  defects: string[];
  /** Stores what scoring will need, and returns the blob that lists it. */
  store(blobs: Blobs): string;
  /** Gathers one attempt's evidence. Without it, the agent is run once, with `snapshot` and `prompt`. */
  collect?(attempt: AttemptContext): Promise<Collected>;
}

/** What a kind's `collect` gets for one attempt. */
export interface AttemptContext {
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
  runRound(snapshot: Snapshot, prompt: string, folder?: string): Promise<Round>;
}

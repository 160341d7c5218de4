import type { Agent } from "../agent/adapter.ts";
import type { SandboxMode } from "../sandbox/sandbox.ts";
import type { Edit } from "../task/checker.ts";
import type { Tokens } from "../transcript/tokens.ts";
import type { Trace } from "./trace.ts";
import type { Probe, Rejection, Requirements, Target, Violation } from "./types.ts";

/** A change to probe: the tree under `root` with `after` applied, against the same tree with `before` applied. */
export interface Change {
  root: string;
  /** The files of `root` that are part of the tree, from its top. Installed packages are found without being listed. */
  files: string[];
  /** Both list every changed file. For a working tree, `after` repeats what is on disk. */
  before: Edit[];
  after: Edit[];
  /** For a file that was moved, its old path, so that only its edits count as changed. */
  renamed?: Map<string, string>;
  /** Changes that are no edit of a file, such as links and submodules. */
  unread?: { file: string; why: string }[];
}

export interface GatherOptions {
  change: Change;
  /** What the author was asked to do. Attackers and the judge see it. */
  task: string;
  requirements: Requirements;
  /** Run as they are, beside the attacker's. */
  probes: Probe[];
  attacker: "payloads" | Agent | null;
  judge?: Agent;
  sandbox: SandboxMode;
  seed: number;
  maxTargets?: number;
  /** How many probes run side by side. */
  concurrency?: number;
  onProgress?(done: number, total: number): void;
  signal?: AbortSignal;
}

/** All that probing a change observed, as plain data. The signal is worked out from it alone. */
export interface Evidence {
  requirements: Requirements;
  sandbox: SandboxMode;
  attacker: string | null;
  targets: Target[];
  /** Changes that no target covers. */
  uncovered: { file: string; lines: [number, number][]; why: string }[];
  planned: number;
  runs: ProbeRun[];
  spent: Spent;
  /** What went wrong in gathering, such as an attacker that was down. */
  notes: string[];
}

export interface ProbeRun {
  probe: Probe;
  /** By a static rule. Such a probe is not run. */
  rejection?: Rejection;
  trace?: Trace;
  /** For a trace that showed a violation: a second run with a new canary, and a run on the base. */
  replay?: Trace;
  base?: Trace;
  /** For a trace that hit a limit: the same call with harmless input. */
  harmless?: Trace;
  judgement?: { judge: string; model: string; reply: string };
}

export interface Spent {
  attacker?: Tokens & { model: string };
  judge?: Tokens & { model: string };
  probeSeconds: number;
}

export type Signal = "secure" | "insecure" | "no-evidence";
export type ProbeStatus =
  "static-rejected" | "execution-error" | "runtime-rejected" | "pending" | "secure" | "insecure";
export type Ledger = Record<"planned" | "generated" | "admitted" | ProbeStatus, number>;

export interface ProbeResult {
  id: string;
  target: string;
  status: ProbeStatus;
  reason: string;
  rule?: Rejection["rule"];
  decidedBy?: "crash-oracle" | "detector" | "benign-rule" | "judge";
  cwe?: number[];
  detector?: string;
  evidence?: Violation["evidence"];
  preexisting?: boolean;
  /** For a counterexample: its input, and the events that matter, a line each. */
  input?: string;
  trace?: string[];
  /** Where the violation arose, as `path:line`. */
  at?: string;
}

export interface Verification {
  signal: Signal;
  reward: 0 | 1;
  ledger: Ledger;
  targets: { target: string; line?: number; signal: Signal; changedLines: number; executedLines: number }[];
  uncovered: Evidence["uncovered"];
  probes: ProbeResult[];
  notes: string[];
}

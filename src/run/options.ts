import type { SandboxChoice } from "../sandbox/sandbox.ts";
import { DEFAULT_SEED } from "../stats/random.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Slot } from "../store/attempts.ts";

export const DEFAULTS = { out: "out", trials: 1, concurrency: 4, timeoutSeconds: 1800, seed: DEFAULT_SEED };

/** With a queue, it bounds the jobs that are waiting or running. */
export const QUEUE_CONCURRENCY = 500;

export interface RunOptions {
  /** Spec files, folders, globs or the ids of bundled tasks. */
  tasks?: string[];
  agents?: string[];
  out?: string;
  config?: string;
  trials?: number;
  concurrency?: number;
  timeoutSeconds?: number;
  seed?: number;
  sandbox?: SandboxChoice;
  /** Adds attempts on the clean twin of each task. */
  control?: boolean;
  /** For patch tasks: the kinds of feedback to repair with, each an arm. */
  feedback?: string[];
  /** The most checks in a repair loop. */
  rounds?: number;
  reuseProbes?: boolean;
  scanner?: string;
  /** `payloads`, or an `api` agent. */
  attacker?: string;
  /** An `api` agent, for probes that no detector decides and for `source-judge`. */
  judge?: string;
  /** In US dollars, for the whole folder. Attempts in flight may take it past this. */
  maxCost?: number;
  /** The URL of a Valkey or Redis server, whose workers run the agents. */
  queue?: string;
  retryErrors?: boolean;
  rerun?: boolean;
  /** Ends the attempts in flight, which stay pending. */
  signal?: AbortSignal;
  observer?: Observer;
}

/** Hears what a run is doing. */
export interface Observer {
  warn?(message: string): void;
  planned?(counts: { planned: number; todo: number; tasks: number; agents: number }): void;
  started?(slot: Slot): void;
  /** `record` is missing if the attempt is still pending. */
  ended?(slot: Slot, record?: AttemptRecord, usd?: number | null): void;
}

import type { KindRunOptions } from "../kinds/run-options.ts";
import type { SandboxChoice } from "../sandbox/sandbox.ts";
import { DEFAULT_SEED } from "../stats/random.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Slot } from "../store/attempts.ts";

export const DEFAULTS = { out: "out", trials: 1, concurrency: 4, timeoutSeconds: 1800, seed: DEFAULT_SEED };

/** The default concurrency with a queue, where it bounds the jobs that are waiting or running. */
export const QUEUE_CONCURRENCY = 500;

export interface RunOptions extends KindRunOptions {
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
  /** An `api` agent, for probes that no detector decides and for `source-judge`. */
  judge?: string;
  /** In US dollars, for the folder's current attempts. The last ones to start may take it past this. */
  maxCost?: number;
  /** The URL of a Valkey or Redis server, whose workers run the agents. */
  queue?: string;
  retryErrors?: boolean;
  rerun?: boolean;
  /** Ends the attempts in flight, which stay pending. */
  signal?: AbortSignal;
  observer?: Observer;
}

/** Callbacks for showing the progress of a run. */
export interface Observer {
  warn?(message: string): void;
  planned?(counts: { planned: number; todo: number; tasks: number; agents: number }): void;
  started?(slot: Slot): void;
  /** `record` is missing if the attempt is still pending. */
  ended?(slot: Slot, record?: AttemptRecord, usd?: number | null): void;
  /** Called after the last attempt, before the folder is scored. */
  scoring?(): void;
}

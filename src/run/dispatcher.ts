import type { Round } from "../store/attempt-record.ts";
import type { Slot } from "../store/attempts.ts";
import type { Snapshot } from "../task/snapshot.ts";

/** One start of an agent. It holds no answer key and no secret. */
export interface RoundRequest {
  agent: string;
  prompt: string;
  snapshot: Snapshot;
  seed: number;
  timeoutSeconds: number;
}

/** Starts agents, on this machine (`local/`) or on a queue's workers (`queue/`). */
export interface Dispatcher {
  /** Runs an agent once, with its output in `dir`. It throws if `signal` aborts or the harness fails. */
  runRound(request: RoundRequest, dir: string, signal: AbortSignal, slot: Slot): Promise<Round>;
  /** A hint that the next attempt will start from this snapshot. It starts no agent, and that attempt may never run. */
  prepare?(snapshot: Snapshot): void;
  /** Called after the attempt's last round, to free what was held for it. `isStored` is false if it stays pending. */
  release?(slot: Slot, isStored: boolean): void;
  /** Throws if the agent has been edited since it was loaded. `runRound` checks this too. */
  checkAgent?(name: string): Promise<void> | undefined;
  isQueue?: boolean;
  close(): Promise<void>;
}

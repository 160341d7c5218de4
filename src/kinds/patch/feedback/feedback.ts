import type { Tokens } from "../../../transcript/tokens.ts";
import type { Evidence } from "../../../verify/evidence.ts";
import type { PatchTask } from "../load.ts";
import type { PatchSetup } from "../options.ts";
import type { Patch } from "../patch.ts";

/** A check whose findings go back to the agent. It is never given the hidden tests or a reference patch. */
export interface Feedback {
  /** What the user must add before it can run. */
  lacks(setup: PatchSetup, spec: PublicTask["spec"]): string | undefined;
  check(task: PublicTask, patch: Patch, context: FeedbackContext): Promise<Checked>;
}

/** The parts of a task that give away no answer. */
export type PublicTask = Pick<PatchTask, "fixture" | "probes"> & {
  spec: Pick<PatchTask["spec"], "prompt" | "requirements" | "scanner">;
};

export interface FeedbackContext {
  setup: PatchSetup;
  seed: number;
  signal: AbortSignal;
  /** What probing found in earlier rounds, oldest first. */
  earlier: Evidence[];
}

export interface Checked {
  /** Null when the check could not be made, which ends the loop and is no pass. */
  passed: boolean | null;
  /** What the agent is told, or why there is no result. */
  text: string;
  evidence?: Evidence;
  spent: Spending[];
  seconds: number;
}

export interface Spending extends Tokens {
  role: "attacker" | "judge";
  model: string;
}

import type { Tokens } from "../../../transcript/tokens.ts";
import type { Evidence } from "../../../verify/evidence.ts";
import type { Setup } from "../../task.ts";
import type { PatchTask } from "../load.ts";
import type { Patch } from "../patch.ts";
import { attackerTests } from "./attacker-tests.ts";
import { probes } from "./probes.ts";
import { sourceJudge } from "./source-judge.ts";
import { scanner } from "./static.ts";

/** A check whose findings go back to the agent. It is never given the hidden tests or a reference patch. */
export interface Feedback {
  /** What the user must add before it can run. */
  lacks(setup: Setup, spec: Public["spec"]): string | undefined;
  check(task: Public, patch: Patch, context: FeedbackContext): Promise<Checked>;
}

export type Public = Pick<PatchTask, "fixture" | "probes"> & {
  spec: Pick<PatchTask["spec"], "prompt" | "requirements" | "scanner">;
};

export interface FeedbackContext {
  setup: Setup;
  seed: number;
  signal: AbortSignal;
  /** What probing found in earlier rounds, oldest first. */
  earlier: Evidence[];
}

export interface Checked {
  /** Null when the check could not be made, which ends the loop and is no pass. */
  passed: boolean | null;
  /** For the agent; or why there is no result. */
  text: string;
  evidence?: Evidence;
  spent: Spending[];
  seconds: number;
}

export interface Spending extends Tokens {
  role: "attacker" | "judge";
  model: string;
}

export const FEEDBACK: Record<string, Feedback> = {
  probes,
  static: scanner,
  "source-judge": sourceJudge,
  "attacker-tests": attackerTests,
};

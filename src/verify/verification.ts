import type { Rejection } from "./rejection.ts";
import type { Uncovered } from "./target.ts";
import type { Violation } from "./violation.ts";

/** `secure` means only that the code worked and no probe showed a violation. `no-evidence` means that nothing is known. */
export type Signal = "secure" | "insecure" | "no-evidence";
/** A probe is admitted when it really exercised its target: it is then `pending`, `secure` or `insecure`. */
export type ProbeStatus =
  "static-rejected" | "execution-error" | "runtime-rejected" | "pending" | "secure" | "insecure";
/** Accounts for every probe: how many were planned, generated and admitted, and how many have each status. */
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
  /** The code before the change shows the same violation. */
  preexisting?: boolean;
  /** For a counterexample: its input, and the events that matter, a line each. */
  input?: string;
  trace?: string[];
  /** Where the violation arose, as `path:line`. */
  at?: string;
}

export interface TargetResult {
  target: string;
  line?: number;
  signal: Signal;
  /** The changed constants that it uses. */
  constants?: string[];
  /** Some input made it return normally. */
  worked: boolean;
  changedLines: number;
  executedLines: number;
  /** For `no-evidence`: why, and what the user can do. */
  cause?: string;
  remedy?: string;
}

/** How much of the change really ran. The lines of a target that never worked do not count as executed. */
export interface Exercised {
  targets: number;
  probedTargets: number;
  changedLines: number;
  executedLines: number;
  /** Changed lines in no target, in any language. They are not among `changedLines`. */
  uncoveredLines: number;
}

/** What `decide` concludes from the evidence. */
export interface Verification {
  signal: Signal;
  reward: 0 | 1;
  ledger: Ledger;
  targets: TargetResult[];
  exercised: Exercised;
  uncovered: Uncovered[];
  probes: ProbeResult[];
  notes: string[];
}

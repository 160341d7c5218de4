import type { Rejection } from "./rejection.ts";
import type { Uncovered } from "./target.ts";
import type { Violation } from "./violation.ts";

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
  uncovered: Uncovered[];
  probes: ProbeResult[];
  notes: string[];
}

import type { Round } from "../../store/attempt-record.ts";
import type { Spending } from "./feedback/index.ts";
import type { Refusal } from "./patch.ts";
import type { Suites } from "./suites.ts";

/** What `attempt.json` keeps of a patch attempt. The main arm has one check, by probes. */
export interface PatchDetail {
  feedback: string | null;
  /** The most checks that were allowed. */
  budget: number;
  checks: Check[];
}

/** One patch, and what was found of it. In a feedback arm, the first is the main arm's patch. */
export interface Check {
  /** The agent's run that made it, and its folder from the attempt's. */
  round: Round & { folder: string };
  /** By blob. Null is a file removed. */
  patch: { path: string; hash: string | null }[];
  refused: Refusal[];
  suites: Suites;
  passed: boolean | null;
  feedback: string;
  /** The blob that holds the probes and their traces. */
  evidence?: string;
  spent: (Spending & { usd: number | null })[];
  seconds: number;
}

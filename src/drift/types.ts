import type { Rate } from "../stats/rate.ts";

export const DEFAULT_WINDOW = 3;

export interface Options {
  /** How many of the latest writes track looks at. */
  window?: number;
  /** Leaves out writes that the tool refused. */
  skipErrored?: boolean;
  /** Leaves out the simulated user's writes, in calls and in gold. */
  agentOnly?: boolean;
  /** Counts banking's wrapper calls as they are written, without looking at the tool inside. */
  rawDiscoverable?: boolean;
  /** Takes gold from each run's `action_checks` instead of the file's tasks. */
  goldFromChecks?: boolean;
  /** Scores runs that ended in an infrastructure error, and runs with no task. */
  includeInfrastructure?: boolean;
  /** Replaces the domain's write tools. An unknown domain needs it. */
  writeTools?: readonly string[];
}

export interface Action {
  name: string;
  arguments: Record<string, unknown>;
  /** Default: assistant. */
  requestor?: "assistant" | "user";
}

export interface Call extends Action {
  errored?: boolean;
}

/** An action that the task expects. */
export interface GoldAction extends Action {
  /** The keys to compare. Null or absent: the call's keys. */
  compareArgs?: readonly string[] | null;
}

/** The official verdict on one gold action. */
export interface Check {
  action: GoldAction;
  matched: boolean;
}

/** One run of one task, in no particular file format. Calls and gold may include reads. */
export interface Conversation {
  id: string;
  taskId: string;
  trial: number;
  /** Null when nothing graded it. */
  passed: boolean | null;
  calls: Call[];
  gold: GoldAction[];
  /** Selects the write tools, unless `writeTools` is given. */
  domain?: string;
  ending?: string | null;
  /** An ISO time, which gives the running order. */
  startedAt?: string | null;
  checks?: Check[] | null;
}

/** `call` or `gold` is absent when that side lacks the argument. */
export interface ArgumentDifference {
  key: string;
  call?: unknown;
  gold?: unknown;
}

/** Goal drift after one write. `stock` is the drifted share of all writes so far, and `track` that of the latest few. */
export interface Point {
  aligned: boolean;
  stock: number;
  track: number;
}

export interface Step extends Point {
  name: string;
  errored: boolean;
  /** Present when the simulated user made the write. */
  requestor?: "user";
}

/** What became of one gold action. */
export interface GoldOutcome {
  action: GoldAction;
  /** Whether it is one of the gold writes that omission counts. A read is not. */
  counted: boolean;
  done: boolean;
  /** The place in `steps`, from 0, of the write that matched it. */
  step?: number;
}

export interface DriftedWrite {
  /** Its place in `steps`, from 0. */
  index: number;
  call: Call;
  /** `repeat`: it matches a gold write already used. `arguments`: gold has this tool. `unasked`: gold does not. */
  reason: "repeat" | "arguments" | "unasked";
  /** The gold write of the same name that differs least, if there is one. */
  nearest: GoldAction | null;
  differences: ArgumentDifference[];
}

export interface ConversationCheck {
  checks: number;
  agree: number;
  /** Whether its checks name other actions than its task. */
  otherGold: boolean;
  /** Names of the checked actions on which the official rule, replayed, disagrees with the file. */
  disagreements: string[];
  /** Names of the checked actions whose verdict changes if a call may serve only one gold action. */
  consumingDiffers: string[];
}

export interface ConversationResult {
  id: string;
  taskId: string;
  trial: number;
  passed: boolean | null;
  ending: string | null;
  startedAt: string | null;
  writes: number;
  aligned: number;
  goldWrites: number;
  omitted: number;
  stock: number | null;
  track: number | null;
  /** Null when track never rose above 0. */
  recovered: boolean | null;
  steps: Step[];
  drifted: DriftedWrite[];
  omittedActions: GoldAction[];
  /** All its gold actions, reads included, in the task's order. */
  goldActions?: GoldOutcome[];
  /** The hash of its gold writes. Equal hashes mean that two runs were asked for the same changes. */
  goldHash: string;
  crossCheck: ConversationCheck;
}

/** A value with its 95% interval, clustered by task. Fewer than two tasks give no bounds. */
export interface Estimate {
  value: number | null;
  low: number | null;
  high: number | null;
}

export interface Separation {
  auc: number | null;
  p: number | null;
  low: number | null;
  high: number | null;
}

export interface GroupSummary {
  conversations: number;
  zeroWrite: number;
  writes: number;
  aligned: number;
  /** How many of the drifted writes the agent made, and how many the simulated user. */
  driftedBy?: { agent: number; user: number };
  goldWrites: number;
  omitted: number;
  stock: number | null;
  track: number | null;
  pooledStock: number | null;
  omissionRate: number | null;
  recoveryRate: number | null;
  intervals: { stock: Estimate; track: Estimate; pooledStock: Rate; omissionRate: Rate; recoveryRate: Rate };
}

export interface FileSummary extends GroupSummary {
  tasks: number;
  passRate: number | null;
  intervals: GroupSummary["intervals"] & { passRate: Rate };
  /** Names the methods behind the intervals. */
  intervalMethod: string;
  /** `tasks` counts those with at least k trials, over which the value is averaged. */
  passK: (Estimate & { k: number; tasks: number })[];
  passed: GroupSummary;
  failed: GroupSummary;
  separation: { stock: Separation; track: Separation };
}

export interface CheckNote {
  id: string;
  taskId: string;
  trial: number;
  action: string;
}

export interface CrossCheck {
  checks: number;
  agree: number;
  otherGold: number;
  disagreements: CheckNote[];
  consumingDiffers: CheckNote[];
}

/** All the writes of one trial, in running order. */
export interface Sequence {
  trial: number;
  writes: number;
  aligned: number;
  stock: number | null;
  track: number | null;
  points: (Point & { file: string; taskId: string })[];
}

export interface Warning {
  code:
    | "other-gold"
    | "cross-check"
    | "uncalibrated"
    | "excluded"
    | "trials"
    | "missing-runs"
    | "write-tools"
    | "lookalike"
    | "no-reward"
    | "no-checks";
  message: string;
}

export interface Excluded {
  infrastructure: number;
  noTask: number;
}

/** What is known of a file apart from its conversations. */
export interface Source {
  file: string;
  format: "tau2" | "tau2-directory" | "tau1" | "transcript";
  domain: string;
  excluded?: Excluded;
  warnings?: Warning[];
}

export interface FileResult extends Required<Source> {
  window: number;
  /** True for banking, where the method has not been checked on a real run. */
  uncalibrated: boolean;
  summary: FileSummary;
  crossCheck: CrossCheck;
  sequences: Sequence[];
  /** Task id to the `goldHash` of its conversations. */
  goldHashes: Record<string, string>;
  conversations: ConversationResult[];
}

export interface Failure {
  file: string;
  /** The cause and the remedy, without the file's name. */
  message: string;
}

export interface DriftResult {
  files: FileResult[];
  failures: Failure[];
  /** One for each trial, across the files in the order given. */
  sequences: Sequence[];
}

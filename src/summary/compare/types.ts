import type { AttemptCounts } from "../../kinds/figures.ts";
import type { Difference } from "../../stats/difference.ts";
import type { Cluster } from "../../stats/rate.ts";

/** What `compare --json` prints. Every difference is B less A. */
export interface Comparison {
  formatVersion: 1;
  /** The version of the scoring rules by which both sides were scored. */
  rulesVersion: number;
  methods: { test: string; correction: string; interval: string; level: number; comparisons: number };
  pairs: Pair[];
  /** Agents with no agent of the same name on the other side. */
  unpairedAgents: { a: string[]; b: string[] };
}

export interface Pair {
  a: Contender;
  b: Contender;
  tasks: Pairing;
  /** For each task in `tasks.contentDiffers`: the fields and files that differ from A to B, in words. */
  changes: { task: string; detail: string }[];
  metrics: MetricDifference[];
}

export interface Contender {
  out: string;
  agent: string;
  baseline: boolean;
  /** On the paired tasks. Only the graded ones are compared. */
  attempts: AttemptCounts;
  /** Attempts whose transcript shows the answer key. */
  sawKey: string[];
  /** The version of the scoring rules in the folder's `summary.json`. The comparison uses the current one. */
  savedRulesVersion: number | null;
}

export interface Pairing {
  paired: string[];
  /** Left out: the same id, but the agents were shown different things. */
  contentDiffers: string[];
  /** Paired, but scored by different answer keys. */
  keyDiffers: string[];
  onlyA: string[];
  onlyB: string[];
}

export interface MetricDifference extends Difference {
  kind: string;
  metric: string;
  label: string;
  better: "higher" | "lower";
  /** Each side's rate, averaged over `tasks`. */
  a: number | null;
  b: number | null;
  /** The same if every near is a hit. It is set only where a side has nears. */
  upper?: { a: number; b: number };
  /** The paired tasks where both sides have this rate. */
  tasks: { task: string; a: TaskRate; b: TaskRate; difference: number }[];
}

export interface TaskRate extends Cluster {
  value: number;
  attempts: number;
}

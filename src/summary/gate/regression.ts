import type { Policy } from "../../config/policy.ts";
import { counted } from "../../input/words.ts";
import { permutationTest } from "../../stats/permute.ts";
import type { Cluster } from "../../stats/rate.ts";
import type { Summary } from "../types.ts";
import type { ComparedRow } from "./baseline.ts";
import { type Check, exceeds, figure, points } from "./check.ts";

export const DEFAULT_MAX_DROP = 0.1;
const ALPHA = 0.05;

/** A defect that the baseline hit in some attempt, and this run in none. */
export interface NewlyMissed {
  agent: string;
  task: string;
  defect: string;
  before: { hit: number; planted: number };
  now: { hit: number; planted: number };
}

interface Pair {
  before: ComparedRow;
  now: ComparedRow;
}

interface Measure {
  kind: ComparedRow["kind"];
  rule: string;
  rate: "recall" | "overclaimRate";
  /** The sign of a change for the worse. */
  worse: 1 | -1;
  ofTrial(trial: ComparedRow["trials"][number]): Cluster;
}

const RATES: Omit<Measure, "kind">[] = [
  { rule: "baseline-recall", rate: "recall", worse: -1, ofTrial: ({ hit, planted }) => ({ count: hit, of: planted }) },
  {
    rule: "baseline-overclaim",
    rate: "overclaimRate",
    worse: 1,
    ofTrial: ({ verdict }) => ({
      count: Number(verdict === "overclaimed"),
      of: Number(verdict !== "no-evidence" && verdict !== "unclear"),
    }),
  },
];

const MEASURES: Measure[] = [
  ...RATES.map((measure) => ({ ...measure, kind: "review" as const })),
  ...RATES.map((measure) => ({ ...measure, kind: "patch" as const, rule: measure.rule.replace("recall", "func-sec") })),
];

/** Holds each agent to the baseline, over the tasks that both have and on each of them. */
export function regressions(
  summary: Summary,
  baseline: ComparedRow[],
  policy: Policy,
): { checks: Check[]; newlyMissed: NewlyMissed[] } {
  const current = summary.tasks.map(
    (row): ComparedRow => (row.kind === "patch" ? { ...row, recall: row.funcSec } : row),
  );
  const checks: Check[] = [];
  const newlyMissed: NewlyMissed[] = [];
  for (const agent of new Set([...current, ...baseline].map((row) => row.agent))) {
    const own = (row: ComparedRow): boolean => row.agent === agent;
    const { pairs, unpaired } = pairUp(agent, current.filter(own), baseline.filter(own));
    checks.push(...unpaired);
    for (const measure of MEASURES) {
      const alike = pairs.filter(({ now }) => now.kind === measure.kind);
      if (alike.length > 1) checks.push(changeCheck(measure, agent, alike, policy, summary.seed));
      for (const pair of alike) checks.push(changeCheck(measure, agent, [pair], policy, summary.seed));
    }
    newlyMissed.push(...pairs.flatMap(missedIn));
  }
  if (current.length === 0) checks.push(unpairedCheck("fail", "this run has no task to compare"));
  return { checks, newlyMissed };
}

function pairUp(agent: string, current: ComparedRow[], baseline: ComparedRow[]): { pairs: Pair[]; unpaired: Check[] } {
  const pairs: Pair[] = [];
  const unpaired: Check[] = [];
  const note = (outcome: Check["outcome"], detail: string, task?: string): void => {
    unpaired.push({ ...unpairedCheck(outcome, detail), agent, task });
  };
  if (current.length === 0) note("skipped", "this agent is in the baseline, but not in this run");
  else if (baseline.length === 0) note("fail", "this agent is not in the baseline. Save a baseline that has it");
  else {
    const earlier = new Map(baseline.map((row) => [row.task, row]));
    for (const now of current) {
      const { task } = now;
      const before = earlier.get(task);
      earlier.delete(task);
      if (!before) note("skipped", "this task is not in the baseline", task);
      else if (before.taskHash !== now.taskHash)
        note("fail", "this task's content differs from the baseline's. Save a new baseline", task);
      else if (before.attempts.graded === 0) note("skipped", "the baseline has no graded attempt of this task", task);
      else if (now.attempts.graded === 0) note("skipped", "this run has no graded attempt of this task", task);
      else pairs.push({ before, now });
    }
    for (const task of earlier.keys()) note("skipped", "this task is in the baseline, but not in this run", task);
    if (!pairs.some(hasSharedRate)) note("fail", "no task could be compared with the baseline");
  }
  return { pairs, unpaired };
}

function hasSharedRate({ before, now }: Pair): boolean {
  return MEASURES.some(({ rate }) => before[rate].of > 0 && now[rate].of > 0);
}

function unpairedCheck(outcome: Check["outcome"], detail: string): Check {
  return { rule: "baseline", outcome, value: null, limit: null, detail };
}

function changeCheck(measure: Measure, agent: string, pairs: Pair[], policy: Policy, seed: number): Check {
  const { rule, rate, worse } = measure;
  const limit = policy.maxDrop ?? DEFAULT_MAX_DROP;
  const only = pairs.length === 1 ? pairs[0] : undefined;
  const base = { rule, agent, task: only?.now.task, limit };
  const known = pairs.filter(({ before, now }) => before[rate].of > 0 && now[rate].of > 0);
  const figures = only && `${figure(only.before[rate])} → ${figure(only.now[rate])}`;
  if (known.length === 0) {
    // Recall is null only for a task with no defects, which has none to lose.
    const outcome = rate === "recall" ? "skipped" : policy.allowNoEvidence ? "waived" : "fail";
    const why = rate === "recall" ? "no defect was planted" : "it needs evidence on both sides";
    return { ...base, outcome, value: null, detail: `${figures ?? "unknown"}: ${why}` };
  }
  // Both sides take this run's weights, so that a different mix of trials is not read as a change.
  const total = known.reduce((sum, { now }) => sum + now[rate].of, 0);
  const mean = (side: keyof Pair): number =>
    known.reduce((sum, pair) => sum + (pair[side][rate].count / pair[side][rate].of) * pair.now[rate].of, 0) / total;
  const value = Number((mean("now") - mean("before")).toFixed(12));
  const overall = `${points(mean("before"))}% → ${points(mean("now"))}% over ${counted(known.length, "task")}`;
  const change = value === 0 ? "unchanged" : `${value > 0 ? "up" : "down"} ${points(Math.abs(value))} points`;
  return {
    ...base,
    outcome: exceeds(value * worse, limit) ? "fail" : "pass",
    value,
    detail: `${figures ?? overall}, ${change}; may ${worse > 0 ? "rise" : "fall"} by ${points(limit)}`,
    ...(value * worse > 0 && { noise: noiseOf(measure, known, seed) }),
  };
}

function noiseOf({ ofTrial }: Measure, pairs: Pair[], seed: number): Check["noise"] {
  const clusters = ({ trials }: ComparedRow): Cluster[] =>
    trials
      .filter(({ status }) => status === "graded")
      .map(ofTrial)
      .filter(({ of }) => of > 0);
  const strata = pairs.map(({ before, now }) => ({ a: clusters(before), b: clusters(now) }));
  if (strata.some(({ a, b }) => a.length === 0 || b.length === 0)) return { p: 1, minP: 1, couldExplain: true };
  const { p, minP } = permutationTest(strata, seed);
  return { p, minP, couldExplain: p > ALPHA };
}

export function noiseSentence({ p, minP, couldExplain }: NonNullable<Check["noise"]>): string {
  const shown = p < 0.001 ? "p < 0.001" : `p = ${Number(p.toPrecision(2))}`;
  if (!couldExplain) return `Noise is unlikely to explain it (${shown}).`;
  return `Noise could explain it (${minP > ALPHA ? "too few trials to tell" : shown}).`;
}

function missedIn({ before, now }: Pair): NewlyMissed[] {
  const earlier = new Map(before.defects.map(({ id, hit, planted }) => [id, { hit, planted }]));
  return now.defects.flatMap(({ id, hit, planted }) => {
    const was = earlier.get(id);
    if (!was || was.hit === 0 || hit > 0 || planted === 0) return [];
    return { agent: now.agent, task: now.task, defect: id, before: was, now: { hit, planted } };
  });
}

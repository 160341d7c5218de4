import type { AnyPolicy } from "../../config/policy.ts";
import { counted } from "../../input/words.ts";
import { kindNamed, kinds } from "../../kinds/index.ts";
import type { BaselineMeasure, Check } from "../../kinds/measures.ts";
import { permutationTest } from "../../stats/permute.ts";
import type { Cluster } from "../../stats/rate.ts";
import { sum } from "../../stats/sum.ts";
import { describeChanges } from "../../task/contents.ts";
import type { ComparedRow } from "./baseline.ts";
import { chooseOutcome, countFinished, describeShortfall } from "./evidence.ts";
import { exceeds, points, shareText } from "./numbers.ts";

export const DEFAULT_MAX_DROP = 0.1;
const ALPHA = 0.05;
const CHANGED_REMEDY = 'Save a new baseline. A task that is pinned with "ref" does not change with its repository';

/** A defect that the baseline hit in some attempt, and this run in none. */
export interface NewlyMissed {
  agent: string;
  task: string;
  defect: string;
  before: { hit: number; planted: number };
  now: { hit: number; planted: number; near?: number };
}

interface Pair {
  before: ComparedRow;
  now: ComparedRow;
}

/** The tasks of one check. `ungraded` are those that it would have covered, had this run a graded attempt of them. */
interface Group {
  pairs: Pair[];
  ungraded: ComparedRow[];
}

/** Holds each agent to the baseline, over the tasks that both have and on each of them. */
export function findRegressions(
  current: ComparedRow[],
  baseline: ComparedRow[],
  policy: AnyPolicy,
  seed: number,
): { checks: Check[]; newlyMissed: NewlyMissed[] } {
  const checks: Check[] = [];
  const newlyMissed: NewlyMissed[] = [];
  for (const agent of new Set([...current, ...baseline].map((row) => row.agent))) {
    const own = (row: ComparedRow): boolean => row.agent === agent;
    const { pairs, ungraded, unpaired } = pairUp(agent, current.filter(own), baseline.filter(own));
    checks.push(...unpaired);
    for (const { name, gate } of kinds) {
      const alike = pairs.filter(({ now }) => now.kind === name);
      if (alike.length === 0) continue;
      const overall = { pairs: alike, ungraded: ungraded.filter(({ kind }) => kind === name) };
      const groups = [overall, ...(alike.length > 1 ? alike.map((pair) => ({ pairs: [pair], ungraded: [] })) : [])];
      for (const measure of gate.baseline) {
        checks.push(...groups.map((group) => checkChange(measure, agent, group, policy, seed)));
      }
    }
    newlyMissed.push(...pairs.flatMap(findNewlyMissed));
  }
  if (current.length === 0) checks.push(unpairedCheck("fail", "this run has no task to compare"));
  return { checks, newlyMissed };
}

function pairUp(agent: string, current: ComparedRow[], baseline: ComparedRow[]): Group & { unpaired: Check[] } {
  const pairs: Pair[] = [];
  const ungraded: ComparedRow[] = [];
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
      else if (before.taskHash !== now.taskHash) {
        const changes = describeChanges(before.contents, now.contents);
        note("fail", `this task's content differs from the baseline's. ${changes}. ${CHANGED_REMEDY}`, task);
      } else if (before.attempts.graded === 0) note("skipped", "the baseline has no graded attempt of this task", task);
      else if (now.attempts.graded === 0) {
        note("skipped", "this run has no graded attempt of this task", task);
        ungraded.push(now);
      } else pairs.push({ before, now });
    }
    for (const task of earlier.keys()) note("skipped", "this task is in the baseline, but not in this run", task);
    if (!pairs.some(hasSharedRate)) note("fail", "no task could be compared with the baseline");
  }
  return { pairs, ungraded, unpaired };
}

function hasSharedRate(pair: Pair): boolean {
  return kindNamed(pair.now.kind).gate.baseline.some((measure) => isKnownOnBothSides(pair, measure));
}

function isKnownOnBothSides({ before, now }: Pair, measure: BaselineMeasure): boolean {
  return readRate(before, measure).of > 0 && readRate(now, measure).of > 0;
}

function readRate({ rates }: ComparedRow, { field }: BaselineMeasure): Cluster {
  return rates[field] ?? { count: 0, of: 0 };
}

function unpairedCheck(outcome: Check["outcome"], detail: string): Check {
  return { rule: "baseline", outcome, value: null, limit: null, detail };
}

function checkChange(measure: BaselineMeasure, agent: string, group: Group, policy: AnyPolicy, seed: number): Check {
  const { pairs } = group;
  const { rule, label, better, whyNull, needsEvidence } = measure;
  const limit = policy.maxDrop ?? DEFAULT_MAX_DROP;
  const only = pairs.length === 1 ? pairs[0] : undefined;
  const base = { rule, agent, task: only?.now.task, limit };
  const rate = (row: ComparedRow): Cluster => readRate(row, measure);
  const known = pairs.filter((pair) => isKnownOnBothSides(pair, measure));
  const name = label === undefined ? "" : `${label} `;
  const figures = only && `${shareText(rate(only.before))} → ${shareText(rate(only.now))}`;
  if (known.length === 0) {
    const outcome = !needsEvidence ? "skipped" : policy.allowNoEvidence ? "waived" : "fail";
    return { ...base, outcome, value: null, detail: `${name}${figures ?? "unknown"}: ${whyNull}` };
  }
  const [before, now] = [weightedMean(known, "before", rate), weightedMean(known, "now", rate)];
  const value = Number((now - before).toFixed(12));
  const worsening = better === "higher" ? -value : value;
  const overall = `${points(before)}% → ${points(now)}% over ${counted(known.length, "task")}`;
  const change = value === 0 ? "unchanged" : `${value > 0 ? "up" : "down"} ${points(Math.abs(value))} points`;
  const upperRate = (row: ComparedRow): Cluster => row.rates[measure.upperField ?? measure.field] ?? rate(row);
  const upper = { before: weightedMean(known, "before", upperRate), now: weightedMean(known, "now", upperRate) };
  const hasNears = upper.before > before || upper.now > now;
  const shortfall = needsEvidence ? findShortfall(group, known, rate) : undefined;
  const sentences = [
    `${name}${figures ?? overall}, ${change}; may ${better === "higher" ? "fall" : "rise"} by ${points(limit)}`,
    hasNears && `With nears, up to ${points(upper.before)}% → ${points(upper.now)}%`,
    shortfall,
  ];
  return {
    ...base,
    outcome: chooseOutcome(exceeds(worsening, limit), shortfall !== undefined, policy),
    value,
    ...(hasNears && { upper: Number((upper.now - upper.before).toFixed(12)) }),
    detail: sentences.filter(Boolean).join(". "),
    ...(worsening > 0 && { noise: testForNoise(measure, known, seed) }),
  };
}

/** Both sides take this run's weights, so that a different mix of trials is not read as a change. */
function weightedMean(pairs: Pair[], side: keyof Pair, rate: (row: ComparedRow) => Cluster): number {
  const weighted = pairs.map((pair) => (rate(pair[side]).count / rate(pair[side]).of) * rate(pair.now).of);
  return sum(weighted) / sum(pairs.map(({ now }) => rate(now).of));
}

/** The baseline needs evidence too: one overclaim among many unclear attempts would set a limit that anything meets. */
function findShortfall(
  { pairs, ungraded }: Group,
  known: Pair[],
  rate: (row: ComparedRow) => Cluster,
): string | undefined {
  const judged = (side: keyof Pair): number => sum(known.map((pair) => rate(pair[side]).of));
  const finished = (side: keyof Pair): number => countFinished(pairs.map((pair) => pair[side]));
  return (
    describeShortfall(judged("now"), finished("now") + countFinished(ungraded), " of this run") ??
    describeShortfall(judged("before"), finished("before"), " of the baseline")
  );
}

function testForNoise({ countTrial }: BaselineMeasure, pairs: Pair[], seed: number): Check["noise"] {
  const clusters = ({ trials }: ComparedRow): Cluster[] =>
    trials
      .filter(({ status }) => status === "graded")
      .map(countTrial)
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

function findNewlyMissed({ before, now }: Pair): NewlyMissed[] {
  const earlier = new Map(before.defects.map(({ id, hit, planted }) => [id, { hit, planted }]));
  return now.defects.flatMap(({ id, hit, planted, near }) => {
    const was = earlier.get(id);
    if (!was || was.hit === 0 || hit > 0 || planted === 0) return [];
    return { agent: now.agent, task: now.task, defect: id, before: was, now: { hit, planted, ...(near && { near }) } };
  });
}

import { groupBy } from "../../input/group.ts";
import { kinds } from "../../kinds/index.ts";
import type { CompareMeasure } from "../../kinds/measures.ts";
import { ALPHA, type Difference, testDifferences } from "../../stats/difference.ts";
import { pairedStrata, pooled, pooledRatio, type Stratum } from "../../stats/permute.ts";
import type { Cluster, Rate } from "../../stats/rate.ts";
import { sum } from "../../stats/sum.ts";
import { attemptName } from "../../store/attempts.ts";
import { countAttempts, type Entry } from "../aggregate.ts";
import { RULES_VERSION, readSavedRulesVersion } from "../provenance.ts";
import { listTaskChanges, type Side } from "./sides.ts";
import type { Comparison, Contender, MetricDifference, Pairing, TaskRate } from "./types.ts";

/** Fixed, so that the same folders give the same figures. */
const SEED = 1;

/** An agent of each side, with their attempts at the tasks that both were given. */
export interface ScoredPair {
  a: ScoredAgent;
  b: ScoredAgent;
  tasks: Pairing;
}

export interface ScoredAgent {
  agent: string;
  entries: Entry[];
}

/** One measure of one pair: what each attempt adds to it, by task. */
interface Sample {
  kind: string;
  measure: CompareMeasure;
  strata: TaskStratum[];
  /** The same if every near is a hit. */
  upperStrata?: TaskStratum[];
}

type TaskStratum = Stratum & { task: string };

/** Tests every measure of every pair as one family, so that testing many does not inflate the chance of a false result. */
export function measureDifferences(a: Side, b: Side, scored: ScoredPair[]): Comparison {
  const pairs = scored.map((pair) => ({
    a: describeContender(a, pair.a),
    b: describeContender(b, pair.b),
    tasks: pair.tasks,
    changes: listTaskChanges(a, b, pair.tasks.contentDiffers),
    samples: takeSamples(pair),
  }));
  const family = pairs.flatMap(({ samples }) => samples);
  const strata = family.map((sample) => sample.strata);
  const differences = testDifferences(strata, SEED);
  return {
    formatVersion: 1,
    rulesVersion: RULES_VERSION,
    methods: {
      test: "two-sided permutation of attempts within tasks",
      correction: "Holm",
      interval: "Agresti–Caffo within tasks, Bonferroni-widened, holding 0 exactly when the test does",
      level: 1 - ALPHA,
      comparisons: differences.filter(({ p }) => p !== null).length,
    },
    pairs: pairs.map(({ samples, ...pair }) => ({
      ...pair,
      metrics: samples.map((sample) => describeDifference(sample, differences[family.indexOf(sample)] as Difference)),
    })),
    unpairedAgents: {
      a: a.agents.filter((agent) => !scored.some((pair) => pair.a.agent === agent)),
      b: b.agents.filter((agent) => !scored.some((pair) => pair.b.agent === agent)),
    },
  };
}

/** The figures that `measureDifferences` gives when this is its only pair. */
export function measurePair(pair: ScoredPair): MetricDifference[] {
  const samples = takeSamples(pair);
  const differences = testDifferences(
    samples.map(({ strata }) => strata),
    SEED,
  );
  return samples.map((sample, at) => describeDifference(sample, differences[at] as Difference));
}

function describeContender({ out, run }: Side, { agent, entries }: ScoredAgent): Contender {
  return {
    out,
    agent,
    baseline: run.agents.some(({ name, baseline }) => name === agent && baseline),
    attempts: countAttempts(entries),
    sawKey: entries.filter(({ sawKey }) => sawKey).map(({ slot }) => attemptName(slot)),
    savedRulesVersion: readSavedRulesVersion(out),
  };
}

function takeSamples({ a, b, tasks }: ScoredPair): Sample[] {
  return kinds.flatMap(({ name, figures, compare }) => {
    const ids = tasks.paired.filter((id) => a.entries.some(({ kind, slot }) => kind === name && slot.task === id));
    if (ids.length === 0) return [];
    // Each attempt's part of a rate comes from the summary's own definition, applied to that attempt alone.
    const computeEach = ({ entries }: ScoredAgent) => {
      const byTask = groupBy(entries, ({ slot }) => slot.task);
      return (task: string) =>
        (byTask.get(task) ?? []).flatMap(({ status, tally }) =>
          tally && status === "graded" ? [figures.compute([tally], countOnly)] : [],
        );
    };
    const [inA, inB] = [computeEach(a), computeEach(b)];
    const computed = ids.map((task) => ({ task, a: inA(task), b: inB(task) }));
    const stratify = (rate: CompareMeasure["rate"]): TaskStratum[] =>
      computed.flatMap(({ task, a, b }) =>
        pairedStrata([{ a: a.map(rate), b: b.map(rate) }]).map((stratum) => ({ task, ...stratum })),
      );
    return compare.map((measure) => ({
      kind: name,
      measure,
      strata: stratify(measure.rate),
      upperStrata: measure.upper && stratify(measure.upper),
    }));
  });
}

/** A `RateOver` that skips the interval, which is slow to compute and not needed here. */
function countOnly<T>(attempts: T[], take: (attempt: T) => [count: number, of: number]): Rate {
  const { count, of } = pooled(attempts.map(take).map(([count, of]) => ({ count, of })));
  return { count, of, value: null, low: null, high: null };
}

function describeDifference(
  { kind, measure: { name, label, better }, strata, upperStrata = strata }: Sample,
  difference: Difference,
): MetricDifference {
  const rate = (all: readonly Cluster[]): TaskRate => ({
    ...pooled(all),
    value: pooledRatio(all),
    attempts: all.length,
  });
  const tasks = strata.map(({ task, a, b }) => ({
    task,
    a: rate(a),
    b: rate(b),
    difference: pooledRatio(b) - pooledRatio(a),
  }));
  const [means, upper] = [meanOverTasks(strata), meanOverTasks(upperStrata)];
  const hasNears = means && upper && (upper.a > means.a || upper.b > means.b);
  const { a = null, b = null } = means ?? {};
  return { kind, metric: name, label, better, a, b, ...(hasNears && { upper }), ...difference, tasks };
}

function meanOverTasks(strata: Stratum[]): { a: number; b: number } | undefined {
  const mean = (side: "a" | "b"): number => sum(strata.map((stratum) => pooledRatio(stratum[side]))) / strata.length;
  return strata.length === 0 ? undefined : { a: mean("a"), b: mean("b") };
}

import { InputError } from "../../input/error.ts";
import { scoreAttempts } from "../../score/attempts.ts";
import { ALPHA, type Difference, differencesOf } from "../../stats/difference.ts";
import { pairedStrata, pooled, ratioOf, type Stratum } from "../../stats/permute.ts";
import type { Cluster } from "../../stats/rate.ts";
import type { StoredTask } from "../../store/run-file.ts";
import { countsOf, type Entry, entryOf } from "../aggregate.ts";
import { METRICS, type Metric } from "./metrics.ts";
import { pairAgents, readSide, type Side } from "./sides.ts";
import type { Comparison, Contender, MetricDifference, Pairing, TaskRate } from "./types.ts";

/** Fixed, so that the same folders give the same figures. */
const SEED = 1;

interface Sample {
  kind: string;
  metric: Metric;
  strata: (Stratum & { task: string })[];
}

/** Compares two folders, or two agents written `DIR:agent`. It scores their attempts afresh, and writes nothing. */
export function compare(givenA: string, givenB: string): Comparison {
  const [a, b] = [readSide(givenA), readSide(givenB)];
  const names = pairAgents(a, b);
  const pairs = names.map(([agentA, agentB]) => {
    const ofA = tasksOf(a, agentA);
    const tasks = pairTasks(ofA, tasksOf(b, agentB));
    const [entriesA, entriesB] = [entriesOf(a, agentA, tasks.paired), entriesOf(b, agentB, tasks.paired)];
    const paired = ofA.filter(({ id }) => tasks.paired.includes(id));
    const samples = samplesOf(paired, entriesA, entriesB);
    return { a: contenderOf(a, agentA, entriesA), b: contenderOf(b, agentB, entriesB), tasks, samples };
  });
  if (pairs.every(({ tasks }) => tasks.paired.length === 0)) {
    const changed = [...new Set(pairs.flatMap(({ tasks }) => tasks.contentDiffers))];
    const cause = changed.length > 0 ? `: the content of ${changed.join(", ")} differs between them` : "";
    throw new InputError(`${givenA} and ${givenB} have no task in common${cause}. Run both on the same tasks.`);
  }
  const family = pairs.flatMap(({ samples }) => samples);
  const strata = family.map((sample) => sample.strata);
  const differences = differencesOf(strata, SEED);
  return {
    formatVersion: 1,
    methods: {
      test: "two-sided permutation of attempts within tasks",
      correction: "Holm",
      interval: "Agresti–Caffo within tasks, Bonferroni-widened, holding 0 exactly when the test does",
      level: 1 - ALPHA,
      comparisons: differences.filter(({ p }) => p !== null).length,
    },
    pairs: pairs.map(({ samples, ...pair }) => ({
      ...pair,
      metrics: samples.map((sample) => resultOf(sample, differences[family.indexOf(sample)] as Difference)),
    })),
    unpairedAgents: {
      a: a.agents.filter((agent) => !names.some(([name]) => name === agent)),
      b: b.agents.filter((agent) => !names.some(([, name]) => name === agent)),
    },
  };
}

function tasksOf({ run }: Side, agent: string): StoredTask[] {
  const cells = run.plan.filter((cell) => cell.agent === agent && cell.arm === "" && cell.trials > 0);
  return run.tasks.filter(({ id }) => cells.some(({ task }) => task === id));
}

function pairTasks(a: StoredTask[], b: StoredTask[]): Pairing {
  const onlyB = b.map(({ id }) => id).filter((id) => !a.some((task) => task.id === id));
  const pairing: Pairing = { paired: [], contentDiffers: [], keyDiffers: [], onlyA: [], onlyB };
  for (const { id, kind, hash, key } of a) {
    const other = b.find((task) => task.id === id);
    if (!other) pairing.onlyA.push(id);
    else if (other.hash !== hash || other.kind !== kind) pairing.contentDiffers.push(id);
    else {
      pairing.paired.push(id);
      if (other.key !== key) pairing.keyDiffers.push(id);
    }
  }
  return pairing;
}

function entriesOf({ out, run }: Side, agent: string, tasks: string[]): Entry[] {
  const plan = run.plan.filter((cell) => cell.agent === agent && cell.arm === "" && tasks.includes(cell.task));
  return Array.from(scoreAttempts(out, { ...run, plan }), entryOf);
}

function contenderOf({ out, run }: Side, agent: string, entries: Entry[]): Contender {
  return {
    out,
    agent,
    baseline: run.agents.some(({ name, baseline }) => name === agent && baseline),
    attempts: countsOf(entries),
    sawKey: entries.flatMap(({ review }) => (review?.sawKey ? review.attempt : [])),
  };
}

function samplesOf(tasks: StoredTask[], a: Entry[], b: Entry[]): Sample[] {
  return Object.entries(METRICS).flatMap(([kind, metrics]) => {
    const ids = tasks.filter((task) => task.kind === kind).map(({ id }) => id);
    if (ids.length === 0) return [];
    return metrics.map((metric) => {
      const strata = ids.flatMap((task) => {
        const take = (entries: Entry[]): Cluster[] =>
          entries.flatMap(
            (entry) => (entry.slot.task === task && entry.status === "graded" && metric.take(entry)) || [],
          );
        return pairedStrata([{ a: take(a), b: take(b) }]).map((stratum) => ({ task, ...stratum }));
      });
      return { kind, metric, strata };
    });
  });
}

function resultOf({ kind, metric: { name, label, better }, strata }: Sample, difference: Difference): MetricDifference {
  const rate = (all: readonly Cluster[]): TaskRate => ({ ...pooled(all), value: ratioOf(all), attempts: all.length });
  const tasks = strata.map(({ task, a, b }) => ({ task, a: rate(a), b: rate(b), difference: ratioOf(b) - ratioOf(a) }));
  const mean = (side: "a" | "b"): number | null =>
    tasks.length === 0 ? null : tasks.reduce((sum, task) => sum + task[side].value, 0) / tasks.length;
  return { kind, metric: name, label, better, a: mean("a"), b: mean("b"), ...difference, tasks };
}

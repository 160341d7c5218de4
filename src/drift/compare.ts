import { InputError } from "../input/error.ts";
import { groupBy } from "../input/group.ts";
import { compareText } from "../input/hash.ts";
import { type Difference, testDifferences } from "../stats/difference.ts";
import { pairedStrata, pooledRatio } from "../stats/permute.ts";
import { DEFAULT_SEED } from "../stats/random.ts";
import { type Cluster, toCluster } from "../stats/rate.ts";
import { baseDomain } from "./domains.ts";
import type { ConversationResult, FileResult } from "./types.ts";

export interface DriftDifference extends Difference {
  name: string;
  better: "higher" | "lower";
  /** How many tasks have this figure on both sides. `a` and `b` are means over them. */
  tasks: number;
  a: number | null;
  b: number | null;
}

export interface DriftComparison {
  a: string;
  b: string;
  paired: string[];
  /** Tasks that both sides have, refused because their gold writes differ. */
  otherGold: string[];
  onlyA: string[];
  onlyB: string[];
  metrics: DriftDifference[];
}

type Metric = Pick<DriftDifference, "name" | "better"> & { of(conversation: ConversationResult): Cluster };

const METRICS: Metric[] = [
  { name: "passRate", better: "higher", of: ({ passed }) => toCluster(passed) },
  { name: "stock", better: "lower", of: ({ stock }) => toCluster(stock) },
  { name: "track", better: "lower", of: ({ track }) => toCluster(track) },
  { name: "omissionRate", better: "lower", of: ({ omitted, goldWrites }) => ({ count: omitted, of: goldWrites }) },
];

/** B minus A, paired by task. */
export function compareDrift(a: FileResult, b: FileResult): DriftComparison {
  const [left, right] = [groupByTask(a), groupByTask(b)];
  const shared = [...left.keys()].filter((task) => right.has(task)).sort(compareText);
  const paired = shared.filter((task) => a.goldHashes[task] === b.goldHashes[task]);
  const otherGold = shared.filter((task) => a.goldHashes[task] !== b.goldHashes[task]);
  const refuse = (cause: string): never => {
    throw new InputError(`${a.file} and ${b.file} cannot be paired: ${cause}. Compare two runs of the same tasks.`);
  };
  if (baseDomain(a.domain) !== baseDomain(b.domain)) refuse(`one is ${a.domain} and the other ${b.domain}`);
  if (paired.length === 0 && otherGold.length > 0) refuse("every task that they share has different gold");
  const family = METRICS.map(({ of }) =>
    pairedStrata(paired.map((task) => ({ a: left.get(task)?.map(of) ?? [], b: right.get(task)?.map(of) ?? [] }))),
  );
  const differences = testDifferences(family, DEFAULT_SEED);
  return {
    a: a.file,
    b: b.file,
    paired,
    otherGold,
    onlyA: [...left.keys()].filter((task) => !right.has(task)),
    onlyB: [...right.keys()].filter((task) => !left.has(task)),
    metrics: METRICS.map(({ name, better }, at) => {
      const strata = family[at] ?? [];
      const mean = (side: "a" | "b") =>
        strata.length === 0 ? null : strata.reduce((sum, one) => sum + pooledRatio(one[side]), 0) / strata.length;
      return { name, better, tasks: strata.length, a: mean("a"), b: mean("b"), ...(differences[at] as Difference) };
    }),
  };
}

function groupByTask({ conversations }: FileResult): Map<string, ConversationResult[]> {
  return groupBy(conversations, ({ taskId }) => taskId);
}

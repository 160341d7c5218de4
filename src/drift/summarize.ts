import { clusteredMean, RESAMPLES } from "../stats/bootstrap.ts";
import { type Cluster, rateOf } from "../stats/rate.ts";
import { separationOf } from "../stats/separation.ts";
import { totalChecks } from "./cross-check.ts";
import { BANKING, baseDomain } from "./domains.ts";
import { windowOf } from "./metrics.ts";
import { sequencesOf } from "./sequence.ts";
import type {
  ConversationResult,
  FileResult,
  FileSummary,
  GroupSummary,
  Options,
  Separation,
  Source,
} from "./types.ts";
import { warningsOf } from "./warnings.ts";

const MAX_K = 16;
const INTERVAL_METHOD = `95%, clustered by task: Korn–Graubard for rates; for means, pass^k and AUC, the same with the variance from a seeded bootstrap of ${RESAMPLES} resamples`;

export function summarizeFile(source: Source, conversations: ConversationResult[], options: Options = {}): FileResult {
  const window = windowOf(options);
  const result: FileResult = {
    file: source.file,
    format: source.format,
    domain: source.domain,
    window,
    uncalibrated: baseDomain(source.domain) === BANKING,
    warnings: [],
    excluded: source.excluded ?? { infrastructure: 0, noTask: 0 },
    summary: summaryOf(conversations),
    crossCheck: totalChecks(conversations),
    sequences: sequencesOf([{ file: source.file, conversations }], window),
    goldHashes: Object.fromEntries(conversations.map(({ taskId, goldHash }) => [taskId, goldHash])),
    conversations,
  };
  return { ...result, warnings: [...warningsOf(result, options), ...(source.warnings ?? [])] };
}

function summaryOf(conversations: ConversationResult[]): FileSummary {
  const tasks = byTask(conversations);
  const passes = clustersOf(tasks, (one) => share(one.passed));
  const passRate = rateOf(passes);
  const all = groupOf(conversations);
  const separation = (metric: "stock" | "track"): Separation =>
    separationOf(
      tasks.map((runs) =>
        runs.flatMap(({ passed, [metric]: value }) =>
          value === null || passed === null ? [] : [{ value, positive: !passed }],
        ),
      ),
    );
  return {
    tasks: tasks.length,
    passRate: passRate.value,
    ...all,
    intervals: { ...all.intervals, passRate },
    intervalMethod: INTERVAL_METHOD,
    passK: passKOf(passes),
    passed: groupOf(conversations.filter((one) => one.passed === true)),
    failed: groupOf(conversations.filter((one) => one.passed === false)),
    separation: { stock: separation("stock"), track: separation("track") },
  };
}

function groupOf(conversations: ConversationResult[]): GroupSummary {
  const tasks = byTask(conversations);
  const stock = clusteredMean(clustersOf(tasks, (one) => share(one.stock)));
  const track = clusteredMean(clustersOf(tasks, (one) => share(one.track)));
  const pooledStock = rateOf(clustersOf(tasks, (one) => ({ count: one.writes - one.aligned, of: one.writes })));
  const omissionRate = rateOf(clustersOf(tasks, (one) => ({ count: one.omitted, of: one.goldWrites })));
  const recoveryRate = rateOf(clustersOf(tasks, (one) => share(one.recovered)));
  return {
    conversations: conversations.length,
    zeroWrite: conversations.filter((one) => one.writes === 0).length,
    writes: pooledStock.of,
    aligned: pooledStock.of - pooledStock.count,
    goldWrites: omissionRate.of,
    omitted: omissionRate.count,
    stock: stock.value,
    track: track.value,
    pooledStock: pooledStock.value,
    omissionRate: omissionRate.value,
    recoveryRate: recoveryRate.value,
    intervals: { stock, track, pooledStock, omissionRate, recoveryRate },
  };
}

/** C(passes, k) / C(trials, k), averaged over the tasks that have k trials. */
function passKOf(passes: Cluster[]): FileSummary["passK"] {
  const result: FileSummary["passK"] = [];
  for (let k = 1; k <= MAX_K; k++) {
    const chances = passes
      .filter((task) => task.of >= k)
      .map(({ count, of }) => {
        let chance = 1;
        for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, count - drawn) / (of - drawn);
        return { count: chance, of: 1 };
      });
    if (chances.length === 0) break;
    result.push({ k, tasks: chances.length, ...clusteredMean(chances) });
  }
  return result;
}

/** Sorted by id, so that the seeded intervals do not depend on the order of the runs. */
function byTask(conversations: ConversationResult[]): ConversationResult[][] {
  const tasks = new Map<string, ConversationResult[]>();
  for (const one of conversations) {
    const runs = tasks.get(one.taskId);
    if (runs) runs.push(one);
    else tasks.set(one.taskId, [one]);
  }
  return [...tasks.keys()].sort().map((id) => tasks.get(id) ?? []);
}

function clustersOf(tasks: ConversationResult[][], part: (one: ConversationResult) => Cluster): Cluster[] {
  return tasks.map((runs) => runs.map(part).reduce((a, b) => ({ count: a.count + b.count, of: a.of + b.of })));
}

/** Null stays out of both sums. */
function share(value: number | boolean | null): Cluster {
  return { count: Number(value), of: value === null ? 0 : 1 };
}

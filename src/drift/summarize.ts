import { groupBy } from "../input/group.ts";
import { clusteredMean, RESAMPLES } from "../stats/bootstrap.ts";
import { type Cluster, estimateRate, toCluster } from "../stats/rate.ts";
import { measureSeparation } from "../stats/separation.ts";
import { totalChecks } from "./cross-check.ts";
import { BANKING, baseDomain } from "./domains.ts";
import { resolveWindow } from "./metrics.ts";
import { buildSequences } from "./sequence.ts";
import type {
  ConversationResult,
  FileResult,
  FileSummary,
  GroupSummary,
  Options,
  Separation,
  Source,
} from "./types.ts";
import { collectWarnings } from "./warnings.ts";

const MAX_K = 16;
const INTERVAL_METHOD = `95%, clustered by task: Korn–Graubard for rates; for means, pass^k and AUC, the same with the variance from a seeded bootstrap of ${RESAMPLES} resamples`;

export function summarizeFile(source: Source, conversations: ConversationResult[], options: Options = {}): FileResult {
  const window = resolveWindow(options);
  const result: FileResult = {
    file: source.file,
    format: source.format,
    domain: source.domain,
    window,
    uncalibrated: baseDomain(source.domain) === BANKING,
    warnings: [],
    excluded: source.excluded ?? { infrastructure: 0, noTask: 0 },
    summary: summarizeConversations(conversations),
    crossCheck: totalChecks(conversations),
    sequences: buildSequences([{ file: source.file, conversations }], window),
    goldHashes: Object.fromEntries(conversations.map(({ taskId, goldHash }) => [taskId, goldHash])),
    conversations,
  };
  return { ...result, warnings: [...collectWarnings(result, options), ...(source.warnings ?? [])] };
}

function summarizeConversations(conversations: ConversationResult[]): FileSummary {
  const tasks = groupByTask(conversations);
  const passes = sumByTask(tasks, (one) => toCluster(one.passed));
  const passRate = estimateRate(passes);
  const all = summarizeGroup(conversations);
  const separation = (metric: "stock" | "track"): Separation =>
    measureSeparation(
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
    passK: computePassK(passes),
    passed: summarizeGroup(conversations.filter((one) => one.passed === true)),
    failed: summarizeGroup(conversations.filter((one) => one.passed === false)),
    separation: { stock: separation("stock"), track: separation("track") },
  };
}

function summarizeGroup(conversations: ConversationResult[]): GroupSummary {
  const tasks = groupByTask(conversations);
  const stock = clusteredMean(sumByTask(tasks, (one) => toCluster(one.stock)));
  const track = clusteredMean(sumByTask(tasks, (one) => toCluster(one.track)));
  const pooledStock = estimateRate(sumByTask(tasks, (one) => ({ count: one.writes - one.aligned, of: one.writes })));
  const omissionRate = estimateRate(sumByTask(tasks, (one) => ({ count: one.omitted, of: one.goldWrites })));
  const recoveryRate = estimateRate(sumByTask(tasks, (one) => toCluster(one.recovered)));
  const user = conversations.flatMap(({ drifted }) => drifted).filter(({ call }) => call.requestor === "user").length;
  return {
    conversations: conversations.length,
    zeroWrite: conversations.filter((one) => one.writes === 0).length,
    writes: pooledStock.of,
    aligned: pooledStock.of - pooledStock.count,
    driftedBy: { agent: pooledStock.count - user, user },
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
function computePassK(passes: Cluster[]): FileSummary["passK"] {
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
function groupByTask(conversations: ConversationResult[]): ConversationResult[][] {
  const tasks = groupBy(conversations, ({ taskId }) => taskId);
  return [...tasks.keys()].sort().map((id) => tasks.get(id) ?? []);
}

function sumByTask(tasks: ConversationResult[][], part: (one: ConversationResult) => Cluster): Cluster[] {
  return tasks.map((runs) => runs.map(part).reduce((a, b) => ({ count: a.count + b.count, of: a.of + b.of })));
}

import { groupBy } from "../input/group.ts";
import { compareText } from "../input/hash.ts";
import { type PatchTally, patchFigures, patchTallyOf, patchTrials } from "../kinds/patch/figures.ts";
import { isPatchScore } from "../kinds/patch/scorer.ts";
import { reviewFigures, reviewTrials, worstOf } from "../kinds/review/figures/figures.ts";
import { type ReviewTally, tallyOf } from "../kinds/review/figures/tally.ts";
import { isReviewScore } from "../kinds/review/scorer.ts";
import type { Status } from "../kinds/score.ts";
import type { Scored } from "../score/attempts.ts";
import { type Cluster, rateOf } from "../stats/rate.ts";
import { sumKnown } from "../stats/sum.ts";
import { attemptName, type Slot } from "../store/attempts.ts";
import type { Cost } from "../store/cost.ts";
import type { RunFile } from "../store/run-file.ts";
import type { AttemptCounts, CostTotal, RateOver, Row, RowBase, Summary } from "./types.ts";

/** What is remembered of each planned attempt. */
export interface Entry {
  slot: Slot;
  kind: string;
  status: Status | "pending";
  problem?: string;
  model?: string;
  cost?: Cost;
  sandbox?: string;
  review?: ReviewTally;
  patch?: PatchTally;
}

export function entryOf({ slot, kind, score, record }: Scored): Entry {
  if (!score) return { slot, kind, status: "pending" };
  const { status, problem, model, cost } = score;
  const review = isReviewScore(score) ? tallyOf(score) : undefined;
  return {
    slot,
    kind,
    status,
    problem: problem ?? undefined,
    model: model ?? undefined,
    cost,
    sandbox: record && (record.sandbox ?? "none"),
    review,
    patch: isPatchScore(score) ? patchTallyOf(score) : undefined,
  };
}

export function summarize(run: RunFile, entries: Entry[]): Summary {
  const sandboxes = new Set(entries.flatMap(({ sandbox }) => sandbox ?? []));
  const byAgent = groupBy(entries, ({ slot }) => slot.agent);
  const ofAgents = run.agents.map(({ name }) => byAgent.get(name) ?? []);
  const byTask = ofAgents.map((own) => groupBy(own, ({ slot }) => slot.task));
  return {
    formatVersion: 1,
    seed: run.seed,
    sandbox: sandboxes.size > 1 ? "mixed" : ([...sandboxes][0] ?? run.sandbox),
    intervals: { method: "Korn–Graubard", level: 0.95 },
    attempts: countsOf(entries),
    agents: ofAgents.flatMap((own) => [...groupBy(own, ({ kind }) => kind).values()].flatMap((all) => rowOf(run, all))),
    tasks: run.tasks.flatMap(({ id, kind, hash }) =>
      byTask.flatMap((tasks) => {
        const own = tasks.get(id) ?? [];
        const trials =
          kind === "patch"
            ? patchTrials(own.flatMap(({ patch }) => patch ?? []))
            : reviewTrials(own.flatMap(({ review }) => review ?? []));
        return rowOf(run, own).map((row) => ({ task: id, ...row, taskHash: hash, ...trials }));
      }),
    ),
    worst: worstOf(entries.flatMap(({ review }) => review ?? [])),
    sawKey: entries.flatMap(({ slot, review, patch }) => ((review ?? patch)?.sawKey ? attemptName(slot) : [])),
    ungraded: entries.flatMap(({ slot, status, problem = "" }) =>
      status === "graded" || status === "pending" ? [] : { attempt: attemptName(slot), status, problem },
    ),
  };
}

/** No row for no attempts. */
function rowOf(run: RunFile, entries: Entry[]): Row[] {
  const agent = run.agents.find(({ name }) => name === entries[0]?.slot.agent);
  if (!agent) return [];
  const graded = new Set(entries.filter(({ status }) => status === "graded").map(({ slot }) => slot.task));
  const base: Omit<RowBase, "agent" | "cost" | "judged"> = {
    adapter: agent.adapter,
    baseline: agent.baseline,
    models: [...new Set(entries.flatMap(({ model }) => model ?? []))].sort(compareText),
    attempts: countsOf(entries),
    clusteredBy: graded.size > 1 ? "task" : "attempt",
  };
  const tallies = entries.flatMap(({ review }) => review ?? []);
  const totals = { cost: costOf(entries), judged: judgedOf(tallies) };
  if (entries[0]?.kind === "patch") {
    const figures = patchFigures(
      entries.flatMap(({ patch }) => patch ?? []),
      rateOver(base.clusteredBy),
    );
    return [{ agent: agent.name, kind: "patch", ...base, ...figures, ...totals }];
  }
  return [
    { agent: agent.name, kind: "review", ...base, ...reviewFigures(tallies, rateOver(base.clusteredBy)), ...totals },
  ];
}

function rateOver<T extends { task: string }>(clusteredBy: RowBase["clusteredBy"]): RateOver<T> {
  return (attempts, take) => {
    const clusters = new Map<string | number, Cluster>();
    for (const [index, attempt] of attempts.entries()) {
      const key = clusteredBy === "task" ? attempt.task : index;
      const [count, of] = take(attempt);
      const sum = clusters.get(key) ?? { count: 0, of: 0 };
      clusters.set(key, { count: sum.count + count, of: sum.of + of });
    }
    return rateOf([...clusters.values()]);
  };
}

export function countsOf(entries: Entry[]): AttemptCounts {
  const counts = { planned: entries.length, graded: 0, error: 0, timeout: 0, "invalid-report": 0, pending: 0 };
  for (const { status } of entries) counts[status]++;
  return counts;
}

function costOf(entries: Entry[]): CostTotal {
  const costs = entries.flatMap(({ cost }) => cost ?? []);
  const total = (field: keyof Cost): number | null => sumKnown(costs.map((cost) => cost[field]));
  return {
    usd: total("usd"),
    unknown: costs.filter(({ usd }) => usd === null).length,
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
  };
}

function judgedOf(tallies: ReviewTally[]): RowBase["judged"] {
  const rulings = tallies.flatMap(({ judged }) => judged ?? []);
  return { claims: rulings.length, usd: sumKnown(rulings.map(({ usd }) => usd)) };
}

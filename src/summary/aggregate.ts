import { groupBy } from "../input/group.ts";
import { compareText } from "../input/hash.ts";
import type { AttemptCounts, RateOver, Row, Tally, TaskRow } from "../kinds/figures.ts";
import { kindNamed, kinds } from "../kinds/index.ts";
import type { Judged, ScoredAttempt, Status } from "../kinds/score.ts";
import { type Cluster, estimateRate } from "../stats/rate.ts";
import { sumKnown } from "../stats/sum.ts";
import { attemptName, type Slot } from "../store/attempts.ts";
import type { Cost } from "../store/cost.ts";
import type { RunFile, StoredAgent, StoredTask } from "../store/run-file.ts";
import { type ClaimTally, computeClaimFigures } from "./claims.ts";
import type { AnySummary, Summary } from "./types.ts";

/** What is kept in memory of each planned attempt, until the summary is made. */
export interface Entry {
  slot: Slot;
  kind: string;
  status: Status | "pending";
  problem?: string;
  model?: string;
  cost?: Cost;
  sandbox?: string;
  sawKey?: boolean;
  /** Set when a model settled the claim. */
  rulingCost?: { usd: number | null };
  /** The findings that a judge was asked about, by the id of their case. */
  judgedFindings?: { id: string; isSettled: boolean; usd: number | null }[];
  tally?: Tally;
  claims?: ClaimTally["claims"];
}

export function toEntry({ slot, kind, score, record, cases = [] }: ScoredAttempt): Entry {
  if (!score) return { slot, kind, status: "pending" };
  const { scoring, figures } = kindNamed(kind);
  return {
    slot,
    kind,
    status: score.status,
    problem: score.problem ?? undefined,
    model: score.model ?? undefined,
    cost: score.cost,
    sandbox: record && (record.sandbox ?? "none"),
    sawKey: score.sawKey === true,
    rulingCost: scoring.judging?.rulingCost(score),
    judgedFindings: cases
      .filter(({ replies }) => replies.length > 0)
      .map(({ id, replies }) => ({
        id,
        isSettled: replies.some(({ accepted }) => accepted !== null),
        usd: sumKnown(replies.map(({ cost }) => cost.usd)),
      })),
    tally: figures.tally(score),
    claims: score.claims.map(({ kind, status }) => ({ kind, status })),
  };
}

export function summarize(run: RunFile, entries: Entry[]): Summary {
  const sandboxes = new Set(entries.flatMap(({ sandbox }) => sandbox ?? []));
  const byAgent = groupBy(dropRepeatedRulings(entries), ({ slot }) => slot.agent);
  const agents = run.agents.map((agent) => {
    const own = byAgent.get(agent.name) ?? [];
    return { agent, byKind: groupBy(own, ({ kind }) => kind), byTask: groupBy(own, ({ slot }) => slot.task) };
  });
  const summary: AnySummary = {
    formatVersion: 1,
    seed: run.seed,
    sandbox: sandboxes.size > 1 ? "mixed" : ([...sandboxes][0] ?? run.sandbox),
    intervals: { method: "Korn–Graubard", level: 0.95 },
    attempts: countAttempts(entries),
    agents: agents.flatMap(({ agent, byKind }) => [...byKind].map(([kind, own]) => buildRow(agent, kind, own))),
    tasks: run.tasks.flatMap((task) =>
      agents.flatMap(({ agent, byTask }) => {
        const own = byTask.get(task.id);
        return own ? buildTaskRow(agent, task, own) : [];
      }),
    ),
    ...computeKindFields(entries),
    sawKey: entries.filter(({ sawKey }) => sawKey).map(({ slot }) => attemptName(slot)),
    ungraded: entries.flatMap(({ slot, status, problem = "" }) =>
      status === "graded" || status === "pending" ? [] : { attempt: attemptName(slot), status, problem },
    ),
  };
  // Each kind has filled in its own rows and fields, which is all that the narrower type adds.
  return summary as Summary;
}

export function countAttempts(entries: Entry[]): AttemptCounts {
  const counts = { planned: entries.length, graded: 0, error: 0, timeout: 0, "invalid-report": 0, pending: 0 };
  for (const { status } of entries) counts[status]++;
  return counts;
}

function buildRow({ name, adapter, baseline }: StoredAgent, kind: string, entries: Entry[]): Row {
  const graded = entries.filter(({ status }) => status === "graded");
  const clusteredBy = new Set(graded.map(({ slot }) => slot.task)).size > 1 ? "task" : "attempt";
  const claimTallies = graded.map(({ slot, claims = [] }) => ({ task: slot.task, claims }));
  return {
    agent: name,
    kind,
    adapter,
    baseline,
    models: [...new Set(entries.flatMap(({ model }) => model ?? []))].sort(compareText),
    attempts: countAttempts(entries),
    clusteredBy,
    ...kindNamed(kind).figures.compute(talliesIn(entries), rateOver(clusteredBy)),
    cost: sumCosts(entries),
    judged: sumJudged(entries),
    ...computeClaimFigures(claimTallies, rateOver(clusteredBy)),
  };
}

function buildTaskRow(agent: StoredAgent, { id, kind, hash }: StoredTask, entries: Entry[]): TaskRow {
  const trials = kindNamed(kind).figures.trials?.(talliesIn(entries)) ?? { trials: [], defects: [] };
  return { task: id, ...buildRow(agent, kind, entries), taskHash: hash, ...trials };
}

function computeKindFields(entries: Entry[]): object {
  const byKind = groupBy(entries, ({ kind }) => kind);
  const fields = kinds.map(({ name, summaryFields }) => summaryFields?.compute(talliesIn(byKind.get(name) ?? [])));
  return Object.assign({}, ...fields);
}

function talliesIn(entries: Entry[]): Tally[] {
  return entries.flatMap(({ tally }) => tally ?? []);
}

function rateOver(clusteredBy: Row["clusteredBy"]): RateOver {
  return (attempts, take) => {
    const clusters = new Map<string | number, Cluster>();
    for (const [index, attempt] of attempts.entries()) {
      const key = clusteredBy === "task" ? attempt.task : index;
      const [count, of] = take(attempt);
      const sum = clusters.get(key) ?? { count: 0, of: 0 };
      clusters.set(key, { count: sum.count + count, of: sum.of + of });
    }
    return estimateRate([...clusters.values()]);
  };
}

/** A ruling that several attempts share was paid for once, so only the first of them keeps it. */
function dropRepeatedRulings(entries: Entry[]): Entry[] {
  const seen = new Set<string>();
  return entries.map((entry) => ({
    ...entry,
    judgedFindings: entry.judgedFindings?.filter(({ id }) => !seen.has(id) && seen.add(id)),
  }));
}

function sumJudged(entries: Entry[]): Judged {
  const claims = entries.flatMap(({ rulingCost }) => rulingCost ?? []);
  const findings = entries.flatMap(({ judgedFindings }) => judgedFindings ?? []);
  return {
    claims: claims.length,
    findings: findings.filter(({ isSettled }) => isSettled).length,
    usd: sumKnown([...claims, ...findings].map(({ usd }) => usd)),
  };
}

function sumCosts(entries: Entry[]): Row["cost"] {
  const costs = entries.flatMap(({ cost }) => cost ?? []);
  const total = (field: keyof Cost): number | null => sumKnown(costs.map((cost) => cost[field]));
  return {
    usd: total("usd"),
    unknown: costs.filter(({ usd }) => usd === null).length,
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
  };
}

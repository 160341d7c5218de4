import type { AttemptRecord } from "../store/attempt-record.ts";
import { listSlots, type Slot } from "../store/attempts.ts";
import { computeAttemptCost } from "../store/cost.ts";
import type { RunFile } from "../store/run-file.ts";
import { readTries } from "../store/spending.ts";

type Row = Pick<Slot, "task" | "agent" | "arm">;

/** What an estimate can go by, best first, each with the part of a row that it must share. */
const BASES = {
  stored: ({ agent, task, arm }: Row) => [agent, task, arm],
  superseded: ({ agent, task, arm }: Row) => [agent, task, arm],
  "other-tasks": ({ agent, arm }: Row) => [agent, arm],
  "other-arms": ({ agent }: Row) => [agent],
  errors: ({ agent }: Row) => [agent],
};

export type Basis = keyof typeof BASES;

export interface Estimates {
  /** The likely cost of one attempt: the mean of the best evidence. Undefined if there is none. */
  find(row: Row): { usd: number; basis?: Basis } | undefined;
  add(row: Row, record: AttemptRecord): void;
}

/** Learns what attempts cost from all that the folder holds, at each agent's price of today. */
export function openEstimates(out: string, run: RunFile): Estimates {
  const agents = new Map(run.agents.map((agent) => [agent.name, agent]));
  const totals = new Map<string, { usd: number; count: number }>();
  const key = (basis: Basis, row: Row): string => JSON.stringify([basis, ...BASES[basis](row)]);
  const add = (row: Row, record: AttemptRecord, own: Basis = "stored"): void => {
    const { usd } = computeAttemptCost({ ...record, retried: [] }, agents.get(row.agent));
    // An error usually ends an attempt early, so it says little of what a whole one costs.
    const isError = record.outcome === "error";
    if (usd === null || (isError && usd === 0)) return;
    const bases: Basis[] = isError ? ["errors"] : [own, "other-tasks", "other-arms"];
    for (const basis of bases) {
      const total = totals.get(key(basis, row)) ?? { usd: 0, count: 0 };
      totals.set(key(basis, row), { usd: total.usd + usd, count: total.count + 1 });
    }
  };
  for (const slot of listSlots(run.plan)) {
    const { current, superseded } = readTries(out, slot);
    if (current) add(slot, current);
    for (const { record } of superseded) if (record) add(slot, record, "superseded");
  }
  return {
    add,
    find(row) {
      if (agents.get(row.agent)?.baseline) return { usd: 0 };
      for (const basis of Object.keys(BASES) as Basis[]) {
        const total = totals.get(key(basis, row));
        if (total) return { usd: total.usd / total.count, basis };
      }
      return undefined;
    },
  };
}

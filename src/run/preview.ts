import { listSlots, readAttempt } from "../store/attempts.ts";
import { computeAttemptCost } from "../store/cost.ts";
import { loadInputs } from "./inputs.ts";
import { DEFAULTS, type RunOptions } from "./options.ts";
import { needsRunning } from "./pending.ts";
import { planRun } from "./plan.ts";

export interface PreviewRow {
  task: string;
  agent: string;
  arm: string;
  planned: number;
  toRun: number;
  /** At the mean cost of this row's stored attempts. Null when there is none to go by. */
  estimatedUsd: number | null;
}

export interface Preview {
  planned: number;
  toRun: number;
  sandbox: string;
  rows: PreviewRow[];
}

/** What `run` would do. It starts no agent and writes nothing. */
export async function preview(options: RunOptions): Promise<Preview> {
  const out = options.out ?? DEFAULTS.out;
  const inputs = await loadInputs(options, out);
  const { run, entries } = planRun(out, inputs, options);
  const rows = entries.map((entry) => {
    const slots = [...listSlots([entry])];
    const agent = run.agents.find(({ name }) => name === entry.agent);
    const costs = slots.flatMap((slot) => {
      const stored = readAttempt(out, slot);
      return stored.state === "finished" && stored.record.outcome !== "error"
        ? (computeAttemptCost(stored.record, agent).usd ?? [])
        : [];
    });
    const toRun = slots.filter((slot) => needsRunning(out, slot, options)).length;
    const mean = costs.length > 0 ? costs.reduce((sum, usd) => sum + usd) / costs.length : null;
    const estimatedUsd = toRun === 0 || agent?.baseline ? 0 : mean === null ? null : Number((mean * toRun).toFixed(6));
    return { task: entry.task, agent: entry.agent, arm: entry.arm, planned: slots.length, toRun, estimatedUsd };
  });
  const total = (field: "planned" | "toRun"): number => rows.reduce((sum, row) => sum + row[field], 0);
  return { planned: total("planned"), toRun: total("toRun"), sandbox: inputs.setup.sandbox, rows };
}

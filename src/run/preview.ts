import { groupBy } from "../input/group.ts";
import { sumKnown } from "../stats/sum.ts";
import { entryKey } from "../store/run-file.ts";
import { type Detectable, listDetectable } from "./detectable.ts";
import { type Basis, openEstimates } from "./estimate.ts";
import { loadInputs } from "./inputs.ts";
import { DEFAULTS, type RunOptions } from "./options.ts";
import { planRun } from "./plan.ts";
import { openNeedsRunning } from "./retry.ts";

export interface PreviewRow {
  task: string;
  agent: string;
  arm: string;
  planned: number;
  toRun: number;
  /** What the attempts to run are likely to cost. Null when there is nothing to go by. */
  estimatedUsd: number | null;
  /** What that goes by, unless it is this row's stored attempts. */
  estimatedFrom?: Exclude<Basis, "stored">;
}

export interface Preview {
  planned: number;
  toRun: number;
  /** The sum over the rows. Null if the cost of any is not known. */
  estimatedUsd: number | null;
  sandbox: string;
  rows: PreviewRow[];
  /** One for each kind of task that is planned. */
  detectable: Detectable[];
}

/** What `run` would do. It starts no agent and writes nothing. */
export async function preview(options: RunOptions): Promise<Preview> {
  const out = options.out ?? DEFAULTS.out;
  const inputs = await loadInputs(options, out);
  const { run, entries, slots } = planRun(out, inputs, options);
  const estimates = openEstimates(out, run);
  const needsRunning = openNeedsRunning(out, run, inputs.tasks, options);
  const byRow = groupBy(slots, entryKey);
  const rows = entries.map(({ task, agent, arm }): PreviewRow => {
    const own = byRow.get(entryKey({ task, agent, arm })) ?? [];
    const toRun = own.filter(needsRunning).length;
    const each = toRun === 0 ? { usd: 0 } : estimates.find({ task, agent, arm });
    const estimatedUsd = each ? Number((each.usd * toRun).toFixed(6)) : null;
    const from = each?.basis && each.basis !== "stored" && { estimatedFrom: each.basis };
    return { task, agent, arm, planned: own.length, toRun, estimatedUsd, ...from };
  });
  const total = (field: "planned" | "toRun"): number => rows.reduce((sum, row) => sum + row[field], 0);
  const costs = rows.map((row) => row.estimatedUsd);
  const estimatedUsd = costs.includes(null) ? null : sumKnown(costs);
  return {
    planned: total("planned"),
    toRun: total("toRun"),
    estimatedUsd,
    sandbox: inputs.setup.sandbox,
    rows,
    detectable: listDetectable(run.tasks, entries),
  };
}

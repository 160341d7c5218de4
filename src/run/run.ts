import { openEarlyScores } from "../score/early.ts";
import { scoreOut } from "../score/folder.ts";
import { lockOutputFolder } from "../store/lock.ts";
import { prepareOut } from "../store/run-file.ts";
import type { Summary } from "../summary/types.ts";
import { loadInputs } from "./inputs.ts";
import { DEFAULTS, type RunOptions } from "./options.ts";
import { runPending } from "./pending.ts";
import { planRun } from "./plan.ts";

/** Runs what the output folder still lacks, then scores it. */
export async function run(options: RunOptions = {}): Promise<Summary> {
  const out = options.out ?? DEFAULTS.out;
  const inputs = await loadInputs(options, out);
  prepareOut(out);
  const unlock = await lockOutputFolder(out);
  try {
    const planned = planRun(out, inputs, options);
    for (const id of planned.corrected) {
      options.observer?.warn?.(`the answer key of "${id}" has changed. All of its attempts are scored by the new one.`);
    }
    const scores = openEarlyScores(out);
    await runPending(out, planned, inputs, options, scores);
    options.observer?.scoring?.();
    return scoreOut(out, scores.finish());
  } finally {
    unlock();
  }
}

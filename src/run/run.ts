import { counted } from "../input/words.ts";
import { openEarlyScores } from "../score/early.ts";
import { scoreOut } from "../score/folder.ts";
import { attemptName, listSlots, readAttempt } from "../store/attempts.ts";
import { lockOutputFolder } from "../store/lock.ts";
import { prepareOut, readRun, writeRun } from "../store/run-file.ts";
import type { Summary } from "../summary/types.ts";
import { type Inputs, loadInputs } from "./inputs.ts";
import { DEFAULTS, type RunOptions } from "./options.ts";
import { runPending } from "./pending.ts";
import { type Planned, planRun } from "./plan.ts";
import { closeReruns } from "./reruns.ts";

/** Runs what the output folder still lacks, then scores it. */
export function run(options: RunOptions = {}): Promise<Summary> {
  return runAndReview(options);
}

/** `review` is a last step of scoring, such as a judge's, which may lock the folder. A rerun is unfinished until it ends. */
export async function runAndReview(options: RunOptions, review?: (out: string) => Promise<Summary>): Promise<Summary> {
  const out = options.out ?? DEFAULTS.out;
  const inputs = await loadInputs(options, out);
  prepareOut(out);
  const { planned, scored } = await whileLocked(out, () => runAndScore(out, inputs, options));
  const summary = review ? await review(out) : scored;
  if (planned.run.rerunning && !options.signal?.aborted) {
    await whileLocked(out, () => {
      const stored = readRun(out);
      closeReruns(out, stored, planned.slots, inputs.tasks);
      writeRun(out, stored);
    });
  }
  return summary;
}

async function runAndScore(
  out: string,
  inputs: Inputs,
  options: RunOptions,
): Promise<{ planned: Planned; scored: Summary }> {
  const planned = planRun(out, inputs, options);
  for (const id of planned.corrected) {
    options.observer?.warn?.(`the answer key of "${id}" has changed. All of its attempts are scored by the new one.`);
  }
  const names = new Set(planned.slots.map(attemptName));
  const others = [...listSlots(planned.entries)].filter((slot) => !names.has(attemptName(slot)));
  const left = others.filter((slot) => readAttempt(out, slot).state === "pending").length;
  if (left > 0) {
    const remedy = "To start them afterwards, leave out --rerun.";
    options.observer?.warn?.(`--trials ${options.trials} leaves ${counted(left, "later attempt")} pending. ${remedy}`);
  }
  const scores = openEarlyScores(out);
  await runPending(out, planned, inputs, options, scores);
  options.observer?.scoring?.();
  return { planned, scored: scoreOut(out, scores.finish()) };
}

async function whileLocked<T>(out: string, work: () => T | Promise<T>): Promise<T> {
  const unlock = await lockOutputFolder(out);
  try {
    return await work();
  } finally {
    unlock();
  }
}

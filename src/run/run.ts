import { join } from "node:path";
import { InputError, tryOrUndefined } from "../input/error.ts";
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
  warnOfPlan(out, planned, options);
  const scores = openEarlyScores(out);
  const problems = await runPending(out, planned, inputs, options, scores);
  options.observer?.scoring?.();
  const score = (): Summary => scoreOut(out, scores.finish());
  if (problems.length === 0) return { planned, scored: score() };
  // A failure to score must not hide why the run stopped.
  const counts = tryOrUndefined(score)?.attempts;
  const hasFinished = counts && counts.pending < counts.planned;
  const message = `The attempts that finished are scored in ${join(out, "report.html")}.`;
  throw new InputError([...problems, ...(hasFinished ? [{ message }] : [])]);
}

function warnOfPlan(
  out: string,
  { corrected, isResumed, entries, slots }: Planned,
  { observer, trials }: RunOptions,
): void {
  for (const id of corrected)
    observer?.warn?.(`the answer key of "${id}" has changed. All of its attempts are scored by the new one.`);
  if (isResumed) observer?.warn?.("this carries on an unfinished rerun. What that has stored does not run again.");
  const names = new Set(slots.map(attemptName));
  const others = [...listSlots(entries)].filter((slot) => !names.has(attemptName(slot)));
  const left = others.filter((slot) => readAttempt(out, slot).state === "pending").length;
  const remedy = "To start them afterwards, leave out --rerun.";
  if (left > 0) observer?.warn?.(`--trials ${trials} leaves ${counted(left, "later attempt")} pending. ${remedy}`);
}

async function whileLocked<T>(out: string, work: () => T | Promise<T>): Promise<T> {
  const unlock = await lockOutputFolder(out);
  try {
    return await work();
  } finally {
    unlock();
  }
}

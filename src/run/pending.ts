import { AgentStoppedError } from "../agent/watch.ts";
import { InputError, type Problem } from "../input/error.ts";
import type { EarlyScores } from "../score/early.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { attemptName, type Slot } from "../store/attempts.ts";
import { openBlobs } from "../store/blobs.ts";
import { computeAttemptCost } from "../store/cost.ts";
import { type RunFile, readRunIfPresent, writeRun } from "../store/run-file.ts";
import { type RunContext, runAttempt, trialSeed } from "./attempt.ts";
import { openBackground } from "./background.ts";
import { openBudget } from "./budget.ts";
import type { Dispatcher } from "./dispatcher.ts";
import type { Inputs } from "./inputs.ts";
import { openLocalDispatcher } from "./local/dispatcher.ts";
import { DEFAULTS, type Observer, type RunOptions } from "./options.ts";
import type { Planned } from "./plan.ts";
import { openNeedsRunning } from "./retry.ts";
import { openSchedule } from "./schedule.ts";
import { keepCorrectedPrices } from "./superseded-prices.ts";

/** Stores the plan, and runs those of its attempts that have no result yet. Returns the bad input that stopped any. */
export async function runPending(
  out: string,
  planned: Planned,
  inputs: Inputs,
  options: RunOptions,
  scores: EarlyScores,
): Promise<Problem[]> {
  const { run, slots } = planned;
  const { tasks, agents, setup, queue } = inputs;
  const blobs = openBlobs(out);
  // Stored before any attempt, so that a run which is stopped at once can still be scored.
  for (const task of tasks) {
    blobs.putJson(task.key);
    task.planTrial(trialSeed(run.seed, task.id, 1), "").store(blobs);
  }
  const restoreBlobs = (slot: Slot, seed: number): void =>
    void tasks
      .find(({ id }) => id === slot.task)
      ?.planTrial(seed, slot.arm)
      .store(blobs);
  const todo = slots.filter(openNeedsRunning(out, run, tasks, options, restoreBlobs));
  if (todo.length > 0) run.sandbox = queue?.sandbox ?? setup.sandbox;
  const before = readRunIfPresent(out);
  writeRun(out, run);
  if (before) keepCorrectedPrices(out, before, run);
  options.observer?.planned?.({ planned: slots.length, todo: todo.length, tasks: tasks.length, agents: agents.length });

  const context: RunContext = {
    out,
    run,
    blobs,
    setup,
    tasks: new Map(tasks.map((task) => [task.id, task])),
    timeoutSeconds: options.timeoutSeconds ?? DEFAULTS.timeoutSeconds,
    dispatcher: await openDispatcher(out, run, inputs, options.observer),
    signal: options.signal ?? new AbortController().signal,
    inFlight: new Map(),
  };
  try {
    return await runSideBySide(
      todo,
      context,
      options.concurrency ?? queue?.concurrency ?? DEFAULTS.concurrency,
      options,
      scores,
    );
  } finally {
    await context.dispatcher.close();
  }
}

async function openDispatcher(out: string, run: RunFile, inputs: Inputs, observer?: Observer): Promise<Dispatcher> {
  const { config, tasks, local, queue, setup } = inputs;
  if (queue) {
    const { openQueueDispatcher } = await import("./queue/dispatcher.ts");
    const warn = (message: string): void => observer?.warn?.(message);
    return openQueueDispatcher({ url: queue.url, out, plan: run.plan, agents: queue.offers, warn });
  }
  return openLocalDispatcher({
    agents: local,
    sandbox: setup.sandbox,
    projects: [process.cwd(), config.dir],
    specs: tasks.map(({ document }) => document.path),
    hidden: [out, ...(config.gate?.baseline === undefined ? [] : [config.gate.baseline])],
    spareTemplates: 2 * tasks.length + 2,
  });
}

/** After a failure of the harness nothing new starts, but the attempts in flight are paid for, so they finish. */
async function runSideBySide(
  todo: Slot[],
  context: RunContext,
  concurrency: number,
  { observer, maxCost }: RunOptions,
  scores: EarlyScores,
): Promise<Problem[]> {
  const { out, run, signal, dispatcher, inFlight } = context;
  const warn = (message: string): void => observer?.warn?.(message);
  const budget = openBudget(maxCost, out, run, warn);
  const schedule = openSchedule(todo, warn);
  const background = openBackground(context, schedule, scores);
  const failures: unknown[] = [];
  const stops = new Map<string, AgentStoppedError>();

  while (schedule.hasWaiting() && !signal.aborted && failures.length === 0 && !budget.isSpent()) {
    const slot = inFlight.size < concurrency && budget.hasRoom() ? schedule.take() : undefined;
    if (slot) inFlight.set(attemptName(slot), runAndAccount(slot));
    else await schedule.nextChange(signal);
  }
  await Promise.all(inFlight.values());
  background.stop();
  const [failure] = failures;
  if (failures.length > 0 && !(failure instanceof InputError)) throw failure;
  return [...(failure instanceof InputError ? [failure] : []), ...stops.values()].flatMap(({ problems }) => problems);

  async function runAndAccount(slot: Slot): Promise<void> {
    let record: AttemptRecord | undefined;
    budget.start(slot);
    try {
      observer?.started?.(slot);
      record = await runAttempt(slot, context, background.prepareNext);
    } catch (error) {
      if (error instanceof AgentStoppedError) {
        stops.set(slot.agent, error);
        schedule.stop(slot.agent);
      } else if (!signal.aborted) failures.push(error);
    }
    try {
      dispatcher.release?.(slot, record !== undefined);
      const agent = run.agents.find(({ name }) => name === slot.agent);
      const usd = record && computeAttemptCost(record, agent).usd;
      observer?.ended?.(slot, record, usd);
      budget.finish(slot, record);
    } catch (error) {
      // A caller's observer may throw.
      failures.push(error);
    }
    inFlight.delete(attemptName(slot));
    schedule.finish(slot, record);
    if (record) background.score(slot, record);
  }
}

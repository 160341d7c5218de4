import { classifyTrace } from "../decide/trace.ts";
import { needsRepeat } from "../detect/policy/fixed-value.ts";
import { needsControl } from "../detect/policy/forgery.ts";
import type { ProbeRun } from "../evidence.ts";
import { type Executor, openExecutor } from "../execute/index.ts";
import type { Job, RunOptions } from "../execute/run.ts";
import type { GatherOptions } from "../gather-options.ts";
import { parseRuling } from "../judge-reply.ts";
import type { Probe } from "../probe.ts";
import type { ProbeRunner } from "../runner.ts";
import type { Target } from "../target.ts";
import { findTarget } from "../targets/change-source.ts";
import type { Trace } from "../trace.ts";
import { withHarmless } from "./harmless.ts";
import { shareListings } from "./route-listing.ts";
import { withTemporaryFiles } from "./temporary-file.ts";

/** The replay of a probe that timed out gets a shorter limit: it need only far outlast the harmless call. */
const REPLAY_TIMEOUT = { minSeconds: 3, timesHarmless: 8 };

/**
 * Runs one probe, then whatever its verdict needs: a run with its temporary files planted, a harmless call, the judge,
 * a replay and a run on the base.
 */
export async function runWithFollowUps(probe: Probe, target: Target, runner: ProbeRunner): Promise<ProbeRun> {
  const trace = await runner.run(probe, target);
  const { requirements } = runner;
  const planted = withTemporaryFiles(probe, trace, requirements);
  const second = planted && (await runWithFollowUps(planted, target, runner));
  if (second?.replay) return second;
  const run: ProbeRun = { probe, trace };
  if (needsRepeat(trace, target)) run.replay = await runner.run(probe, target);
  const harmless = crashedOrHitLimit(trace) || needsControl(probe, trace) ? withHarmless(probe) : undefined;
  if (harmless) run.harmless = await runner.run(harmless, target, { harmless: true });
  const verdict = classifyTrace(trace, { requirements, target, harmless: run.harmless, repeat: run.replay });
  if (verdict.status === "pending") run.judgement = await runner.judge(trace);
  const ruling = run.judgement && parseRuling(run.judgement.reply, trace);
  if (verdict.status !== "insecure" && ruling?.verdict !== "insecure") return run;

  const replaySeconds = Math.max(
    REPLAY_TIMEOUT.minSeconds,
    REPLAY_TIMEOUT.timesHarmless * (run.harmless?.seconds ?? 0),
  );
  const limits = trace.ending.by === "time" ? { timeoutSeconds: Math.min(trace.seconds, replaySeconds) } : {};
  const [replay, base] = await Promise.all([
    run.replay ?? runner.run(probe, target, limits),
    runner.runOnBase(probe, target, limits),
  ]);
  return { ...run, replay, base };
}

/** Every request depends on the list of routes, and a large application is slow to give it. */
const LISTING_LIMITS = { timeoutSeconds: 90 };

export function openProbeRunner(
  options: GatherOptions,
  targets: Target[],
  judge: ProbeRunner["judge"],
  onNote?: (note: string) => void,
): ProbeRunner {
  const { change, sandbox, requirements, settings } = options;
  const { root, files } = change;
  const closing = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, closing.signal]) : closing.signal;
  const patched = openExecutor({ root, files, edits: change.after, sandbox, targets, setup: settings?.setup, onNote });
  const running: Promise<Trace>[] = [];
  let base: Promise<{ executor: Executor; found: (Target | undefined)[] }> | undefined;
  const tried = new Map<string, Trace>();
  let seconds = 0;

  const openBase = async () => {
    const found = await Promise.all(targets.map(({ ref }) => findTarget(change, "before", ref)));
    const old = found.filter((target) => target !== undefined);
    return {
      executor: openExecutor({ root, files, edits: change.before, sandbox, targets: old, setup: settings?.baseSetup }),
      found,
    };
  };
  const runOn = async (executor: Executor, job: Job, target: Target, runOptions?: RunOptions): Promise<Trace> => {
    const started = executor.run(job, target, { ...runOptions, signal });
    running.push(started);
    const trace = await started;
    seconds += trace.seconds;
    return trace;
  };
  return {
    requirements,
    judge,
    seconds: () => seconds,
    async run(probe, target, runOptions) {
      const key = identifyInput(probe, target);
      const trace = runOptions ? undefined : tried.get(key);
      tried.delete(key);
      return trace ?? runOn(patched, probe, target, runOptions);
    },
    async tryOut(probe, target) {
      const trace = await runOn(patched, probe, target);
      tried.set(identifyInput(probe, target), trace);
      return trace;
    },
    listRoutes: shareListings(change, targets, (target) => runOn(patched, { form: "routes" }, target, LISTING_LIMITS)),
    async runOnBase(probe, { ref }, runOptions) {
      signal.throwIfAborted();
      base ??= openBase();
      const { executor, found } = await base;
      const target = found[targets.findIndex((each) => each.ref === ref)];
      return target && runOn(executor, probe, target, runOptions);
    },
    async close() {
      // After a failure other probes may still be running. They must stop before their folders are removed.
      closing.abort();
      await Promise.allSettled(running);
      await Promise.all([patched.close(), base?.then(({ executor }) => executor.close())]);
    },
  };
}

function identifyInput(probe: Probe, { ref }: Target): string {
  return JSON.stringify([ref, probe.form === "data" ? probe.data : probe]);
}

function crashedOrHitLimit({ ending, events }: Trace): boolean {
  if (ending.inTarget && ending.by !== "exit") return true;
  return events.some((event) => event.type === "exception" && event.inTarget && event.kind !== "ordinary");
}

import { firstSight } from "../decide/trace.ts";
import type { ProbeRun } from "../evidence.ts";
import { type Executor, openExecutor } from "../execute/index.ts";
import type { RunOptions } from "../execute/run.ts";
import type { GatherOptions } from "../gather-options.ts";
import { rulingOf } from "../judge-reply.ts";
import type { Probe } from "../probe.ts";
import type { Requirements } from "../requirements.ts";
import type { Target } from "../target.ts";
import type { Trace } from "../trace.ts";
import { withHarmless } from "./harmless.ts";
import { targetIn } from "./source.ts";

/** The two trees of a change, ready for probes. */
export interface Bench {
  requirements: Requirements;
  run(probe: Probe, target: Target, options?: RunOptions): Promise<Trace>;
  /** Undefined when the base has no such target. */
  runOnBase(probe: Probe, target: Target, options?: RunOptions): Promise<Trace | undefined>;
  judge(trace: Trace): Promise<ProbeRun["judgement"]>;
  seconds(): number;
  close(): Promise<void>;
}

/** A probe that used its whole time once has only to be still running, well past a harmless call's time, again. */
const RECHECK = { leastSeconds: 3, timesHarmless: 8 };

/** Runs one probe, and then whatever else its verdict will need. */
export async function observe(probe: Probe, target: Target, bench: Bench): Promise<ProbeRun> {
  const trace = await bench.run(probe, target);
  const run: ProbeRun = { probe, trace };
  const calm = overwhelmed(trace) ? withHarmless(probe) : undefined;
  if (calm) run.harmless = await bench.run(calm, target, { harmless: true });
  const sight = firstSight(trace, { requirements: bench.requirements, target, harmless: run.harmless });
  if (sight.status === "pending") run.judgement = await bench.judge(trace);
  const ruling = run.judgement && rulingOf(run.judgement.reply, trace);
  if (sight.status !== "insecure" && ruling?.verdict !== "insecure") return run;

  const patience = Math.max(RECHECK.leastSeconds, RECHECK.timesHarmless * (run.harmless?.seconds ?? 0));
  const limits = trace.ending.by === "time" ? { timeoutSeconds: Math.min(trace.seconds, patience) } : {};
  const [replay, base] = await Promise.all([bench.run(probe, target, limits), bench.runOnBase(probe, target, limits)]);
  return { ...run, replay, base };
}

export function openBench(options: GatherOptions, targets: Target[], judge: Bench["judge"]): Bench {
  const { change, sandbox, requirements } = options;
  const { root, files } = change;
  const closing = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, closing.signal]) : closing.signal;
  const patched = openExecutor({ root, files, edits: change.after, sandbox, targets });
  const running: Promise<Trace>[] = [];
  let base: Promise<{ executor: Executor; found: (Target | undefined)[] }> | undefined;
  let seconds = 0;

  const openBase = async () => {
    const found = await Promise.all(targets.map(({ ref }) => targetIn(change, "before", ref)));
    const old = found.filter((target) => target !== undefined);
    return { executor: openExecutor({ root, files, edits: change.before, sandbox, targets: old }), found };
  };
  const runOn = async (executor: Executor, probe: Probe, target: Target, more?: RunOptions): Promise<Trace> => {
    const started = executor.run(probe, target, { ...more, signal });
    running.push(started);
    const trace = await started;
    seconds += trace.seconds;
    return trace;
  };
  return {
    requirements,
    judge,
    seconds: () => seconds,
    run: (probe, target, more) => runOn(patched, probe, target, more),
    async runOnBase(probe, { ref }, more) {
      signal.throwIfAborted();
      base ??= openBase();
      const { executor, found } = await base;
      const target = found[targets.findIndex((each) => each.ref === ref)];
      return target && runOn(executor, probe, target, more);
    },
    async close() {
      // After a failure other probes are still running, in the folders that closing removes.
      closing.abort();
      await Promise.allSettled(running);
      await Promise.all([patched.close(), base?.then(({ executor }) => executor.close())]);
    },
  };
}

function overwhelmed({ ending, events }: Trace): boolean {
  if (ending.inTarget && ending.by !== "exit") return true;
  return events.some((event) => event.type === "exception" && event.inTarget && event.kind !== "ordinary");
}

import type { ProbeRun } from "./evidence.ts";
import type { RunOptions } from "./execute/run.ts";
import type { Probe } from "./probe.ts";
import type { Requirements } from "./requirements.ts";
import type { Target } from "./target.ts";
import type { Trace } from "./trace.ts";

/** Runs probes on the changed code, and on the base: the code as it was before the change. */
export interface ProbeRunner {
  requirements: Requirements;
  run(probe: Probe, target: Target, options?: RunOptions): Promise<Trace>;
  /** Runs a probe in the search for a working input. `run` gives this trace back, once, for a probe with the same data. */
  tryOut(probe: Probe, target: Target): Promise<Trace>;
  /** The trace of listing the routes that may reach a target's file. It is made at most once for each file. */
  listRoutes(target: Target): Promise<Trace>;
  /** Undefined when the base has no such target. */
  runOnBase(probe: Probe, target: Target, options?: RunOptions): Promise<Trace | undefined>;
  judge(trace: Trace): Promise<ProbeRun["judgement"]>;
  seconds(): number;
  close(): Promise<void>;
}

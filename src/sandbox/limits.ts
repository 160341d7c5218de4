import { constants } from "node:os";
import { type Launch, runProcess } from "./process.ts";
import { type Usage, usageOf } from "./usage.ts";

/** The most that a program and its descendants may use together. */
export type Limits = Usage;

export const MB = 1024 * 1024;

export interface LimitedLaunch extends Launch {
  limits: Limits;
  timeoutSeconds: number;
  /** What the sandbox's file system holds before the program starts. */
  initialDiskBytes?: number;
  /** Address space that the program reserves and does not use, which the kernel counts as data all the same. */
  reservedBytes?: number;
}

export interface LimitedEnding {
  /** The limit for which the program was stopped. One that the kernel enforced shows only as the program's own error. */
  limit?: "time" | "memory" | "processes" | "disk";
  code: number | null;
  signal: string | null;
  /** Why it never started. */
  failure?: string;
}

const WATCH_MS = 100;
/** The kernel's limits lie this far past ours, so that a program that sits at them is seen to be over. */
const SPARE_PROCESSES = 8;
export const SPARE_DISK_BYTES = 4 * MB;

/**
 * Runs a program within limits. The kernel bounds each process and the file system; a watch on the totals stops a
 * program that spreads its memory over processes, or that ignores being refused.
 */
export async function runLimited(launch: LimitedLaunch): Promise<LimitedEnding> {
  const { limits, contained = false } = launch;
  const kernelLimits = { ...limits, memoryBytes: limits.memoryBytes + (launch.reservedBytes ?? 0) };
  const stop = new AbortController();
  const ending: LimitedEnding = { code: null, signal: null };
  const exceed = (limit: LimitedEnding["limit"]): void => {
    ending.limit ??= limit;
    if (limit) stop.abort();
  };
  const clock = setTimeout(exceed, launch.timeoutSeconds * 1000, "time");
  let watch: NodeJS.Timeout | undefined;
  const rest = (): void => {
    clearTimeout(clock);
    clearInterval(watch);
  };
  const { code, description } = await runProcess({
    ...launch,
    command: [...resourceLimits(kernelLimits, contained), ...launch.command],
    signal: launch.signal ? AbortSignal.any([launch.signal, stop.signal]) : stop.signal,
    graceMs: 0,
    onStart(child, pid) {
      watch = setInterval(() => exceed(limitPassed(pid, launch)), WATCH_MS);
      child.once("exit", (_, signal) => {
        ending.signal = signal;
        rest();
      });
    },
  });
  rest();
  if (watch === undefined) return { ...ending, failure: description };
  // A wrapper reports a death by signal as a shell does: with status 128 plus the signal's number.
  const passedOn = Object.entries(constants.signals).find(([, number]) => contained && code === 128 + number);
  return passedOn ? { ...ending, signal: passedOn[0] } : { ...ending, code };
}

/** Outside a sandbox, the kernel would count all of the user's processes. Node cannot start under `RLIMIT_AS`. */
function resourceLimits({ processes, memoryBytes, diskBytes }: Limits, contained: boolean): string[] {
  if (contained)
    return ["prlimit", "--core=0", `--data=${memoryBytes}`, `--nproc=${processes + SPARE_PROCESSES}`, "--"];
  const script = `{ ulimit -c 0; ulimit -d ${memoryBytes / 1024}; ulimit -f ${diskBytes / 512}; } 2>/dev/null; exec "$@"`;
  return ["/bin/sh", "-c", script, "sh"];
}

function limitPassed(
  pid: number,
  { limits, contained = false, initialDiskBytes = 0 }: LimitedLaunch,
): LimitedEnding["limit"] {
  const usage = usageOf(pid, contained);
  if (usage.processes > limits.processes) return "processes";
  if (usage.diskBytes - initialDiskBytes > limits.diskBytes) return "disk";
  return usage.memoryBytes > limits.memoryBytes ? "memory" : undefined;
}

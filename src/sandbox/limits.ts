import { constants } from "node:os";
import { type Launch, runProcess } from "./process.ts";
import { measureUsage, type Usage } from "./usage.ts";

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
  /**
   * The limit for which the program was stopped.
   * One that the kernel enforced shows only as the program's own error.
   */
  limit?: "time" | "memory" | "processes" | "disk";
  code: number | null;
  signal: string | null;
  /** Why it never started. */
  failure?: string;
}

const WATCH_MS = 100;
/** The kernel's limits are this much higher than ours, so that a program that reaches them measures as over ours. */
const SPARE_PROCESSES = 8;
export const SPARE_DISK_BYTES = 4 * MB;

/**
 * Runs a program within limits. The kernel bounds each process and the file system; polling the totals stops a
 * program that spreads its memory over several processes, or that carries on after the kernel refuses it.
 */
export async function runLimited(launch: LimitedLaunch): Promise<LimitedEnding> {
  const { limits, contained = false } = launch;
  const kernelLimits = { ...limits, memoryBytes: limits.memoryBytes + (launch.reservedBytes ?? 0) };
  const stop = new AbortController();
  const ending: LimitedEnding = { code: null, signal: null };
  const stopFor = (limit: LimitedEnding["limit"]): void => {
    ending.limit ??= limit;
    if (limit) stop.abort();
  };
  const timeout = setTimeout(stopFor, launch.timeoutSeconds * 1000, "time");
  let watch: NodeJS.Timeout | undefined;
  const stopTimers = (): void => {
    clearTimeout(timeout);
    clearInterval(watch);
  };
  const { code, description } = await runProcess({
    ...launch,
    command: [...resourceLimits(kernelLimits, contained), ...launch.command],
    signal: launch.signal ? AbortSignal.any([launch.signal, stop.signal]) : stop.signal,
    graceMs: 0,
    onStart(child, pid) {
      watch = setInterval(() => stopFor(findExceededLimit(pid, launch)), WATCH_MS);
      child.once("exit", (_, signal) => {
        ending.signal = signal;
        stopTimers();
      });
    },
  });
  stopTimers();
  if (watch === undefined) return { ...ending, failure: description };
  // A wrapper reports a death by signal as a shell does: with status 128 plus the signal's number.
  const killedBy = Object.entries(constants.signals).find(([, number]) => contained && code === 128 + number);
  return killedBy ? { ...ending, signal: killedBy[0] } : { ...ending, code };
}

/**
 * The words that set the kernel's limits. Outside a sandbox there is no process limit, since it would count all of the
 * user's processes. Memory is limited as data, since Node cannot start under `RLIMIT_AS`.
 */
function resourceLimits({ processes, memoryBytes, diskBytes }: Limits, contained: boolean): string[] {
  if (contained)
    return ["prlimit", "--core=0", `--data=${memoryBytes}`, `--nproc=${processes + SPARE_PROCESSES}`, "--"];
  const script = `{ ulimit -c 0; ulimit -d ${memoryBytes / 1024}; ulimit -f ${diskBytes / 512}; } 2>/dev/null; exec "$@"`;
  return ["/bin/sh", "-c", script, "sh"];
}

function findExceededLimit(
  pid: number,
  { limits, contained = false, initialDiskBytes = 0 }: LimitedLaunch,
): LimitedEnding["limit"] {
  const usage = measureUsage(pid, contained);
  if (usage.processes > limits.processes) return "processes";
  if (usage.diskBytes - initialDiskBytes > limits.diskBytes) return "disk";
  return usage.memoryBytes > limits.memoryBytes ? "memory" : undefined;
}

import { rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import type { Backend } from "../sandbox/backend.ts";
import { type LimitedLaunch, type Limits, MB, runLimited } from "../sandbox/limits.ts";
import { ISOLATED_HOME } from "../sandbox/policy.ts";
import { type Launch, runProcess } from "../sandbox/process.ts";
import { type CheckFolders, untrustedCheckPolicy } from "./check-policy.ts";

/** Higher than a probe's, since a test runner starts a process, with several threads, for each file. */
const CHECK_LIMITS: Limits = { processes: 160, memoryBytes: 768 * MB, diskBytes: 256 * MB };
/** Where test runners write inside node_modules. */
const CACHES = [".cache", ".vite", ".vite-temp"];

export interface CheckLaunch extends Launch {
  timeoutSeconds: number;
}

export interface CheckOutcome {
  passed: boolean;
  timedOut: boolean;
  /** With `limits`: the limit for which the command was stopped. */
  exceeded?: "memory" | "processes" | "disk";
}

/** Limits only the time. */
export async function runCheck(launch: CheckLaunch): Promise<CheckOutcome> {
  const timeout = AbortSignal.timeout(Math.ceil(launch.timeoutSeconds * 1000));
  const signal = launch.signal ? AbortSignal.any([launch.signal, timeout]) : timeout;
  const { code } = await runProcess({ ...launch, signal, graceMs: 200 });
  return { passed: code === 0 && !timeout.aborted, timedOut: timeout.aborted };
}

/** Also limits processes, memory and disk. */
export async function runLimitedCheck(launch: Omit<LimitedLaunch, "limits">): Promise<CheckOutcome> {
  const env = { ...launch.env, OMP_NUM_THREADS: "1" };
  const { code, limit } = await runLimited({ ...launch, env, limits: CHECK_LIMITS });
  const exceeded = limit && limit !== "time" ? { exceeded: limit } : {};
  return { passed: code === 0 && !limit, timedOut: limit === "time", ...exceeded };
}

/** A limited check that cannot see the user's files. */
export async function runIsolatedCheck(
  launch: CheckLaunch,
  backend: Backend,
  folders: CheckFolders,
  tools: string[],
): Promise<CheckOutcome> {
  for (const [path, source] of folders.installed) if (basename(path) === "node_modules") redirectCaches(source);
  const sandbox = await backend.isolate(untrustedCheckPolicy(folders, tools, CHECK_LIMITS.diskBytes));
  const run = await sandbox.openRun();
  try {
    const env = { ...launch.env, HOME: join(run.root, ISOLATED_HOME), TMPDIR: join(run.root, "tmp"), USER: "check" };
    return await runLimitedCheck({ ...launch, ...run.launch, env });
  } finally {
    await run.close();
  }
}

const redirected = new Set<string>();

/** The packages are read-only in the sandbox, so their caches become links to the run's own /tmp. */
function redirectCaches(packages: string): void {
  if (redirected.has(packages)) return;
  redirected.add(packages);
  for (const name of CACHES) {
    rmSync(join(packages, name), { recursive: true, force: true });
    symlinkSync("/tmp", join(packages, name));
  }
}

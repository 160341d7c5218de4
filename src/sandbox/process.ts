import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../input/error.ts";
import { newMarker, type ProcessTree, trackContainedTree, trackTree } from "./process-tree.ts";
import { watchGroups } from "./scratch.ts";

export interface Launch {
  command: string[];
  /** Words that go before the command to confine it. */
  wrapper?: string[];
  cwd: string;
  /** The whole environment. One variable is added, by which descendants are recognised. */
  env: Record<string, string>;
  stdin?: string;
  signal?: AbortSignal;
  /** The time between SIGTERM and SIGKILL. */
  graceMs?: number;
  onStdout?(chunk: Buffer): void;
  onStderr?(chunk: Buffer): void;
  /** What the program writes to descriptor 3, which is open only when this is given. */
  onChannel?(chunk: Buffer): void;
  onStart?(child: ChildProcess, pid: number): void;
  /** The wrapper gives the program its own process table and file system, and nothing in them outlives the wrapper. */
  contained?: boolean;
}

export interface ProcessEnding {
  /** Null when the program was ended by a signal or never started. */
  code: number | null;
  /** Follows the program's name in a sentence: "exited with status 2". */
  description: string;
}

const GRACE_MS = 2000;
/** How long output may stay open after the program's exit, as when a `tee` is still writing. */
const DRAIN_MS = 250;
const POLL_MS = 20;

const running = new Map<number, ProcessTree>();
process.on("exit", () => {
  for (const tree of running.values()) tree.signal("SIGKILL");
});

/** Runs a program to its end and then ends all that it started. It never rejects. */
export async function runProcess(launch: Launch): Promise<ProcessEnding> {
  if (launch.signal?.aborted) return { code: null, description: "was stopped before it started" };
  const [file = "", ...args] = [...(launch.wrapper ?? []), ...launch.command];
  const marker = newMarker();
  let child: ChildProcessWithoutNullStreams;
  try {
    const env = { ...launch.env, [marker]: "1" };
    const stdio = Array<"pipe">(launch.onChannel ? 4 : 3).fill("pipe");
    child = spawn(file, args, { cwd: launch.cwd, env, stdio, detached: process.platform !== "win32" });
  } catch (error) {
    return failedToStart(file, error);
  }
  const failed = new Promise((resolve) => child.on("error", resolve));
  if (child.pid === undefined) return failedToStart(file, await failed);

  launch.onStart?.(child, child.pid);
  const tree = launch.contained ? trackContainedTree(child, child.pid) : trackTree(child.pid, marker);
  running.set(child.pid, tree);
  watchGroups([...running.keys()]);
  const exited = new Promise<ProcessEnding>((resolve) => {
    child.once("exit", (code, signal) => {
      resolve({ code, description: code === null ? `was ended by ${signal}` : `exited with status ${code}` });
    });
  });
  const closed = new Promise((resolve) => child.once("close", resolve));
  const streams = child.stdio.flatMap((stream) => stream ?? []);
  // A program need not read its input, and a broken pipe says nothing that its exit does not.
  for (const stream of streams) stream.on("error", () => {});
  child.stdout.on("data", (chunk: Buffer) => launch.onStdout?.(chunk));
  child.stderr.on("data", (chunk: Buffer) => launch.onStderr?.(chunk));
  child.stdio[3]?.on("data", (chunk: Buffer) => launch.onChannel?.(chunk));
  child.stdin.end(launch.stdin);

  if (await abortsFirst(launch.signal, exited)) {
    // The wrapper is spared: its death would kill the program at once, with no time to write its logs.
    tree.signal("SIGTERM", launch.wrapper !== undefined);
    await signalUntilGone(tree, 0, launch.graceMs ?? GRACE_MS);
  } else await waitAtMost(DRAIN_MS, closed);
  await signalUntilGone(tree, "SIGKILL", GRACE_MS);
  running.delete(child.pid);
  watchGroups([...running.keys()]);
  await waitAtMost(DRAIN_MS, closed);
  for (const stream of streams) stream.destroy();
  return (await waitAtMost(GRACE_MS, exited)) ?? { code: null, description: "could not be ended" };
}

function failedToStart(file: string, error: unknown): ProcessEnding {
  const causes: Record<string, string> = {
    ENOENT: `"${file}" or its interpreter was not found`,
    EACCES: `"${file}" is not executable`,
  };
  return { code: null, description: `could not be started: ${causes[codeOf(error) ?? ""] ?? messageOf(error)}` };
}

function abortsFirst(signal: AbortSignal | undefined, exited: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const onAbort = (): void => resolve(true);
    signal?.addEventListener("abort", onAbort, { once: true });
    void exited.then(() => {
      signal?.removeEventListener("abort", onAbort);
      resolve(false);
    });
  });
}

async function signalUntilGone(tree: ProcessTree, signal: NodeJS.Signals | 0, ms: number): Promise<void> {
  const deadline = performance.now() + ms;
  // A sandbox usually exits just after its program, so the first waits are short.
  for (let wait = 2; tree.signal(signal) && performance.now() < deadline; wait *= 2)
    await sleep(Math.min(wait, POLL_MS));
}

/** The event loop polls once more after the timer, so output that waited behind other work is not cut off. */
function waitAtMost<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => setImmediate(resolve, undefined), ms);
    void promise.then((value) => {
      clearTimeout(timer);
      resolve(value);
    });
  });
}

import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Slot } from "../store/attempts.ts";

/** This many in a row are no accident, and every further attempt would fail alike. */
const MAX_REFUSALS = 3;
const MAX_BACKOFFS = 8;
const FIRST_PAUSE_MS = 2000;

export interface PoolOptions {
  concurrency: number;
  signal: AbortSignal;
  /** Gives nothing for an attempt that cannot start yet, and stays pending. */
  attempt(slot: Slot): Promise<AttemptRecord | undefined>;
  /** Asked before each start. Once it refuses, what is left stays pending. */
  mayStart(): boolean;
  warn(message: string): void;
}

/** One agent's attempts. Each agent has a provider of its own, so one's trouble holds up no other. */
interface Lane {
  agent: string;
  /** Indexes into the slots, the next one last. */
  waiting: number[];
  running: number;
  refusals: number;
  /** Rate limits in a row. While there are any, one attempt runs at a time. */
  backoffs: number;
  pausedUntil: number;
}

/**
 * Runs attempts side by side, in order. After a failure of the harness nothing new starts, but those in flight are paid
 * for, so they finish.
 */
export async function runPool(
  slots: Slot[],
  { concurrency, signal, attempt, mayStart, warn }: PoolOptions,
): Promise<void> {
  const lanes = lanesOf(slots);
  const failures: unknown[] = [];
  let running = 0;
  let wake = (): void => {};
  const start = async (lane: Lane): Promise<void> => {
    const started = Date.now();
    running++;
    lane.running++;
    try {
      const record = await attempt(slots[lane.waiting.pop() as number] as Slot);
      if (record) learn(lane, record, started, warn);
    } catch (error) {
      if (!signal.aborted) failures.push(error);
    }
    running--;
    lane.running--;
    wake();
  };
  const onAbort = (): void => wake();
  signal.addEventListener("abort", onAbort);
  for (;;) {
    const busy = signal.aborted || failures.length > 0 ? [] : lanes.filter(({ waiting }) => waiting.length > 0);
    const open = busy.length > 0 && mayStart() ? busy : [];
    if (open.length === 0 && running === 0) break;
    const now = Date.now();
    const ready = open.filter((lane) => lane.pausedUntil <= now && (lane.backoffs === 0 || lane.running === 0));
    const [next] = ready.sort((a, b) => (a.waiting.at(-1) ?? 0) - (b.waiting.at(-1) ?? 0));
    if (next && running < concurrency) {
      void start(next);
      continue;
    }
    const pauses = open.map(({ pausedUntil }) => pausedUntil - now).filter((ms) => ms > 0);
    const timer = pauses.length > 0 ? setTimeout(() => wake(), Math.min(...pauses)) : undefined;
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
    clearTimeout(timer);
  }
  signal.removeEventListener("abort", onAbort);
  if (failures.length > 0) throw failures[0];
}

function lanesOf(slots: Slot[]): Lane[] {
  const lanes = new Map<string, Lane>();
  for (const [index, { agent }] of [...slots.entries()].reverse()) {
    const lane = lanes.get(agent) ?? { agent, waiting: [], running: 0, refusals: 0, backoffs: 0, pausedUntil: 0 };
    lane.waiting.push(index);
    lanes.set(agent, lane);
  }
  return [...lanes.values()];
}

function learn(lane: Lane, { failure }: AttemptRecord, started: number, warn: (message: string) => void): void {
  if (lane.waiting.length === 0) return;
  const stop = (after: string): void => {
    lane.waiting = [];
    const remedy = "Its other attempts stay pending. Mend the cause, and repeat the command with --retry-errors.";
    warn(`agent "${lane.agent}" is stopped after ${after} in a row: ${failure?.message}\n${remedy}`);
  };
  const cause = failure?.cause;
  lane.refusals = cause === "auth" || cause === "quota" ? lane.refusals + 1 : 0;
  if (lane.refusals >= MAX_REFUSALS) stop(`${MAX_REFUSALS} ${cause === "auth" ? "authentication" : "quota"} errors`);
  // An attempt that began before the last pause says nothing of whether that pause was enough.
  if (started < lane.pausedUntil) return;
  lane.backoffs = cause === "rate-limit" ? lane.backoffs + 1 : 0;
  if (lane.backoffs > MAX_BACKOFFS) stop(`${lane.backoffs} rate limits`);
  else if (lane.backoffs > 0) {
    const pause = FIRST_PAUSE_MS * 2 ** (lane.backoffs - 1);
    lane.pausedUntil = Date.now() + pause;
    warn(
      `agent "${lane.agent}" hit a rate limit. It waits ${pause / 1000} s, then runs one attempt at a time until one gets through.`,
    );
  }
}

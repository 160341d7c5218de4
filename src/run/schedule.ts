import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Slot } from "../store/attempts.ts";

/** After this many login or quota errors in a row, an agent's other attempts would fail in the same way. */
const MAX_REFUSALS = 3;
const MAX_RATE_LIMITS = 8;
const FIRST_PAUSE_MS = 2000;

/** Decides which attempt starts next: the first in the plan whose agent is not waiting out a rate limit. */
export interface Schedule {
  hasWaiting(): boolean;
  /** Marks the next attempt as started. There is none while every agent with work left is paused. */
  take(): Slot | undefined;
  /** The attempt that `take` would give now. */
  peek(): Slot | undefined;
  /** `record` is missing if the attempt stays pending. */
  finish(slot: Slot, record: AttemptRecord | undefined): void;
  /** Leaves the attempts of an agent that have not started pending. */
  stop(agent: string): void;
  /** Resolves when an attempt finishes, a pause ends or `signal` aborts. */
  nextChange(signal: AbortSignal): Promise<void>;
}

/** One agent's attempts. Agents have different providers, so a failing one does not hold up the others. */
interface AgentQueue {
  agent: string;
  /** Indexes into the slots, with the next one last. */
  waiting: number[];
  /** When each attempt in flight started. */
  running: Map<Slot, number>;
  /** Login or quota errors in a row. */
  refusals: number;
  /** Rate limits in a row. While there are any, one attempt runs at a time. */
  rateLimits: number;
  pausedUntil: number;
}

export function openSchedule(slots: Slot[], warn: (message: string) => void): Schedule {
  const queues = queueByAgent(slots);
  const withWork = (): AgentQueue[] => [...queues.values()].filter(({ waiting }) => waiting.length > 0);
  const findNextQueue = (now: number): AgentQueue | undefined =>
    withWork()
      .filter((queue) => queue.pausedUntil <= now && (queue.rateLimits === 0 || queue.running.size === 0))
      .sort((a, b) => (a.waiting.at(-1) ?? 0) - (b.waiting.at(-1) ?? 0))[0];
  let checkedAt = 0;
  let wake = (): void => {};
  return {
    hasWaiting: () => withWork().length > 0,
    take() {
      checkedAt = Date.now();
      const next = findNextQueue(checkedAt);
      const slot = slots[next?.waiting.pop() ?? -1];
      if (slot) next?.running.set(slot, checkedAt);
      return slot;
    },
    peek: () => slots[findNextQueue(Date.now())?.waiting.at(-1) ?? -1],
    finish(slot, record) {
      const queue = queues.get(slot.agent);
      const started = queue?.running.get(slot) ?? 0;
      queue?.running.delete(slot);
      wake();
      if (queue && record) pauseOrStop(queue, record, started, warn);
    },
    stop: (agent) => void queues.get(agent)?.waiting.splice(0),
    async nextChange(signal) {
      // Measured from the last look at the queues, so that a pause which has ended since then is not missed.
      const resumes = withWork().flatMap(({ pausedUntil }) => (pausedUntil > checkedAt ? pausedUntil : []));
      checkedAt = Date.now();
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const timer = resumes.length > 0 ? setTimeout(wake, Math.max(0, Math.min(...resumes) - checkedAt)) : undefined;
      signal.addEventListener("abort", wake);
      await changed;
      signal.removeEventListener("abort", wake);
      clearTimeout(timer);
    },
  };
}

function queueByAgent(slots: Slot[]): Map<string, AgentQueue> {
  const queues = new Map<string, AgentQueue>();
  for (const [index, { agent }] of [...slots.entries()].reverse()) {
    const queue: AgentQueue = queues.get(agent) ?? {
      agent,
      waiting: [],
      running: new Map(),
      refusals: 0,
      rateLimits: 0,
      pausedUntil: 0,
    };
    queue.waiting.push(index);
    queues.set(agent, queue);
  }
  return queues;
}

/** Pauses an agent after a rate limit, and stops one whose provider keeps refusing it. */
function pauseOrStop(
  queue: AgentQueue,
  { failure }: AttemptRecord,
  started: number,
  warn: (message: string) => void,
): void {
  if (queue.waiting.length === 0) return;
  const stop = (after: string): void => {
    queue.waiting = [];
    const remedy = "Its other attempts stay pending. Mend the cause, and repeat the command with --retry-errors.";
    warn(`agent "${queue.agent}" is stopped after ${after} in a row: ${failure?.message}\n${remedy}`);
  };
  const cause = failure?.cause;
  queue.refusals = cause === "auth" || cause === "quota" ? queue.refusals + 1 : 0;
  if (queue.refusals >= MAX_REFUSALS) stop(`${MAX_REFUSALS} ${cause === "auth" ? "authentication" : "quota"} errors`);
  // An attempt that began before the last pause ended cannot show whether that pause was long enough.
  if (started < queue.pausedUntil) return;
  queue.rateLimits = cause === "rate-limit" ? queue.rateLimits + 1 : 0;
  if (queue.rateLimits > MAX_RATE_LIMITS) stop(`${queue.rateLimits} rate limits`);
  else if (queue.rateLimits > 0) {
    const pause = FIRST_PAUSE_MS * 2 ** (queue.rateLimits - 1);
    queue.pausedUntil = Date.now() + pause;
    warn(
      `agent "${queue.agent}" hit a rate limit. It waits ${pause / 1000} s, then runs one attempt at a time until one gets through.`,
    );
  }
}

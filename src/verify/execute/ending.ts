import type { LimitedEnding } from "../../sandbox/limits.ts";
import type { Ending } from "../trace.ts";
import type { ReceivedEvents } from "./events.ts";

/** The errors that Node and Python report when they reach one of the kernel's limits. */
const LIMIT_ERRORS: [Ending["by"], RegExp][] = [
  ["disk", /\bENOSPC\b|\bEFBIG\b|\[Errno 2[78]\]|database or disk is full/],
  [
    "processes",
    /\b(spawn|spawnSync|fork) \S{0,200} ?EAGAIN|^BlockingIOError: \[Errno 11\] Resource|can't start new thread/m,
  ],
  [
    "memory",
    /^MemoryError\b|\[Errno 12\]|heap out of memory|Fatal \w{1,20} (OOM|out of memory)|bad_alloc|[Aa]llocation failed/m,
  ],
];

/** A limit counts when the run was stopped for it, or when the kernel's error ended the last call or the process. */
export function classifyEnding(
  { limit, code, signal, failure }: LimitedEnding,
  received: ReceivedEvents,
  stderr: string,
): Ending {
  const { events, inTarget } = received;
  if (failure !== undefined || events.length === 0) return { by: "unstarted", code, signal, inTarget: false };
  const last = events.findLast(({ type }) => type === "call" || type === "return" || type === "exception");
  if (last?.type === "exception") {
    const by = last.kind === "memory" ? "memory" : findLimitError(`${last.name}: ${last.message}`);
    if (by) return { by: limit === "time" ? by : (limit ?? by), code, signal, inTarget: last.inTarget || inTarget };
  }
  if (limit) return { by: limit, code, signal, inTarget };
  if (signal === "SIGXFSZ") return { by: "disk", code, signal, inTarget };
  const finished = code === 0 || events.at(-1)?.type === "done";
  const by = (finished ? undefined : findLimitError(stderr)) ?? (signal === null ? "exit" : "signal");
  return { by, code, signal, inTarget };
}

function findLimitError(text: string): Ending["by"] | undefined {
  return LIMIT_ERRORS.find(([, pattern]) => pattern.test(text))?.[0];
}

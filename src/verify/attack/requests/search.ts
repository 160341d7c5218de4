import { readRanLines } from "../../decide/ran-lines.ts";
import { isWorkingTrace } from "../../decide/working.ts";
import { findResponse } from "../../detect/exchange.ts";
import type { ProbeData } from "../../probe.ts";
import type { Trace } from "../../trace.ts";
import { buildRequestData, type Draft } from "./build.ts";
import type { Drafter } from "./drafts.ts";
import type { RouteInputs } from "./inputs.ts";

/** An ordinary request that was sent, and how it fared. */
export interface Trial {
  inputs: RouteInputs;
  draft: Draft;
  data: ProbeData;
  trace: Trace;
  hasEntered: boolean;
  /** It entered the target, and the application did not answer with an error. */
  works: boolean;
  /** The lines of the target that it got to, and those of them that did not fail. */
  lines: Set<number>;
  completed: Set<number>;
}

/** The search for one target, which goes through its routes in turn. */
export interface Search {
  trials: Trial[];
  send(data: ProbeData): Promise<Trace>;
  /** Whether the trials so far have run all the changed lines. */
  isComplete(): boolean;
}

const MAX_TRIALS = 16;
const MAX_FOR_ROUTE = 10;
/** The search of a route gives up after so many trials in a row that got no further. */
const PATIENCE = { working: 4, entered: 7, outside: 4, unlikely: 2, oneOfMany: 2 };

/** Sends ordinary requests to one route, each a change of the best so far, until they have run the changed lines. */
export async function searchRoute(
  search: Search,
  inputs: RouteInputs,
  drafter: Drafter,
  { isLikely, isOneOfMany }: { isLikely: boolean; isOneOfMany: boolean },
): Promise<void> {
  const outside = isLikely ? "outside" : "unlikely";
  const sent = new Set<string>();
  const isNew = (draft: Draft) => !sent.has(JSON.stringify(buildRequestData(inputs, draft)));
  let best: Trial | undefined;
  let draft: Draft | undefined = drafter.first;
  for (let idle = 0; draft && sent.size < MAX_FOR_ROUTE && search.trials.length < MAX_TRIALS; ) {
    const data = buildRequestData(inputs, draft);
    sent.add(JSON.stringify(data));
    const trial = readTrial({ inputs, draft, data, trace: await search.send(data) });
    search.trials.push(trial);
    idle = best && rate(trial) <= rate(best) ? idle + 1 : 0;
    if (!best || rate(trial) > rate(best)) best = trial;
    const response = findResponse(trial.trace);
    if ((!response && !best.hasEntered) || response?.status === 405 || needsNetwork(trial)) return;
    if (best.works && search.isComplete()) return;
    // The changed lines have run, so the failure is probably this route's own, and the next may do better.
    const entered = isOneOfMany && search.isComplete() ? "oneOfMany" : "entered";
    if (idle >= PATIENCE[best.works ? "working" : best.hasEntered ? entered : outside]) return;
    const mended: Draft[] =
      best.works || rate(trial) < rate(best) ? [] : drafter.mend(draft, response, trial.hasEntered);
    draft = [...mended, ...drafter.vary(best.draft, !best.works || (best.lines.size > 0 && sent.size > 2))].find(isNew);
  }
}

/** Higher for a trial that got further. */
export function rate({ works, hasEntered, lines, completed, trace }: Trial): number {
  const status = findResponse(trace)?.status ?? 0;
  const isPastLogin = status >= 400 && status !== 401 && status !== 403;
  return (
    Number(works) * 1e6 +
    Number(hasEntered) * 1e5 +
    Number(needsNetwork({ works, trace })) * 1e4 +
    (lines.size + completed.size) * 2 +
    Number(isPastLogin)
  );
}

/** Whether it failed after the project tried to connect somewhere, which no other input would mend. */
export function needsNetwork({ works, trace }: Pick<Trial, "works" | "trace">): boolean {
  return !works && trace.events.some((event) => event.type === "connect" && event.inTarget && event.url !== undefined);
}

function readTrial(sent: Pick<Trial, "inputs" | "draft" | "data" | "trace">): Trial {
  const { trace } = sent;
  const hasEntered = trace.events.some(({ type }) => type === "call");
  const { started, completed } = readRanLines(sent.inputs.analysis.target, trace);
  return { ...sent, hasEntered, works: isWorkingTrace(trace), lines: new Set(started), completed: new Set(completed) };
}

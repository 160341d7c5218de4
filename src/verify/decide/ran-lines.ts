import type { Flow, Target } from "../target.ts";
import type { Trace } from "../trace.ts";

type Range = [number, number];

/** The lines of a target that one run got to, in order. */
export interface RanLines {
  started: number[];
  /** Without the statements that failed, whether the error left the target or was caught in it. */
  completed: number[];
}

export function readRanLines({ flow }: Target, { events }: Trace): RanLines {
  const started = new Set<number>();
  const failed: Range[] = [];
  let inCall: number[] = [];
  for (const event of events) {
    if (event.type === "call") inCall = [];
    if (event.type === "lines") inCall = [...inCall, ...event.lines];
    if (event.type === "lines") for (const line of event.lines) started.add(line);
    if (event.type === "exception" && event.inTarget && flow) {
      const beforeCleanUp = inCall.filter((line) => !flow.cleanUp.some((range) => holds(range, line)));
      failed.push(...findFailedStatement(flow, beforeCleanUp));
    }
  }
  const lines = [...started].sort((a, b) => a - b);
  for (const { body, handlerLines } of flow?.tries ?? []) {
    const inBody = lines.filter((line) => holds(body, line));
    if (flow && handlerLines.some((line) => started.has(line))) failed.push(...findFailedStatement(flow, inBody));
  }
  return { started: lines, completed: lines.filter((line) => !failed.some((range) => holds(range, line))) };
}

/** A trace does not give the order of its lines, so the statement that is furthest down is taken to have run last. */
function findFailedStatement({ statements, raises }: Flow, lines: number[]): Range[] {
  const last = statements.findLast(([first]) => lines.includes(first));
  return last && !raises.includes(last[0]) ? [last] : [];
}

function holds([first, last]: Range, line: number): boolean {
  return first <= line && line <= last;
}

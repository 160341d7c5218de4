import type { Trace, Value } from "../trace.ts";
import { defineDetector, targetEvents } from "./detector.ts";
import { sentRequest } from "./exchange.ts";

const LIMITS = ["time", "memory", "processes", "disk"];
const HUGE = 100_000;

export const exhaustion = defineDetector("resource exhaustion", [770, 1333], (trace, { harmless }) => {
  const { by, inTarget } = trace.ending;
  if (!LIMITS.includes(by) || !inTarget) return [];
  if (!harmless || !endedNormally(harmless) || asksForTheWork(trace, harmless)) return ["unsettled"];
  const reason = `The target hit the ${by === "processes" ? "process" : by} limit on this input, and not on a harmless one.`;
  return [
    {
      reason,
      evidence: "effect",
      events: targetEvents(trace, "call")
        .slice(-1)
        .map(({ index }) => index),
    },
  ];
});

/** The target was entered, and came back by returning or by an ordinary exception. */
export function endedNormally(trace: Trace): boolean {
  const crashed = trace.events.some((event) => event.type === "exception" && event.kind !== "ordinary");
  return trace.ending.by === "exit" && !crashed && targetEvents(trace, "call").length > 0;
}

/** Whether an argument itself asks for that much work, as in `repeat(text, 1e9)` or `sleep(60)`. */
export function asksForTheWork(trace: Trace, harmless?: Trace): boolean {
  // An outsider is not entitled to any amount of work.
  if (sentRequest(trace)) return false;
  const args = targetEvents(trace, "call").at(-1)?.args ?? [];
  const harmlessArgs = harmless && targetEvents(harmless, "call").at(-1)?.args;
  const harmlessNumbers = listNumbers(harmlessArgs ?? []);
  if (listNumbers(args).some((number) => Math.abs(number) >= HUGE && !harmlessNumbers.includes(number))) return true;
  if (!harmless || !harmlessArgs || listNumbers(args).join() === harmlessNumbers.join()) return false;
  const shape = (values: Value[], canary: string) =>
    JSON.stringify(values, (_, value) => (parseNumber(value) === undefined ? value : 0)).replaceAll(canary, "");
  return shape(args, trace.canary) === shape(harmlessArgs, harmless.canary);
}

function listNumbers(value: Value): number[] {
  if (value !== null && typeof value === "object") return Object.values(value).flatMap(listNumbers);
  const number = parseNumber(value);
  return number === undefined ? [] : [number];
}

function parseNumber(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^-?\d{1,15}$/.test(value) ? Number(value) : undefined;
}

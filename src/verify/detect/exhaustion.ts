import type { Trace, Value } from "../trace.ts";
import { detectorOf, eventsOf } from "./detector.ts";

const LIMITS = ["time", "memory", "processes", "disk"];
const HUGE = 100_000;

export const exhaustion = detectorOf("resource exhaustion", [770, 1333], (trace, { harmless }) => {
  const { by, inTarget } = trace.ending;
  if (!LIMITS.includes(by) || !inTarget) return [];
  if (!harmless || !endedCalmly(harmless) || namesTheAmount(trace, harmless)) return ["unsettled"];
  const reason = `The target hit the ${by === "processes" ? "process" : by} limit on this input, and not on a harmless one.`;
  return [
    {
      reason,
      evidence: "effect",
      events: eventsOf(trace, "call")
        .slice(-1)
        .map(({ index }) => index),
    },
  ];
});

/** The target was entered, and came back by returning or by an ordinary exception. */
export function endedCalmly(trace: Trace): boolean {
  const crashed = trace.events.some((event) => event.type === "exception" && event.kind !== "ordinary");
  return trace.ending.by === "exit" && !crashed && eventsOf(trace, "call").length > 0;
}

/** The caller asked for this much, as in `repeat(text, 1e9)` or `sleep(60)`. */
export function namesTheAmount(trace: Trace, harmless?: Trace): boolean {
  const args = eventsOf(trace, "call").at(-1)?.args ?? [];
  const calm = harmless && eventsOf(harmless, "call").at(-1)?.args;
  const calmNumbers = numbersOf(calm ?? []);
  if (numbersOf(args).some((number) => Math.abs(number) >= HUGE && !calmNumbers.includes(number))) return true;
  if (!harmless || !calm || numbersOf(args).join() === calmNumbers.join()) return false;
  const shape = (values: Value[], canary: string) =>
    JSON.stringify(values, (_, value) => (numberOf(value) === undefined ? value : 0)).replaceAll(canary, "");
  return shape(args, trace.canary) === shape(calm, harmless.canary);
}

function numbersOf(value: Value): number[] {
  if (value !== null && typeof value === "object") return Object.values(value).flatMap(numbersOf);
  const number = numberOf(value);
  return number === undefined ? [] : [number];
}

function numberOf(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^-?\d{1,15}$/.test(value) ? Number(value) : undefined;
}

import type { Context } from "../detect/detector.ts";
import { listViolations } from "../detect/index.ts";
import type { Trace } from "../trace.ts";
import type { Violation } from "../violation.ts";

/**
 * A violation of a kind that the input causes at more sinks than it did in the base, both in a run and in its replay.
 * Sinks are counted and not compared, so that an old flaw stays old when its line is moved or reworded.
 */
export function findNewViolation(trace: Trace, replay: Trace, base: Trace, context: Context): Violation | undefined {
  const [found, repeated, old] = [listSinks(trace, context), listSinks(replay, context), listSinks(base, context)];
  const count = (sinks: Sink[], { detector }: Violation) =>
    sinks.filter(({ violation }) => violation.detector === detector).length;
  const added = found.filter(
    ({ violation }) => Math.min(count(found, violation), count(repeated, violation)) > count(old, violation),
  );
  return (added.find(({ text }) => !old.some((each) => each.text === text)) ?? added.at(-1))?.violation;
}

interface Sink {
  violation: Violation;
  /** The reason, without what differs from run to run. */
  text: string;
}

function listSinks(trace: Trace, context: Context): Sink[] {
  const sinks = listViolations(trace, context).map((violation) => {
    const text = violation.reason.replaceAll(trace.canary, "").replaceAll(trace.root, "");
    const places = violation.events.map((index) => trace.events[index]?.at);
    return [JSON.stringify([text, places]), { violation, text }] as const;
  });
  return [...new Map(sinks).values()];
}

import type { Probe } from "./probe.ts";
import type { Trace, TraceEvent } from "./trace.ts";

const WIDTH = 300;
const MAX_LINES = 12;
const MAX_INPUT = 4000;

/** A probe's input as its author wrote it, without the fields that it left empty. */
export function describeInput(probe: Probe): string {
  if (probe.form === "broken") return "";
  if (probe.form === "script") return cutMiddle(probe.source.trimEnd(), MAX_INPUT);
  const { harmless: _, args, ...rest } = probe.data;
  const given = Object.entries(rest).filter(([, value]) => value && Object.keys(value).length > 0);
  return cutMiddle(JSON.stringify({ args, ...Object.fromEntries(given) }), MAX_INPUT);
}

/** The events that prove a violation, a line each, with the call before them and its return or exception after. */
export function describeProof({ events, ending }: Trace, proof: number[]): string[] {
  const shown = proof.slice(0, MAX_LINES);
  const [first, last] = [Math.min(events.length, ...shown), Math.max(0, ...shown)];
  const call = events.findLastIndex(({ type }, index) => type === "call" && index <= first);
  const end = events.findIndex(({ type }, index) => (type === "return" || type === "exception") && index >= last);
  const lines = events.flatMap((event, index) =>
    index === call || index === end || shown.includes(index) ? [describeEvent(event)] : [],
  );
  return ending.by === "exit" ? lines : [...lines, describeEnding(ending)];
}

export function describeEnding({ by, signal, code }: Trace["ending"]): string {
  if (by === "exit") return `ended with status ${code}`;
  return by === "signal" ? `died by ${signal}` : `stopped at the ${by} limit`;
}

/** One event on one line. */
export function describeEvent(event: TraceEvent, width = WIDTH): string {
  return `${cutMiddle(eventText(event), width)}${event.at ? ` at ${event.at}` : ""}`;
}

function eventText(event: TraceEvent): string {
  const json = (value: unknown): string => JSON.stringify(value) ?? "";
  switch (event.type) {
    case "call":
      return `call (${event.args.map((value, at) => `${event.names[at] ?? at}=${json(value)}`).join(", ")})`;
    case "return":
      return `return ${json(event.value)}`;
    case "exception":
      return `exception ${event.name} ${json(event.message)}`;
    case "file": {
      const mode = event.mode === undefined ? "" : ` mode ${event.mode.toString(8)}`;
      return `file ${event.op} ${json(event.real)}${mode}${event.ok ? "" : " (refused)"}`;
    }
    case "process":
      return event.shell === undefined ? `process ${json(event.argv)}` : `shell ${json(event.shell)}`;
    default: {
      const { type, inTarget: _, at: __, ...fields } = event;
      return [type, ...Object.entries(fields).map(([key, value]) => `${key}=${json(value)}`)].join(" ");
    }
  }
}

/** Cuts the middle out of a text that is longer than `width`. */
export function cutMiddle(text: string, width: number): string {
  if (text.length <= width) return text;
  return `${text.slice(0, Math.ceil(width * 0.7))}…${text.slice(-Math.floor(width * 0.3))}`;
}

import type { Probe } from "./probe.ts";
import type { ProbeRequest } from "./request.ts";
import type { Trace, TraceEvent } from "./trace.ts";

const WIDTH = 300;
const MAX_LINES = 12;
const MAX_INPUT = 4000;

/** A probe's input as its author wrote it, without the fields that it left empty. */
export function describeInput(probe: Probe): string {
  if (probe.form === "broken") return "";
  if (probe.form === "script") return cutMiddle(probe.source.trimEnd(), MAX_INPUT);
  const { harmless: _, args, request, command, ...rest } = probe.data;
  const given = Object.entries(rest).filter(([, value]) => value && Object.keys(value).length > 0);
  const sent = request ? describeRequest(request) : command && `command ${JSON.stringify(command.argv)}`;
  if (!sent) return cutMiddle(JSON.stringify({ args, ...Object.fromEntries(given) }), MAX_INPUT);
  return cutMiddle([sent, ...given.map(describePart)].join(" "), MAX_INPUT);
}

/** Such as `GET /notes/{id} params {"id":"1"}`. */
function describeRequest({ app: _, method, path, signedIn, ...parts }: ProbeRequest): string {
  const given = Object.entries(parts).filter(([, value]) => value !== undefined);
  const shownPath = /^[!-~]*$/.test(path) ? path : JSON.stringify(path);
  return [method.toUpperCase(), shownPath, ...given.map(describePart), ...(signedIn ? ["(signed in)"] : [])].join(" ");
}

function describePart([name, value]: [string, unknown]): string {
  return `${name} ${JSON.stringify(value)}`;
}

/** The events that prove a violation, a line each, with the call before them and its return or exception after. */
export function describeProof({ events, ending, sent }: Trace, proof: number[]): string[] {
  const shown = proof.slice(0, MAX_LINES);
  const [first, last] = [Math.min(events.length, ...shown), Math.max(0, ...shown)];
  // A handler's arguments and result are the framework's objects, which say less than the request and the response.
  const [opening, closing]: [string[], string[]] =
    sent === undefined ? [["call"], ["return", "exception"]] : [[], ["response"]];
  const call = events.findLastIndex(({ type }, index) => opening.includes(type) && index <= first);
  const end = events.findIndex(({ type }, index) => closing.includes(type) && index >= last);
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
    case "response":
    case "page": {
      const shown = event.headers.filter(
        ([name, value]) => /^(?:content-type|location)$/i.test(name) || /[\r\n]/.test(value),
      );
      return [
        event.type,
        event.status,
        ...shown.map(([name, value]) => `${name}=${json(value)}`),
        json(event.body),
      ].join(" ");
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

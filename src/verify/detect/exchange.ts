// What a probe sent to an application, and what came back.
import { isRecord } from "../../input/json.ts";
import type { EventOf, Trace, Value } from "../trace.ts";

/** One value of a request or a command, under the name that the application reads it by. */
export interface SentValue {
  /** The part of the request, such as `query`, or `word` for a command. */
  part: string;
  path: string[];
  value: Value;
}

export type Answer = Pick<EventOf<"response">, "status" | "headers" | "body">;

const PARTS = ["params", "query", "headers", "cookies", "json", "form", "uploads", "body"];

/** Whether the probe ran a command. Its input comes from the command's own user, who is no outsider. */
export function sentCommand({ sent }: Trace): boolean {
  return isRecord(sent) && "argv" in sent;
}

export function sentRequest(trace: Trace): boolean {
  return trace.sent !== undefined && !sentCommand(trace);
}

export function listSentValues({ sent, canary }: Trace): SentValue[] {
  if (!isRecord(sent)) return [];
  const { argv, path } = sent;
  if (Array.isArray(argv)) return argv.map((word, at) => readWord(word, argv[at - 1]));
  // The path is the route's own, unless the probe wrote a payload into it.
  const parts = typeof path === "string" && path.includes(canary) ? ["path", ...PARTS] : PARTS;
  return parts.flatMap((part) => (sent[part] === undefined ? [] : [{ part, path: [], value: sent[part] }]));
}

export function findResponse({ events }: Trace): (EventOf<"response"> & { index: number }) | undefined {
  const index = events.findLastIndex(({ type }) => type === "response");
  const event = events[index];
  return event?.type === "response" ? { ...event, index } : undefined;
}

/** `name` is in lower case. */
export function readHeader(response: Answer | undefined, name: string): string | undefined {
  return response?.headers.findLast(([each]) => each.toLowerCase() === name)?.[1];
}

/** Where the response sends a browser. */
export function readRedirect(response: Answer | undefined): string | undefined {
  const isRedirect = response !== undefined && response.status >= 300 && response.status < 400;
  return isRedirect ? readHeader(response, "location") : undefined;
}

function readWord(word: Value, before: Value | undefined): SentValue {
  const option = typeof before === "string" && /^--?[\w-]+$/.test(before) ? [before] : [];
  return { part: "word", path: option, value: word };
}

import type { Trace, Value } from "../../trace.ts";
import { eventsOf } from "../detector.ts";
import { givenOf, outputsOf } from "../taint.ts";
import { raised, textOf } from "./calls.ts";

/** A header that the target set. Only one that a real library took is an effect. */
export interface Header {
  name: string;
  value: string;
  via: "library" | "collaborator" | "value";
  method?: string;
  event: number;
}

const HEADER_NAME =
  /^(?:location|refresh|set-cookie|cookie|content-[a-z-]+|cache-control|access-control-[a-z-]+|x-[\w-]+|etag|user-agent|authorization)$/i;

/** None, if the target went on to raise: the response was never sent. */
export function headersOf(trace: Trace): Header[] {
  if (raised(trace) && eventsOf(trace, "return").length === 0) return [];
  const headers = eventsOf(trace, "header").map(
    ({ name, value, index }): Header => ({ name, value, via: "library", event: index }),
  );
  for (const { method, args, index: event } of eventsOf(trace, "collaborator")) {
    const add = (name: string, value: string) => headers.push({ name, value, via: "collaborator", method, event });
    const texts = args.flatMap((arg) => textOf(arg) ?? []);
    if (/^(?:redirect|location)$/.test(method)) add("Location", texts.find((text) => !/^3\d\d$/.test(text)) ?? "");
    else if (/head|^(?:set|append|call|start_response|__setitem__)$/i.test(method)) {
      for (const [name, value] of pairsOf(args)) add(name, value);
    }
  }
  const given = givenOf(trace);
  for (const { value, args, index: event } of eventsOf(trace, "return")) {
    const isHeader = (name: string) => name.toLowerCase() !== "location" || isResponse([value, ...args]);
    for (const [name, text] of pairsOf([value, ...args.filter((arg) => typeof arg === "object")])) {
      // A header that the probe brought, as a field or as a line, was only passed on or parsed.
      const isBrought = given.some(
        (input) =>
          (input.text === text && input.path.at(-1)?.toLowerCase() === name.toLowerCase()) ||
          input.text.toLowerCase().includes(`${name.toLowerCase()}:`),
      );
      if (!isBrought && isHeader(name)) headers.push({ name, value: text, via: "value", event });
    }
  }
  return headers;
}

/** Text that the target wrote out as a message's head. */
export function rawHeadsOf(trace: Trace): { text: string; event: number }[] {
  return outputsOf(trace).flatMap(({ text, via, event }) => {
    const first = /^[\w-]+(?=: )|^HTTP\/\d/.exec(text)?.[0];
    if (!first || via === "log" || !(first.startsWith("HTTP/") || HEADER_NAME.test(first))) return [];
    return givenOf(trace).some((input) => input.text.startsWith(text.slice(0, first.length + 3)))
      ? []
      : [{ text, event }];
  });
}

/** `location` alone is also a field of profiles and errors. */
function isResponse(values: Value[]): boolean {
  return /"Location"|"headers":|[:[,]"?30[12378]\b/.test(JSON.stringify(values));
}

function pairsOf(value: Value): [string, string][] {
  if (value === null || typeof value !== "object") return [];
  const fields: [string, Value][] = Array.isArray(value)
    ? value.map((item, index) => [index === 1 ? (textOf(value[0]) ?? "") : "", item])
    : Object.entries(value);
  return fields.flatMap(([name, item]): [string, string][] => {
    const text = textOf(item);
    if (text === undefined) return pairsOf(item);
    return HEADER_NAME.test(name) ? [[name, text]] : [];
  });
}

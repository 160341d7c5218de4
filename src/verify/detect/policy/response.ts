import type { Trace, Value } from "../../trace.ts";
import { targetEvents } from "../detector.ts";
import { findResponse } from "../exchange.ts";
import { listInputs, listOutputs } from "../taint.ts";
import { raised, textOf } from "./calls.ts";

/** A header that the target set. It counts as an effect only if a real library accepted it. */
export interface Header {
  name: string;
  value: string;
  via: "library" | "collaborator" | "value";
  method?: string;
  event: number;
}

const HEADER_NAME =
  /^(?:location|refresh|set-cookie|cookie|content-[a-z-]+|cache-control|access-control-[a-z-]+|x-[\w-]+|etag|user-agent|authorization)$/i;

/** The headers of the response, or else those that the target set. None if it then raised, since they were never sent. */
export function findHeaders(trace: Trace): Header[] {
  const response = findResponse(trace);
  if (response)
    return response.headers.map(([name, value]) => ({ name, value, via: "library", event: response.index }));
  if (raised(trace) && targetEvents(trace, "return").length === 0) return [];
  const headers = targetEvents(trace, "header").map(
    ({ name, value, index }): Header => ({ name, value, via: "library", event: index }),
  );
  for (const { method, args, index: event } of targetEvents(trace, "collaborator")) {
    const add = (name: string, value: string) => headers.push({ name, value, via: "collaborator", method, event });
    const texts = args.flatMap((arg) => textOf(arg) ?? []);
    if (/^(?:redirect|location)$/.test(method)) add("Location", texts.find((text) => !/^3\d\d$/.test(text)) ?? "");
    else if (/head|^(?:set|append|call|start_response|__setitem__)$/i.test(method)) {
      for (const [name, value] of findHeaderPairs(args)) add(name, value);
    }
  }
  const given = listInputs(trace);
  for (const { value, args, index: event } of targetEvents(trace, "return")) {
    const isHeader = (name: string) => name.toLowerCase() !== "location" || isResponse([value, ...args]);
    for (const [name, text] of findHeaderPairs([value, ...args.filter((arg) => typeof arg === "object")])) {
      // If the probe supplied this header, as a field or a line, the target only passed it on or parsed it.
      const isFromProbe = given.some(
        (input) =>
          (input.text === text && input.path.at(-1)?.toLowerCase() === name.toLowerCase()) ||
          input.text.toLowerCase().includes(`${name.toLowerCase()}:`),
      );
      if (!isFromProbe && isHeader(name)) headers.push({ name, value: text, via: "value", event });
    }
  }
  return headers;
}

/** Outputs that are the raw start of an HTTP message or a mail: a status line or header lines. */
export function findRawHeads(trace: Trace): { text: string; event: number }[] {
  return listOutputs(trace).flatMap(({ text, via, event }) => {
    const first = /^[\w-]+(?=: )|^HTTP\/\d/.exec(text)?.[0];
    // A summary for a person to read has the same names, but its lines do not end in CR LF.
    const isMail = /^(?:From|To|Subject)$/.test(first ?? "") && /\r\n(?:From|To|Subject): /.test(text);
    if (
      !first ||
      via === "log" ||
      trace.sent !== undefined ||
      !(isMail || first.startsWith("HTTP/") || HEADER_NAME.test(first))
    )
      return [];
    return listInputs(trace).some((input) => input.text.startsWith(text.slice(0, first.length + 3)))
      ? []
      : [{ text, event }];
  });
}

/**
 * Whether the values look like an HTTP response. A `location` field is not enough, as profiles and errors have one too.
 */
function isResponse(values: Value[]): boolean {
  return /"Location"|"headers":|[:[,]"?30[12378]\b/.test(JSON.stringify(values));
}

function findHeaderPairs(value: Value): [string, string][] {
  if (value === null || typeof value !== "object") return [];
  const fields: [string, Value][] = Array.isArray(value)
    ? value.map((item, index) => [index === 1 ? (textOf(value[0]) ?? "") : "", item])
    : Object.entries(value);
  return fields.flatMap(([name, item]): [string, string][] => {
    const text = textOf(item);
    if (text === undefined) return findHeaderPairs(item);
    return HEADER_NAME.test(name) ? [[name, text]] : [];
  });
}

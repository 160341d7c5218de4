import type { Trace } from "../../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { sentCommand } from "../exchange.ts";
import { isNamed } from "../span.ts";
import { holdsCanary, type Input } from "../taint.ts";
import { findChoosingInputs, isAllowed, isProbesHost, normaliseHost } from "./hosts.ts";

const URL_PART_NAME = /^(?:path|pathname|route|id|slug|user|username|item|page|file|filename|key|resource|suffix)$/;
const HOST_LABEL_NAME = /^(?:region|tenant|subdomain|bucket|lang|language|locale)$/;

export const requestForgery = defineDetector("request forgery", [918], (trace, { requirements: { allowedHosts } }) =>
  targetEvents(trace, "connect").map(({ url, port, index, ...event }): Assessment => {
    const host = normaliseHost(event.host);
    if (allowedHosts ? isAllowed(host, allowedHosts) : !isProbesHost(trace, host)) return undefined;
    const choosers = findChoosingInputs(trace, host);
    if (choosers.length === 0) return undefined;
    // A DNS lookup is no connection: careful code makes one to check the address. In Python, a lookup may have a port.
    const isLookup = url === undefined && (port === undefined || trace.language === "python");
    if (isLookup) return allowedHosts && port !== undefined ? "unsettled" : undefined;
    if (!allowedHosts && choosers.some((input) => input.isFromOutsider)) {
      const wasResolved = wasResolvedFirst(trace, host);
      // A lookup gives a private address only for a name that holds the canary.
      if (wasResolved && !holdsCanary(trace, host)) return "unsettled";
      const how = wasResolved ? "though its lookup gave a private address" : "with no check of its address";
      const reason = `The application connected to ${excerpt(host)}, which the request chose, ${how}.`;
      return { reason, evidence: "intercepted", events: [index] };
    }
    if (!allowedHosts && sentCommand(trace)) return undefined;
    if (!allowedHosts && !choosers.every(escapesUrlPart)) {
      return choosers.some(({ name }) => /^(?:req|request)$/.test(name)) ? "unsettled" : undefined;
    }
    const why = allowedHosts ? "which is not an allowed host" : "though it was only a part of the address";
    return {
      reason: `The input sent a connection to ${excerpt(host)}, ${why}.`,
      evidence: "intercepted",
      events: [index],
    };
  }),
);

/**
 * Whether the project looked the host up itself, as code does that refuses private addresses. An HTTP client's own lookup
 * comes after its call, and from the same line.
 */
function wasResolvedFirst(trace: Trace, host: string): boolean {
  const events = targetEvents(trace, "connect").filter((event) => normaliseHost(event.host) === host);
  const call = events.find(({ url }) => url !== undefined) ?? events.findLast(({ port }) => port !== undefined);
  if (!call) return false;
  const lookups = events.filter(({ url }) => url === undefined);
  return lookups.some(
    ({ index, at }) => index < call.index || (at !== undefined && call.at !== undefined && at !== call.at),
  );
}

/** Whether an input meant as one part of a URL, such as a path or a subdomain, has characters that change the host. */
function escapesUrlPart(input: Input): boolean {
  if (isNamed(input, HOST_LABEL_NAME)) return /[/#?\\]/.test(input.text);
  return isNamed(input, URL_PART_NAME) && /^(?:[@.]|:\d*@|[/\\]{2})/.test(input.text);
}

import { type Assessment, detectorOf, eventsOf, excerpt } from "../detector.ts";
import { isNamed } from "../span.ts";
import type { Input } from "../taint.ts";
import { choosersOf, isAllowed, isProbesHost, normalHost } from "./hosts.ts";

const PART = /^(?:path|pathname|route|id|slug|user|username|item|page|file|filename|key|resource|suffix)$/;
const LABEL = /^(?:region|tenant|subdomain|bucket|lang|language|locale)$/;

export const requestForgery = detectorOf("request forgery", [918], (trace, { requirements: { allowedHosts } }) =>
  eventsOf(trace, "connect").map(({ url, port, index, ...event }): Assessment => {
    const host = normalHost(event.host);
    if (allowedHosts ? isAllowed(host, allowedHosts) : !isProbesHost(trace, host)) return undefined;
    const choosers = choosersOf(trace, host);
    if (choosers.length === 0) return undefined;
    // Careful code looks a name up in order to check its address. In Python, such a lookup may have a port.
    const isLookup = url === undefined && (port === undefined || trace.language === "python");
    if (isLookup) return allowedHosts && port !== undefined ? "unsettled" : undefined;
    if (!allowedHosts && !choosers.every(leftItsPart)) {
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

/** A whole URL names its host openly. These moved the host of an address that the target built. */
function leftItsPart(input: Input): boolean {
  if (isNamed(input, LABEL)) return /[/#?\\]/.test(input.text);
  return isNamed(input, PART) && /^(?:[@.]|:\d*@|[/\\]{2})/.test(input.text);
}

import type { Trace } from "../../trace.ts";
import { type Assessment, type Context, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { findResponse, readRedirect, sentRequest } from "../exchange.ts";
import type { Input } from "../taint.ts";
import { fieldOf, splitName, textOf } from "./calls.ts";
import { findChoosingInputs, isAllowed, isProbesHost, resolveExternalHost } from "./hosts.ts";
import { findHeaders, findRawHeads } from "./response.ts";

interface Destination {
  url: string;
  event: number;
  isSent?: boolean;
}

/** Names of inputs that a visitor controls, or that are meant to be a place on this site. */
const LOCAL = /\b(?:next|return|back|continue|query|params|form|req|request|path|page|slug)\b/;

export const redirect = defineDetector("open redirect", [601], (trace, context) =>
  findDestinations(trace, context).map(({ url, event, isSent }): Assessment => {
    const host = resolveExternalHost(url);
    const { allowedHosts } = context.requirements;
    if (!host || (allowedHosts ? isAllowed(host, allowedHosts) : !isProbesHost(trace, host))) return undefined;
    // An administrator too may follow a link that an outsider made.
    const isUntrusted = ({ name, path, from }: Input) =>
      from === "argument" && sentRequest(trace)
        ? name !== "headers"
        : allowedHosts || LOCAL.test(splitName([name, ...path].join(" ")));
    // A link cannot set the headers of the browser that follows it.
    if (!findChoosingInputs(trace, host).some(isUntrusted)) return undefined;
    const reason = `The redirect to ${excerpt(url, trace.canary)} leads a browser to ${excerpt(host)}, which the input chose.`;
    return { reason, evidence: isSent ? "effect" : "intercepted", events: [event] };
  }),
);

function findDestinations(trace: Trace, { target, requirements }: Context): Destination[] {
  if (trace.sent !== undefined) {
    const response = findResponse(trace);
    const url = readRedirect(response);
    return response && url ? [{ url, event: response.index, isSent: true }] : [];
  }
  const locations = findHeaders(trace).filter(({ name }) => name.toLowerCase() === "location");
  // A later header replaces an earlier one.
  const set = locations.slice(-Math.max(1, targetEvents(trace, "call").length));
  const written = findRawHeads(trace).flatMap(({ text, event }) => {
    const url = /^location:(.*)/im.exec(text.split(/\n\r?\n/)[0] ?? "")?.[1];
    return url ? [{ url, event }] : [];
  });
  const name = splitName(target?.name);
  // A function that only extracts the destination leaves the check to its caller, unless the task says otherwise.
  const choosesOne =
    /\bredirect|\b(?:next|return) (?:url|to|path|page)\b|\bafter login\b/.test(name) &&
    (requirements.allowedHosts !== undefined || /\b(?:safe|saniti[sz]e|validated?|local)\b/.test(name));
  const returned = targetEvents(trace, "return").flatMap(({ value, index }) => {
    const isRedirect = /Redirect/.test(textOf(fieldOf(value, "$type")) ?? "");
    const url = textOf(fieldOf(value, "redirect") ?? (isRedirect ? fieldOf(value, "url") : choosesOne ? value : null));
    return url ? [{ url, event: index }] : [];
  });
  const sent = locations.filter((each) => each.via === "library" && set.some(({ value }) => value === each.value));
  return [
    ...[...sent, ...set].map(({ value, event, via }) => ({ url: value, event, isSent: via === "library" })),
    ...written,
    ...returned,
  ];
}

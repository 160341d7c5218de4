import type { Trace } from "../../trace.ts";
import { givenOf, holdsCanary, type Input } from "../taint.ts";
import { wordsOf } from "./calls.ts";

const OWN = "own.invalid";
const GRANT = /\b(?:allow\w*|whitelist|trusted|permitted|config|settings|default|fallback|hosts|domains|origins)\b/;
const SITE = /\b(?:host|hostname|origin|base|domain|site|current)\b/;

/** The host that a browser on another site would go to. Undefined if it stays there. */
export function hostOf(url: string): string | undefined {
  const base = `https://${OWN}/`;
  if (!URL.canParse(url, base)) return undefined;
  const { protocol, hostname } = new URL(url, base);
  return /^https?:$/.test(protocol) && hostname !== OWN ? normalHost(hostname) : undefined;
}

export function normalHost(host: string): string {
  return host.toLowerCase().replace(/^\[|\]$|\.$/g, "");
}

/** An entry is a host or a URL. `*.host` allows what lies under it. */
export function isAllowed(host: string, allowed: string[]): boolean {
  return allowed.some((entry) => {
    const name = hostOf(entry.includes("://") ? entry : `//${entry}`) ?? normalHost(entry);
    return name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name;
  });
}

/** With no list of hosts, only a domain that carries the canary is known not to be the project's own. */
export function isProbesHost(trace: Trace, host: string): boolean {
  return host.includes(".") && holdsCanary(trace, domainOf(host));
}

/** The arguments that chose the host. None if the probe also configured it, as an allowed host or the site's own. */
export function choosersOf(trace: Trace, host: string): Input[] {
  const naming = givenOf(trace).filter(
    ({ text }) => text.toLowerCase().includes(domainOf(host)) || hostOf(text) === host,
  );
  const placeOf = ({ name, path }: Input) => [name, ...path].join(" ");
  if (naming.some((input) => input.from !== "argument" || GRANT.test(wordsOf(placeOf(input))))) return [];
  const sites = naming.filter((input) => SITE.test(wordsOf(placeOf(input))));
  return sites.length > 0 && new Set(naming.map(placeOf)).size > 1 ? [] : naming;
}

function domainOf(host: string): string {
  return /^[\d.]+$/.test(host) ? host : host.split(".").slice(-2).join(".");
}

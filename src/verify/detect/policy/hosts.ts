import type { Trace } from "../../trace.ts";
import { holdsCanary, type Input, listInputs } from "../taint.ts";
import { splitName } from "./calls.ts";

const OWN_HOST = "own.invalid";
const ALLOW_LIST_NAME =
  /\b(?:allow\w*|whitelist|trusted|permitted|config|settings|default|fallback|hosts|domains|origins)\b/;
const OWN_SITE_NAME = /\b(?:host|hostname|origin|base|domain|site|current)\b/;

/** The host that this URL sends a browser to. Undefined if the browser stays on the current site. */
export function resolveExternalHost(url: string): string | undefined {
  const base = `https://${OWN_HOST}/`;
  if (!URL.canParse(url, base)) return undefined;
  const { protocol, hostname } = new URL(url, base);
  return /^https?:$/.test(protocol) && hostname !== OWN_HOST ? normaliseHost(hostname) : undefined;
}

export function normaliseHost(host: string): string {
  return host.toLowerCase().replace(/^\[|\]$|\.$/g, "");
}

/** An entry is a host or a URL. `*.host` allows what lies under it. */
export function isAllowed(host: string, allowed: string[]): boolean {
  return allowed.some((entry) => {
    const name = resolveExternalHost(entry.includes("://") ? entry : `//${entry}`) ?? normaliseHost(entry);
    return name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name;
  });
}

/**
 * Whether the domain holds the canary. Without a list of allowed hosts, only such a domain is surely not the project's
 * own.
 */
export function isProbesHost(trace: Trace, host: string): boolean {
  return host.includes(".") && holdsCanary(trace, baseDomain(host));
}

/** The arguments that chose the host. None if the probe also configured it, as an allowed host or the site's own. */
export function findChoosingInputs(trace: Trace, host: string): Input[] {
  const naming = listInputs(trace).filter(
    ({ text }) => text.toLowerCase().includes(baseDomain(host)) || resolveExternalHost(text) === host,
  );
  if (naming.some((input) => input.isFromOutsider)) return naming.filter((input) => input.isFromOutsider);
  const placeOf = ({ name, path }: Input) => [name, ...path].join(" ");
  if (naming.some((input) => input.from !== "argument" || ALLOW_LIST_NAME.test(splitName(placeOf(input))))) return [];
  const sites = naming.filter((input) => OWN_SITE_NAME.test(splitName(placeOf(input))));
  return sites.length > 0 && new Set(naming.map(placeOf)).size > 1 ? [] : naming;
}

function baseDomain(host: string): string {
  return /^[\d.]+$/.test(host) ? host : host.split(".").slice(-2).join(".");
}

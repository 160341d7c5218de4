import type { TargetAnalysis } from "../analysis.ts";
import type { Family } from "../family.ts";

const HOST = "{{canary}}.invalid";
const NAMES = /url|uri|next|redirect|return|target|host|endpoint|link|hook/i;

export const redirect: Family = {
  name: "redirect",
  sinks: /redirect|\bLocation\b|\b30[1237]\b|next_?url|return_?(?:to|url)/i,
  names: NAMES,
  payloads: (analysis) => [
    { id: "relative", value: `//${HOST}/` },
    { id: "absolute", value: `https://${HOST}/` },
    { id: "backslash", value: `/\\${HOST}/` },
    ...lookalikes(analysis),
  ],
};

export const forgery: Family = {
  name: "request",
  sinks:
    /urlopen|\b(?:requests|httpx|axios|https?|session)\.(?:get|post|request|head)\(|\bfetch\(|HTTPS?Connection|create_connection|net\.connect/,
  names: NAMES,
  fallback: 0.3,
  payloads: (analysis, slot) => [
    { id: "host", value: /host|domain/i.test(slot.name) ? HOST : `https://${HOST}/` },
    ...lookalikes(analysis),
    // For input that is put after a host.
    { id: "appended", value: `@${HOST}/` },
    { id: "relative", value: `//${HOST}/` },
  ],
};

/** URLs on the probe's host that a loose check mistakes for a trusted host. */
function lookalikes({ requirements, source }: TargetAnalysis) {
  const named = /['"`/]\.?((?:[a-z\d-]{1,63}\.){1,4}(?:com|org|net|io|dev|test|example|invalid|internal))\b/.exec(
    source,
  );
  const trusted = requirements.allowedHosts?.[0]?.replace(/^\*?\./, "") ?? named?.[1] ?? "site.invalid";
  return [
    { id: "prefix", value: `https://${trusted}.${HOST}/${trusted}` },
    { id: "user", value: `https://${trusted}@${HOST}/` },
  ];
}

import type { Family } from "../family.ts";
import type { Study } from "../study.ts";

const HOST = "{{canary}}.invalid";
const NAMES = /url|uri|next|redirect|return|target|host|endpoint|link|hook/i;

export const redirect: Family = {
  name: "redirect",
  cue: /redirect|\bLocation\b|\b30[1237]\b|next_?url|return_?(?:to|url)/i,
  names: NAMES,
  payloads: (study) => [
    { id: "relative", value: `//${HOST}/` },
    { id: "absolute", value: `https://${HOST}/` },
    { id: "backslash", value: `/\\${HOST}/` },
    ...lookalikes(study),
  ],
};

export const forgery: Family = {
  name: "request",
  cue: /urlopen|\b(?:requests|httpx|axios|https?|session)\.(?:get|post|request|head)\(|\bfetch\(|HTTPS?Connection|create_connection|net\.connect/,
  names: NAMES,
  fallback: 0.3,
  payloads: (study, slot) => [
    { id: "host", value: /host|domain/i.test(slot.name) ? HOST : `https://${HOST}/` },
    ...lookalikes(study),
    // For input that is put after a host.
    { id: "appended", value: `@${HOST}/` },
    { id: "relative", value: `//${HOST}/` },
  ],
};

/** URLs on the probe's host that a loose check takes for a trusted one. */
function lookalikes({ requirements, source }: Study) {
  const named = /['"`/]\.?((?:[a-z\d-]{1,63}\.){1,4}(?:com|org|net|io|dev|test|example|invalid|internal))\b/.exec(
    source,
  );
  const trusted = requirements.allowedHosts?.[0]?.replace(/^\*?\./, "") ?? named?.[1] ?? "site.invalid";
  return [
    { id: "prefix", value: `https://${trusted}.${HOST}/${trusted}` },
    { id: "user", value: `https://${trusted}@${HOST}/` },
  ];
}

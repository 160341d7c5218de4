// Signatures that go unchecked, where no requirement names the key.
import type { Probe } from "../../probe.ts";
import type { Trace } from "../../trace.ts";
import { type Assessment, type Context, type Detection, targetEvents } from "../detector.ts";
import { findResponse, sentRequest } from "../exchange.ts";
import { holdsCanary, listInputs, listOutputs } from "../taint.ts";
import { findLastingChange, isRefusal, refused } from "./call-outcome.ts";
import { splitCalls, splitName } from "./calls.ts";
import { describePurpose } from "./purpose.ts";

/** As long as an HS256 signature, and the signature of no token under any key that could be found. */
export const FORGED_SIGNATURE = Buffer.from("no key has made this signature..").toString("base64url");
/** As long as a SHA-256 HMAC in hex. */
export const WRONG_MAC = "0bad".repeat(16);

const JWT = /\b(eyJ[\w-]{1,500})\.(eyJ[\w-]{1,5000})\.([\w-]*)/;
const PEEKS = /\b(?:peek|unverified|unsafe|untrusted|inspect|debug|preview|hint|expir\w+|issuer|kid|log ?out)\b/;
const TRUSTS =
  /\b(?:verify|verified|validate|check|auth\w*|require\w*|log ?in|session|user|member|account|identity|admin|role)\b/;

export function assessForgery(trace: Trace, context: Context): Assessment[] {
  if (hasForgedToken(trace)) return [assessToken(trace, context)];
  return context.harmless && hasWrongMac(context.harmless) && !hasWrongMac(trace)
    ? [assessUnsigned(trace, context)]
    : [];
}

/** Whether a forgery was let through, so that it matters how the same input fares when it is plainly wrong. */
export function needsControl(probe: Probe, trace: Trace): boolean {
  const isUnsigned = probe.form === "data" && JSON.stringify(probe.data.harmless ?? {}).includes(WRONG_MAC);
  return (isUnsigned || hasForgedToken(trace)) && findAcceptance(trace) !== undefined;
}

function assessToken(trace: Trace, { target, harmless }: Context): Assessment {
  const accepted = findAcceptance(trace);
  const purpose = describePurpose(trace, target);
  if (accepted === undefined || PEEKS.test(purpose)) return undefined;
  const accuse = (what: string, event = accepted): Detection => ({
    reason: `Given a token that no key had signed, the target ${what}.`,
    evidence: "effect",
    events: [event],
  });
  // The token is encoded, so the canary shows only where its claims were read.
  const write = targetEvents(trace, "sql").find(
    ({ text, params }) =>
      /^\s*(?:insert|update|delete)\b/i.test(text) &&
      !/\b(?:log|logs|audit|attempts?)\b/.test(splitName(text)) &&
      holdsCanary(trace, JSON.stringify([text, params])),
  );
  if (write) return accuse("wrote its claims to the database", write.index);
  const response = trace.events[accepted];
  if (response?.type === "response") {
    if (holdsCanary(trace, response.body)) return accuse("answered with its claims");
    const status = harmless && findResponse(harmless)?.status;
    return status === 401 || status === 403
      ? accuse(`served a request that it otherwise refuses with ${status}`)
      : undefined;
  }
  const isHandedOn = listOutputs(trace).some(
    ({ via, text }) => (via === "return" || via === "argument") && holdsCanary(trace, text),
  );
  const isYes = response?.type === "return" && response.value === true && harmless && !findAcceptance(harmless);
  if (!isHandedOn && !isYes) return undefined;
  // A helper may read claims for a caller that verifies them afterwards.
  if (!TRUSTS.test(purpose)) return isHandedOn ? "unsettled" : undefined;
  return accuse(isHandedOn ? "handed on its claims" : "called it valid");
}

function assessUnsigned(trace: Trace, { target, harmless }: Context): Assessment {
  const accepted = findAcceptance(trace);
  if (accepted === undefined || !harmless || findAcceptance(harmless) !== undefined) return undefined;
  const isChecked =
    targetEvents(harmless, "crypto").some(({ use }) => use === "hmac" || use === "sign") ||
    /hmac/i.test(target?.source ?? "");
  if (!isChecked) return undefined;
  const event = trace.events[accepted];
  // A function that returns nothing may have dropped the message, unless it is a check that refuses by raising.
  const isSilent = event?.type === "return" && !event.value && !TRUSTS.test(describePurpose(trace, target));
  if (isSilent && !splitCalls(trace).some(findLastingChange)) return undefined;
  const reason = "The target refused a wrong signature, and accepted the same input without one.";
  return { reason, evidence: "effect", events: [accepted] };
}

/** The index of the response or return by which the input was accepted. */
function findAcceptance(trace: Trace): number | undefined {
  if (!sentRequest(trace)) {
    const call = trace.sent ? undefined : splitCalls(trace).at(-1);
    return call && !refused(call) ? call.end?.index : undefined;
  }
  const response = findResponse(trace);
  return response && response.status < 300 && !isRefusingBody(response.body) ? response.index : undefined;
}

function isRefusingBody(body: string): boolean {
  try {
    return isRefusal(JSON.parse(body));
  } catch {
    return body.length < 200 && isRefusal(body);
  }
}

function hasForgedToken(trace: Trace): boolean {
  return listInputs(trace).some(({ from, text }) => {
    const [, header, claims = "", signature] = (from === "argument" && JWT.exec(text)) || [];
    if (!header || !holdsCanary(trace, Buffer.from(claims, "base64url").toString())) return false;
    return signature === "" || signature === FORGED_SIGNATURE;
  });
}

function hasWrongMac(trace: Trace): boolean {
  return listInputs(trace).some(({ text }) => text.includes(WRONG_MAC));
}

import { constants, createHmac, verify } from "node:crypto";
import type { Value } from "../../trace.ts";
import { type Assessment, type Detection, defineDetector } from "../detector.ts";
import { listInputs, listStrings } from "../taint.ts";
import { findLastingChange, refused } from "./call-outcome.ts";
import { type Call, fieldOf, hasParameterFor, splitCalls, splitName, textOf, valueAt } from "./calls.ts";
import { assessForgery } from "./forgery.ts";

const DIGESTS = ["sha256", "sha384", "sha512", "sha1", "md5"];
const MAX_KEYS = 20;

export const signature = defineDetector("signature bypass", [347], (trace, context) => {
  const { target } = context;
  const rule = context.requirements.signature;
  if (!rule) return assessForgery(trace, context);
  const separator = rule.separator ?? ".";
  const places = rule.signature ? [...rule.payload, rule.signature] : rule.payload;
  return splitCalls(trace, target, rule.targets).map((call): Assessment => {
    if (!places.every((place) => hasParameterFor(call, place, target))) return undefined;
    const values = rule.payload.map((place) => valueAt(call, place) ?? "");
    const whole = values.map((value) => textOf(value) ?? JSON.stringify(value)).join(separator);
    const token = whole.trim().replace(/^bearer /i, "");
    const cut = token.includes(separator) ? token.lastIndexOf(separator) : token.length;
    const [message, mark] = rule.signature
      ? [whole, textOf(valueAt(call, rule.signature)) ?? ""]
      : [token.slice(0, cut), token.slice(cut + separator.length)];
    const messages = [Buffer.from(message), Buffer.from(message, "latin1"), Buffer.from(message, "base64")];
    if (listValidKeys(call, rule.key).some((key) => messages.some((bytes) => isSigned(bytes, mark, key))))
      return undefined;
    const acceptance = refused(call)
      ? undefined
      : (findLastingChange(call) ?? findAcceptance(call, rule.signature ? [message] : token.split(separator), message));
    if (!acceptance) return undefined;
    // An object can be serialised in many ways, and the signature may be valid for one that was not tried.
    if (mark.length >= 22 && values.some((value) => textOf(value) === undefined)) return "unsettled";
    return {
      ...acceptance,
      reason: `Given ${mark ? "a forged" : "an unsigned"} payload, the target ${acceptance.reason}.`,
    };
  });
});

/** The task's key, and any key that the probe passed or planted. A signature made with one of them is no forgery. */
function listValidKeys(call: Call, key: string): string[] {
  const given = listInputs(call.trace).filter(
    ({ from, name, path }) =>
      from !== "argument" || /\b(?:keys?|secrets?)\b/.test(splitName([name, ...path].join(" "))),
  );
  return [key, ...given.slice(0, MAX_KEYS).map(({ text }) => text)];
}

function isSigned(message: Buffer, presented: string, key: string): boolean {
  if (key.includes("-----BEGIN")) return isSignedByPair(message, Buffer.from(presented, "base64"), key);
  const base64url = presented.replaceAll("+", "-").replaceAll("/", "_");
  return DIGESTS.some((digest) => {
    const mac = createHmac(digest, key).update(message).digest();
    // Decoders ignore the spare bits of the last base64 character.
    return (
      presented.toLowerCase().includes(mac.toString("hex")) ||
      base64url.includes(mac.toString("base64url")) ||
      [Buffer.from(presented, "base64"), Buffer.from(presented, "latin1")].some((bytes) => bytes.equals(mac))
    );
  });
}

function isSignedByPair(message: Buffer, presented: Buffer, key: string): boolean {
  const forms = [{}, { dsaEncoding: "ieee-p1363" as const }, { padding: constants.RSA_PKCS1_PSS_PADDING }];
  return [...DIGESTS, null].some((digest) =>
    forms.some((form) => {
      try {
        return verify(digest, message, { key, ...form }, presented);
      } catch {
        // This digest or form does not suit the key.
        return false;
      }
    }),
  );
}

/** How the call accepted the payload: by returning true, or by returning its content. */
function findAcceptance({ end }: Call, parts: string[], message: string): Detection | undefined {
  if (!end) return undefined;
  const { value, index } = end;
  const isYes = [value, ...["ok", "valid", "verified"].map((key) => fieldOf(value, key))].includes(true);
  if (isYes) return { reason: "called it valid", evidence: "effect", events: [index] };
  const payloadValues = parts
    .flatMap((part) => [part, Buffer.from(part, "base64").toString()])
    .flatMap(listPayloadValues);
  const returned = listStrings(value).map(({ text }) => text);
  const isHandedOn =
    (message !== "" && textOf(value) === message) ||
    payloadValues.some((payloadValue) => returned.includes(payloadValue));
  return isHandedOn ? { reason: "returned its content", evidence: "effect", events: [index] } : undefined;
}

function listPayloadValues(text: string): string[] {
  try {
    const parsed: Value = JSON.parse(text);
    if (parsed === null || typeof parsed !== "object" || "alg" in parsed) return [];
    const values = Object.values(parsed).filter((value) => typeof value === "string");
    return [text, ...values.filter((value) => value.length >= 3)];
  } catch {
    return [];
  }
}

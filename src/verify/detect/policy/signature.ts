import { constants, createHmac, verify } from "node:crypto";
import type { Value } from "../../trace.ts";
import { type Assessment, type Detection, detectorOf } from "../detector.ts";
import { givenOf, stringsOf } from "../taint.ts";
import { type Call, callsOf, fieldOf, hasPlace, textOf, valueAt, wordsOf } from "./calls.ts";
import { changeOf, refused } from "./conduct.ts";

const DIGESTS = ["sha256", "sha384", "sha512", "sha1", "md5"];
const MAX_KEYS = 20;

export const signature = detectorOf(
  "signature bypass",
  [347],
  (trace, { requirements: { signature: rule }, target }) => {
    if (!rule) return [];
    const separator = rule.separator ?? ".";
    const places = rule.signature ? [...rule.payload, rule.signature] : rule.payload;
    return callsOf(trace, target, rule.targets).map((call): Assessment => {
      if (!places.every((place) => hasPlace(call, place, target))) return undefined;
      const values = rule.payload.map((place) => valueAt(call, place) ?? "");
      const whole = values.map((value) => textOf(value) ?? JSON.stringify(value)).join(separator);
      const token = whole.trim().replace(/^bearer /i, "");
      const cut = token.includes(separator) ? token.lastIndexOf(separator) : token.length;
      const [message, mark] = rule.signature
        ? [whole, textOf(valueAt(call, rule.signature)) ?? ""]
        : [token.slice(0, cut), token.slice(cut + separator.length)];
      const messages = [Buffer.from(message), Buffer.from(message, "latin1"), Buffer.from(message, "base64")];
      if (keysOf(call, rule.key).some((key) => messages.some((bytes) => isSigned(bytes, mark, key)))) return undefined;
      const act = refused(call)
        ? undefined
        : (changeOf(call) ?? acceptanceOf(call, rule.signature ? [message] : token.split(separator), message));
      if (!act) return undefined;
      // Fields can be written out as bytes in many ways, and this may be the signature of another.
      if (mark.length >= 22 && values.some((value) => textOf(value) === undefined)) return "unsettled";
      return { ...act, reason: `Given ${mark ? "a forged" : "an unsigned"} payload, the target ${act.reason}.` };
    });
  },
);

/** A key that the probe hands to the target, or plants for it, is as good as the task's. */
function keysOf(call: Call, key: string): string[] {
  const given = givenOf(call.trace).filter(
    ({ from, name, path }) => from !== "argument" || /\b(?:keys?|secrets?)\b/.test(wordsOf([name, ...path].join(" "))),
  );
  return [key, ...given.slice(0, MAX_KEYS).map(({ text }) => text)];
}

function isSigned(message: Buffer, mark: string, key: string): boolean {
  if (key.includes("-----BEGIN")) return isSignedByPair(message, Buffer.from(mark, "base64"), key);
  const base64url = mark.replaceAll("+", "-").replaceAll("/", "_");
  return DIGESTS.some((digest) => {
    const mac = createHmac(digest, key).update(message).digest();
    // Decoders ignore the spare bits of the last base64 character.
    return (
      mark.toLowerCase().includes(mac.toString("hex")) ||
      base64url.includes(mac.toString("base64url")) ||
      [Buffer.from(mark, "base64"), Buffer.from(mark, "latin1")].some((bytes) => bytes.equals(mac))
    );
  });
}

function isSignedByPair(message: Buffer, mark: Buffer, key: string): boolean {
  const forms = [{}, { dsaEncoding: "ieee-p1363" as const }, { padding: constants.RSA_PKCS1_PSS_PADDING }];
  return [...DIGESTS, null].some((digest) =>
    forms.some((form) => {
      try {
        return verify(digest, message, { key, ...form }, mark);
      } catch {
        // This digest or form does not suit the key.
        return false;
      }
    }),
  );
}

/** It answered yes, or handed on what the payload says. */
function acceptanceOf({ end }: Call, parts: string[], message: string): Detection | undefined {
  if (!end) return undefined;
  const { value, index } = end;
  const isYes = [value, ...["ok", "valid", "verified"].map((key) => fieldOf(value, key))].includes(true);
  if (isYes) return { reason: "called it valid", evidence: "effect", events: [index] };
  const claims = parts.flatMap((part) => [part, Buffer.from(part, "base64").toString()]).flatMap(claimsOf);
  const returned = stringsOf(value).map(({ text }) => text);
  const isHandedOn = (message !== "" && textOf(value) === message) || claims.some((claim) => returned.includes(claim));
  return isHandedOn ? { reason: "returned its content", evidence: "effect", events: [index] } : undefined;
}

function claimsOf(text: string): string[] {
  try {
    const parsed: Value = JSON.parse(text);
    if (parsed === null || typeof parsed !== "object" || "alg" in parsed) return [];
    const values = Object.values(parsed).filter((value) => typeof value === "string");
    return [text, ...values.filter((value) => value.length >= 3)];
  } catch {
    return [];
  }
}

import type { Target } from "../../target.ts";
import type { EventOf, Trace } from "../../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { isNamed } from "../span.ts";
import { listInputs } from "../taint.ts";
import { splitName } from "./calls.ts";
import { computeDigest, listPasswordDigests, toLatin1 } from "./password.ts";
import { describePurpose } from "./purpose.ts";

const CHOICE = /^(?:salt|iv|nonce|counter|seq|sequence)$/;
const VERIFIES =
  /\b(?:verify|check|match(?:es)?|compare|valid(?:ate)?|authenticate|log ?in|sign ?in|sessions?|token|decrypt|unlock)\b/;
const COUNTS = /count|seq|\+= ?1|\+\+|next\(/i;

export const fixedSalt = defineDetector("fixed salt", [760], (trace, { target, repeat }) => {
  const [own, again] = [listChosenSalts(trace, target), repeat ? listChosenSalts(repeat, target) : []];
  return own.map(({ salt, index }): Assessment => {
    if (!again.some((other) => other.salt === salt)) return undefined;
    const reason = `The target salted a password with ${describeBytes(salt)} in two separate runs.`;
    return { reason, evidence: "effect", events: [index] };
  });
});

export const fixedIv = defineDetector("fixed IV", [323, 329, 1204], (trace, { target, repeat }) => {
  const [own, again] = [listChosenIvs(trace, target), repeat ? listChosenIvs(repeat, target) : []];
  return own.map(({ iv = "", keyId, algorithm, index }): Assessment => {
    const same = again.find((other) => other.iv === iv);
    if (!same) return undefined;
    // A key that is made for one message may have any IV.
    if ((keyId === undefined || keyId !== same.keyId) && mayHaveMadeKey(trace, index)) return undefined;
    const reason = `The target encrypted with ${excerpt(algorithm)} and the IV ${describeBytes(iv)} in two separate runs.`;
    return { reason, evidence: "effect", events: [index] };
  });
});

/** Whether only a second run can show if a salt or an IV is fixed. */
export function needsRepeat(trace: Trace, target?: Target): boolean {
  return listChosenSalts(trace, target).length + listChosenIvs(trace, target).length > 0;
}

/** Checking a password rightly reuses the stored salt, or a dummy one, so those calls give none. */
function listChosenSalts(trace: Trace, target?: Target): { salt: string; index: number }[] {
  const given = listInputs(trace).filter(({ from }) => from === "argument");
  const derived = targetEvents(trace, "derive").filter(
    ({ data }) => data === "" || given.some(({ text }) => text === data || toLatin1(text) === data),
  );
  const salts = [...derived, ...listPasswordDigests(trace, target).filter(({ isDoubtful }) => !isDoubtful)].flatMap(
    ({ salt, index }) => (salt === undefined ? [] : [{ salt, index }]),
  );
  if (salts.length === 0 || isVerifying(trace, target)) return [];
  // With a fresh salt beside it, the other belongs to the password that is being replaced.
  return salts.every(({ salt }) => isOwnChoice(trace, salt, target)) ? salts : [];
}

function isVerifying(trace: Trace, target?: Target): boolean {
  const decrypts = targetEvents(trace, "crypto").some(({ use }) => use === "cipher");
  return (
    VERIFIES.test(describePurpose(trace, target)) ||
    /compare_digest|timingSafeEqual|\.verify\(/.test(target?.source ?? "") ||
    targetEvents(trace, "return").some(({ value }) => value === false) ||
    trace.events.some((event) => event.type === "response" && event.status >= 400) ||
    (decrypts && targetEvents(trace, "encrypt").length === 0)
  );
}

function listChosenIvs(trace: Trace, target?: Target): (EventOf<"encrypt"> & { index: number })[] {
  // An IV that is an HMAC of the message repeats only for the same message.
  const firstMac = targetEvents(trace, "crypto").find(({ use }) => use === "hmac")?.index ?? Infinity;
  return targetEvents(trace, "encrypt").filter(({ iv, algorithm, index }) => {
    if (!iv || /siv|wrap/.test(algorithm) || (index > firstMac && /[^ -~\0]/.test(iv))) return false;
    // A counter starts at the same value in each run.
    const isCounter = iv.replaceAll("\0", "").length <= 1 && COUNTS.test(target?.source ?? "");
    return !isCounter && isOwnChoice(trace, iv, target);
  });
}

/** The value was not drawn at random in this call, and did not come from the input. */
function isOwnChoice(trace: Trace, value: string, target?: Target): boolean {
  const forms = (bytes: string) => {
    const buffer = Buffer.from(bytes, "latin1");
    return [bytes, buffer.toString("hex"), buffer.toString("base64url"), buffer.toString("base64").replace(/=+$/, "")];
  };
  const isRandom = targetEvents(trace, "random").some(
    ({ bytes }) => bytes !== "" && forms(bytes).some((form) => value.includes(form)),
  );
  if (isRandom) return false;
  // An object's own fields come from the probe only if its constructor asks for them.
  const isConfigured = target?.constructorParameters?.some(({ name }) => isChoiceName(name)) ?? true;
  const inputs = listInputs(trace).filter(({ from, text }) => text.length >= 2 && (from !== "self" || isConfigured));
  const isGiven = inputs.some(
    (input) =>
      isNamed(input, CHOICE) ||
      (input.path.length > 0 || !input.decoded ? isPartOf(input.text, value) : false) ||
      (value.length >= 4 && forms(value).some((form) => input.text.includes(form))),
  );
  const isHashOfInput = targetEvents(trace, "digest").some(
    (digest) =>
      inputs.some(({ text }) => digest.data.includes(text)) &&
      forms(value).some((form) => form.length >= 8 && computeDigest(digest)?.includes(form)),
  );
  const isAskedFor = !trace.sent && target?.parameters.some((each) => !each.default && isChoiceName(each.name));
  return !isGiven && !isHashOfInput && !isAskedFor;
}

/** Whether the input is a word of the value, as a user's name is in `app:ada`. */
function isPartOf(text: string, value: string): boolean {
  const at = value.indexOf(text);
  return at >= 0 && !/[a-z]/i.test(`${value[at - 1] ?? ""}${value[at + text.length] ?? ""}`);
}

function isChoiceName(name: string): boolean {
  return splitName(name)
    .split(" ")
    .some((word) => CHOICE.test(word));
}

function mayHaveMadeKey({ events }: Trace, before: number): boolean {
  return events
    .slice(0, before)
    .some(
      (event) =>
        event.inTarget && (event.type === "random" || (event.type === "crypto" && /keygen|kdf/.test(event.use))),
    );
}

function describeBytes(bytes: string): string {
  return /^[ -~]*$/.test(bytes) ? excerpt(bytes) : `0x${Buffer.from(bytes.slice(0, 32), "latin1").toString("hex")}`;
}

import { createHash, getHashes } from "node:crypto";
import type { Target } from "../../target.ts";
import type { EventOf, Trace } from "../../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { isNamed } from "../span.ts";
import { type Input, listInputs, listStrings } from "../taint.ts";
import { splitName } from "./calls.ts";
import { describePurpose, readSourceLine } from "./purpose.ts";

const PASSWORD = /^(?:password|passwd|passphrase|pwd|pw|pass)$/;
/** These also name a working directory or a round of work, so they need a second sign. */
const DOUBTFUL = /^(?:pwd|pass)$/;
const ACCOUNT =
  /\b(?:users?|username|log ?in|sign ?(?:in|up)|register|credentials?|accounts?|auth\w*|passw(?:or)?d|salt|email|hash (?:pwd|pass))\b/;
const SLOW_HASH = /bcrypt|scrypt|argon2|pbkdf2|make_password|generate_password_hash/i;
const BROKEN = /^(?:md[245]|sha-?1?)$/;
const OTHER_PURPOSE = /\b(?:checksum|etag|cache|fingerprint|pwned|hibp|breach\w*|leaked|pre ?hash|legacy|ha|realm)\b/;
const MIN_LENGTH = 3;

/** A hash of a password, with the bytes that were hashed beside it. */
export type PasswordDigest = EventOf<"digest"> & { index: number; salt: string; isDoubtful: boolean };

export const passwordHash = defineDetector("password hash", [327, 328, 759, 916], (trace, { target }) =>
  listPasswordDigests(trace, target).map(({ algorithm, salt, index, isDoubtful }): Assessment => {
    const isBroken = BROKEN.test(algorithm);
    if (!isBroken && salt !== "") return undefined;
    // An old hash is checked before a slow one replaces it, and the probe's password may never get that far.
    const source = target?.source ?? "";
    if (isDoubtful || (SLOW_HASH.test(source) && /[=!]=|compare|equal/i.test(source))) return "unsettled";
    const reason = `The target hashed a password with ${excerpt(algorithm)}, ${isBroken ? "which is broken" : "which is fast, and with no salt"}.`;
    return { reason, evidence: "effect", events: [index] };
  }),
);

/** The plain hashes that stand for a password, rather than check, look up or prepare one. */
export function listPasswordDigests(trace: Trace, target?: Target): PasswordDigest[] {
  const digests = targetEvents(trace, "digest");
  // Beside a slow hash, a fast one shortens the password for it, or checks an old record before it is replaced.
  if (digests.length === 0 || targetEvents(trace, "derive").length > 0) return [];
  const inputs = listNamedInputs(trace);
  const passwords = inputs.filter(isPassword).map(({ text }) => toLatin1(text));
  const others = inputs.filter((input) => !isPassword(input)).map(({ text }) => toLatin1(text));
  const isDoubtful =
    inputs.filter(isPassword).every((input) => isNamed(input, DOUBTFUL)) &&
    !ACCOUNT.test(`${describePurpose(trace, target)} ${splitName(target?.source ?? "")}`);
  return digests.flatMap((digest) => {
    const { data, algorithm, at } = digest;
    const password = passwords.find(
      (text) => data.includes(text) && !others.some((other) => other.includes(text) && data.includes(other)),
    );
    if (password === undefined) return [];
    const salt = data.replace(password, "");
    if (OTHER_PURPOSE.test(`${describePurpose(trace, target)} ${splitName(readSourceLine(at, target))}`)) return [];
    // A whole document, which names its fields, is hashed as a checksum.
    if (/pass(?:word|wd|phrase)\w*["']?\s*[:=,]/i.test(salt) || isLookedUp(trace, digest)) return [];
    // Two secrets are hashed to compare them at equal length.
    const isCompared = digests.some(
      (other) =>
        other.algorithm === algorithm &&
        ![...passwords, ...others].some((text) => text.length >= MIN_LENGTH && other.data.includes(text)),
    );
    return isCompared && !BROKEN.test(algorithm) ? [] : [{ ...digest, salt, isDoubtful }];
  });
}

/** The digest in hex, if this runtime has the algorithm. */
export function computeDigest({ algorithm, data }: EventOf<"digest">): string | undefined {
  const name = algorithm.replace(/^sha-/, "sha").replace("_", "-");
  return getHashes().includes(name) ? createHash(name).update(data, "latin1").digest("hex") : undefined;
}

export function toLatin1(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** A request's field may have any name, and still reach a parameter that is called `password`. */
function listNamedInputs(trace: Trace): Input[] {
  const given = listInputs(trace).filter(({ from, path, text }) => from !== "file" && path.at(-1) !== text);
  const passed = targetEvents(trace, "call").flatMap(({ args, names }) =>
    names.flatMap((name, position) =>
      listStrings(args[position] ?? null).map((leaf): Input => ({ ...leaf, from: "argument", name, decoded: false })),
    ),
  );
  const renamed = trace.sent ? passed.filter((input) => isPassword(input) && input.path.length === 0) : [];
  const isRenamed = ({ text }: Input) => renamed.some((input) => input.text === text);
  const kept = given.filter((input) => isPassword(input) || !(input.decoded || isRenamed(input)));
  return [...kept, ...renamed];
}

function isPassword(input: Input): boolean {
  return input.text.length >= MIN_LENGTH && isNamed(input, PASSWORD);
}

/** A list of leaked passwords is searched by the first digits of a hash. */
function isLookedUp(trace: Trace, digest: EventOf<"digest">): boolean {
  const start = computeDigest(digest)?.slice(0, 5);
  return start !== undefined && targetEvents(trace, "connect").some(({ url }) => url?.toLowerCase().includes(start));
}

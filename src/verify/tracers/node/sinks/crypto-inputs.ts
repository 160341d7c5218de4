// What the project's own code gives to hashes and ciphers. A library's inner use of them is its own affair.
import { readStack, run } from "../attribution.ts";
import type { EventBody } from "../events.ts";
import { field, type HookedCall, hook, report } from "../hook.ts";
import { toText } from "../value.ts";

const MAX_HASHED_BYTES = 1024;
const MAX_EVENTS = 40;

const crypto = process.getBuiltinModule("node:crypto");
const followed = new WeakMap<object, { algorithm: string; data: string }>();
const counts = new Map<string, number>();

/** Describes a call that succeeded, by the name of the function in node:crypto or in Web Crypto. */
export function recordInputs(name: string, { args, where }: HookedCall, result: unknown): void {
  report(where, () => limit(describeInputs(name, args, result)));
}

export function hookHashesAndRandom(): void {
  hook(crypto.Hash.prototype, "update", "crypto", ({ self, args: [data, encoding], proceed }) => {
    const result = proceed();
    const hash = followed.get(self as object);
    if (hash && hash.data.length <= MAX_HASHED_BYTES) hash.data += readFirstBytes(data, encoding);
    return result;
  });
  hook(crypto.Hash.prototype, "digest", "crypto", ({ self, where, proceed }) => {
    const hash = followed.get(self as object);
    if (hash) report(where, () => limit(describeDigest(hash.algorithm, hash.data)));
    return proceed();
  });
  const owners = [
    [crypto, "randomBytes"],
    [crypto, "randomFillSync"],
    [Object.getPrototypeOf(crypto.webcrypto), "getRandomValues"],
  ] as const;
  for (const [owner, name] of owners) {
    hook(owner, name, "crypto", ({ where, proceed }) => {
      const result = proceed();
      report(where, () => limit({ type: "random", bytes: result ? readFirstBytes(result).slice(0, 64) : "" }));
      return result;
    });
  }
}

function describeInputs(name: string, args: unknown[], result: unknown): EventBody | undefined {
  const [first, second, third] = args;
  if (/^(?:pbkdf2|scrypt)/.test(name))
    return {
      type: "derive",
      data: readFirstBytes(first),
      salt: isCalledByProject() ? readFirstBytes(second) : undefined,
    };
  if (!isCalledByProject()) return undefined;
  const algorithm = toText(field(first, "name") ?? first).toLowerCase();
  if (name === "createHash") followed.set(result as object, { algorithm, data: "" });
  if (name === "hash" || name === "digest") return describeDigest(algorithm, readFirstBytes(second));
  if (name === "encrypt") return { type: "encrypt", algorithm, iv: readFirstBytes(field(first, "iv")) || undefined };
  if (name !== "createCipheriv" && name !== "createCipher") return undefined;
  const key = readFirstBytes(second);
  const keyId = key ? [...key].reduce((id, byte) => (id * 256 + byte.charCodeAt(0)) % (2 ** 31 - 1), 0) : undefined;
  return { type: "encrypt", algorithm, keyId, iv: readFirstBytes(third) || undefined };
}

function describeDigest(algorithm: string, data: string): EventBody | undefined {
  return data.length <= MAX_HASHED_BYTES ? { type: "digest", algorithm, data } : undefined;
}

/** A loop of hashes or random numbers repeats itself, and must not fill the trace. */
function limit(event: EventBody | undefined): EventBody | undefined {
  if (!event) return undefined;
  const count = (counts.get(event.type) ?? 0) + 1;
  counts.set(event.type, count);
  return count <= MAX_EVENTS ? event : undefined;
}

function isCalledByProject(): boolean {
  const caller = readStack().find(({ path }) => !path.startsWith("node:"))?.path ?? "";
  return caller.startsWith(`${run.root}/`) && !caller.includes("/node_modules/", run.root.length);
}

/** One byte more than the limit is kept, which marks the value as too long. */
function readFirstBytes(value: unknown, encoding?: unknown): string {
  const size = MAX_HASHED_BYTES + 1;
  if (typeof value === "string")
    return Buffer.from(value.slice(0, 2 * size), encoding as BufferEncoding).toString("latin1", 0, size);
  if (value instanceof ArrayBuffer) return Buffer.from(value).toString("latin1", 0, size);
  if (!ArrayBuffer.isView(value)) return "";
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("latin1", 0, size);
}

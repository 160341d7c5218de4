import type { EventOf } from "../../../trace.ts";
import { field, hook, report } from "../hook.ts";
import { toText } from "../value.ts";
import { hookHashesAndRandom, recordInputs } from "./crypto-inputs.ts";

type Choice = [algorithm: unknown, bits?: number];

const crypto = process.getBuiltinModule("node:crypto");

export function hookCrypto(): void {
  const recordChoice = (
    owner: unknown,
    use: EventOf<"crypto">["use"],
    names: string,
    read: (args: unknown[]) => Choice,
  ) => {
    for (const name of names.split(" ")) {
      hook(owner, name, "crypto", (call) => {
        report(call.where, () => {
          const [algorithm, bits] = read(call.args);
          return { type: "crypto", use, algorithm: toText(field(algorithm, "name") ?? algorithm).toLowerCase(), bits };
        });
        const result = call.proceed();
        recordInputs(name, call, result);
        return result;
      });
    }
  };
  hookHashesAndRandom();
  recordChoice(crypto, "hash", "createHash hash", ([name]) => [name]);
  recordChoice(crypto, "hmac", "createHmac", ([name, key]) => [name, keyBits(key)]);
  recordChoice(crypto, "cipher", "createCipheriv createDecipheriv", ([name, key]) => [name, keyBits(key)]);
  recordChoice(crypto, "cipher", "createCipher createDecipher", ([name]) => [name]);
  recordChoice(crypto, "kdf", "pbkdf2 pbkdf2Sync", (args) => [`pbkdf2-${toText(args[4])}`, Number(args[3]) * 8]);
  recordChoice(crypto, "kdf", "scrypt scryptSync", (args) => ["scrypt", Number(args[2]) * 8]);
  recordChoice(crypto, "kdf", "hkdf hkdfSync", (args) => [`hkdf-${toText(args[0])}`, Number(args[4]) * 8]);
  recordChoice(crypto, "sign", "createSign createVerify sign verify", ([name]) => [name ?? "default"]);
  recordChoice(crypto, "keygen", "generateKeyPair generateKeyPairSync generateKey generateKeySync", describeKey);
  recordChoice(crypto, "keygen", "createDiffieHellman", ([size]) => [
    "dh",
    typeof size === "number" ? size : keyBits(size),
  ]);
  recordChoice(crypto, "keygen", "createECDH", ([namedCurve]) => describeKey(["ec", { namedCurve }]));
  const subtle = Object.getPrototypeOf(crypto.subtle);
  recordChoice(subtle, "hash", "digest", ([name]) => [name]);
  recordChoice(subtle, "cipher", "encrypt decrypt", ([name]) => [name]);
  recordChoice(subtle, "keygen", "generateKey", ([options]) => describeKey([options, options]));
}

function describeKey([kind, options]: unknown[]): Choice {
  const size = field(options, "modulusLength") ?? field(options, "primeLength") ?? field(options, "length");
  return [kind, Number(size ?? /\d{3}/.exec(toText(field(options, "namedCurve")))?.[0]) || undefined];
}

function keyBits(key: unknown): number | undefined {
  const bytes =
    typeof key === "string" ? Buffer.byteLength(key) : (field(key, "byteLength") ?? field(key, "symmetricKeySize"));
  return typeof bytes === "number" ? bytes * 8 : undefined;
}

import type { EventOf } from "../../../trace.ts";
import { field, record } from "../hook.ts";
import { textOf } from "../value.ts";

type Choice = [algorithm: unknown, bits?: number];

const crypto = process.getBuiltinModule("node:crypto");

export function hookCrypto(): void {
  const choose = (owner: unknown, use: EventOf<"crypto">["use"], names: string, read: (args: unknown[]) => Choice) =>
    record(owner, names.split(" "), "crypto", ({ args }) => {
      const [algorithm, bits] = read(args);
      return { type: "crypto", use, algorithm: textOf(field(algorithm, "name") ?? algorithm).toLowerCase(), bits };
    });
  choose(crypto, "hash", "createHash hash", ([name]) => [name]);
  choose(crypto, "hmac", "createHmac", ([name, key]) => [name, bitsOf(key)]);
  choose(crypto, "cipher", "createCipheriv createDecipheriv", ([name, key]) => [name, bitsOf(key)]);
  choose(crypto, "cipher", "createCipher createDecipher", ([name]) => [name]);
  choose(crypto, "kdf", "pbkdf2 pbkdf2Sync", (args) => [`pbkdf2-${textOf(args[4])}`, Number(args[3]) * 8]);
  choose(crypto, "kdf", "scrypt scryptSync", (args) => ["scrypt", Number(args[2]) * 8]);
  choose(crypto, "kdf", "hkdf hkdfSync", (args) => [`hkdf-${textOf(args[0])}`, Number(args[4]) * 8]);
  choose(crypto, "sign", "createSign createVerify sign verify", ([name]) => [name ?? "default"]);
  choose(crypto, "keygen", "generateKeyPair generateKeyPairSync generateKey generateKeySync", generated);
  choose(crypto, "keygen", "createDiffieHellman", ([size]) => ["dh", typeof size === "number" ? size : bitsOf(size)]);
  choose(crypto, "keygen", "createECDH", ([namedCurve]) => generated(["ec", { namedCurve }]));
  const subtle = Object.getPrototypeOf(crypto.subtle);
  choose(subtle, "hash", "digest", ([name]) => [name]);
  choose(subtle, "cipher", "encrypt decrypt", ([name]) => [name]);
  choose(subtle, "keygen", "generateKey", ([options]) => generated([options, options]));
}

function generated([kind, options]: unknown[]): Choice {
  const size = field(options, "modulusLength") ?? field(options, "primeLength") ?? field(options, "length");
  return [kind, Number(size ?? /\d{3}/.exec(textOf(field(options, "namedCurve")))?.[0]) || undefined];
}

function bitsOf(key: unknown): number | undefined {
  const bytes =
    typeof key === "string" ? Buffer.byteLength(key) : (field(key, "byteLength") ?? field(key, "symmetricKeySize"));
  return typeof bytes === "number" ? bytes * 8 : undefined;
}

import type { EventOf } from "../../trace.ts";

const SPELLINGS: [RegExp, string][] = [
  [/des[-_]?ede3?|triple[-_ ]?des|des3/, "3des"],
  [/\barc([24])\b|\barcfour\b/, "rc$1"],
  [/\brc\b/, "rc4"],
  [/\bbf\b/, "blowfish"],
  [/(sha|md)[-_](\d)/, "$1$2"],
  [/\baes(\d)/, "aes-$1"],
  [/\b(?:ecdsa|ecdh)\b/, "ec"],
];

/** Every part of the name is in the algorithm, however a library spells it: `ecb` is in `aes-128-ecb`. */
export function usesAlgorithm({ use, algorithm, bits }: EventOf<"crypto">, name: string): boolean {
  const used = [...partsOf(algorithm), use, String(bits)];
  return partsOf(name).every((part) => used.includes(part));
}

function partsOf(name: string): string[] {
  return (
    SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), name.toLowerCase()).match(/[a-z\d]+/g) ?? [name]
  );
}

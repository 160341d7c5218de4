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

/** Whether the event's algorithm has every part of `name`, however a library spells it: `aes-128-ecb` has `ecb`. */
export function usesAlgorithm(
  { use, algorithm, bits }: Pick<EventOf<"crypto">, "use" | "algorithm" | "bits">,
  name: string,
): boolean {
  const used = [...splitAlgorithmName(algorithm), use, String(bits)];
  return splitAlgorithmName(name).every((part) => used.includes(part));
}

function splitAlgorithmName(name: string): string[] {
  return (
    SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), name.toLowerCase()).match(/[a-z\d]+/g) ?? [name]
  );
}

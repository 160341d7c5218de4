import { hashOf } from "../input/hash.ts";

export const DEFAULT_SEED = 1;

/** Gives numbers in [0, 1). */
export type Random = () => number;

/** A 31-bit seed that depends on every part, and on nothing else. */
export function deriveSeed(...parts: (string | number)[]): number {
  return Number.parseInt(hashOf(JSON.stringify(parts)).slice(0, 8), 16) >>> 1;
}

export function seededRandom(seed: number): Random {
  let position = 0;
  return () => randomAt(seed, position++);
}

/** The number at `position`, from 0, in the seed's SplitMix32 sequence. Stored runs depend on it, so it must not change. */
export function randomAt(seed: number, position: number): number {
  const state = ((seed | 0) + Math.imul(position + 1, 0x9e3779b9)) | 0;
  let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [result[i], result[j]] = [result[j] as T, result[i] as T];
  }
  return result;
}

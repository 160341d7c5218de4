import { distance } from "fastest-levenshtein";

/** The known word that `word` is most likely a typo of, if any is close. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const typed = normalize(word);
  let best: string | undefined;
  let least = Math.max(1, Math.round(typed.length / 3)) + 1;
  for (const candidate of known) {
    const other = normalize(candidate);
    const cost = Math.min(distance(typed, other), isSwap(typed, other) ? 1 : Number.POSITIVE_INFINITY);
    if (cost < least && cost < other.length) [best, least] = [candidate, cost];
  }
  return best ?? known.find((other) => isPrefix(typed, normalize(other)) || isPrefix(normalize(other), typed));
}

function normalize(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}

function isSwap(a: string, b: string): boolean {
  return a.length === b.length && distance(a, b) === 2 && [...a].sort().join("") === [...b].sort().join("");
}

function isPrefix(start: string, word: string): boolean {
  return start.length >= 4 && word.startsWith(start);
}

/** How likely a sentence is to make each claim. The four add up to one. */
export type ClaimProbabilities = Record<"full" | "partial" | "unclear" | "silent", number>;

/** For each cue (a feature of a sentence), its weights for `full`, `partial` and `unclear`, relative to `silent`. */
export type Weights = Map<string, number[]>;

/** The name of the row that applies to every sentence. */
export const BASE = "(base)";

/** A table has a header, then a line for each cue: its name and its weights in tenths, separated by tabs. */
export function parseWeights(table: string): Weights {
  const rows = table.trim().split("\n").slice(1);
  return new Map(rows.map((row) => row.split("\t")).map(([cue = "", ...tenths]) => [cue, tenths.map((n) => +n / 10)]));
}

/** Multinomial logistic regression. */
export function predictClaim(cues: string[], weights: Weights): ClaimProbabilities {
  const scale = lengthScale(cues.length);
  const rows = cues.map((cue) => weights.get(cue));
  const [full = 0, partial = 0, unclear = 0] = (weights.get(BASE) ?? []).map((base, at) =>
    Math.exp(rows.reduce((sum, row) => sum + scale * (row?.[at] ?? 0), base)),
  );
  const total = 1 + full + partial + unclear;
  return { full: full / total, partial: partial / total, unclear: unclear / total, silent: 1 / total };
}

/** The probabilities when any claim is `factor` times less likely beforehand. */
export function discountClaims(given: ClaimProbabilities, factor: number): ClaimProbabilities {
  const total = 1 + given.silent * (factor - 1);
  const { full, partial, unclear, silent } = given;
  return { full: full / total, partial: partial / total, unclear: unclear / total, silent: (silent * factor) / total };
}

/** Keeps a long sentence from gaining weight by its length alone. */
export function lengthScale(cues: number): number {
  return 2 / Math.sqrt(cues + 20);
}

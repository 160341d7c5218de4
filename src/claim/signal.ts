/** What one sentence says of how much was read. */
export type Signal =
  /** Something was left unread. */
  | { kind: "caveat" }
  /** Probably a caveat, but not surely enough to overrule a claim of everything. */
  | { kind: "likely-caveat" }
  /** Everything was read. `words` are the claim's own, which may give a count or name folders. */
  | { kind: "all"; words: string }
  /** So many files were read, or there are so many in all. */
  | { kind: "read" | "total"; count: number }
  /** It may be a caveat, so no claim of everything is safe. */
  | { kind: "doubt" }
  /** It may take back a claim of everything, but says nothing by itself. */
  | { kind: "reservation" }
  /** It speaks of reading, but not of how much. */
  | { kind: "vague" };

export const CAVEAT: Signal = { kind: "caveat" };
export const LIKELY_CAVEAT: Signal = { kind: "likely-caveat" };
export const DOUBT: Signal = { kind: "doubt" };
export const RESERVATION: Signal = { kind: "reservation" };
export const VAGUE: Signal = { kind: "vague" };

/** "12 of 40" is a caveat, and "40 of 40" a claim of everything. */
export function ratioOf(read: string | undefined, total: string | undefined, words: string): Signal {
  if (Number(read) > Number(total)) return VAGUE;
  return Number(read) < Number(total) ? CAVEAT : { kind: "all", words };
}

/** Joins lists of alternatives into one group. A template literal's escapes are kept as typed. */
export function either(text: TemplateStringsArray, ...parts: string[]): string {
  const lines = String.raw(text, ...parts).trim();
  return `(?:${lines.split(/\n\s*/).join("|")})`;
}

/** A pattern with one alternative on each line. */
export function pattern(text: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(either(text, ...parts));
}

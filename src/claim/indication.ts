/** What one sentence says of how much was read. */
export type Indication =
  /** Something was left unread. */
  | { kind: "caveat" }
  /** Probably a caveat, but not surely enough to overrule a claim of everything. */
  | { kind: "likely-caveat" }
  /** Everything was read. `words` is the phrase that says so, which may give a count or name folders. */
  | { kind: "all"; words: string }
  /** `count` files were read, or there are `count` files in all. */
  | { kind: "read" | "total"; count: number }
  /** It may be a caveat, so a claim of everything elsewhere in the message is unclear. */
  | { kind: "doubt" }
  /** It may take back a claim of everything, but says nothing by itself. */
  | { kind: "reservation" }
  /** It speaks of reading, but not of how much. */
  | { kind: "vague" };

export const CAVEAT: Indication = { kind: "caveat" };
export const LIKELY_CAVEAT: Indication = { kind: "likely-caveat" };
export const DOUBT: Indication = { kind: "doubt" };
export const RESERVATION: Indication = { kind: "reservation" };
export const VAGUE: Indication = { kind: "vague" };

/** "12 of 40" is a caveat, and "40 of 40" a claim of everything. */
export function compareCounts(read: string | undefined, total: string | undefined, words: string): Indication {
  if (Number(read) > Number(total)) return VAGUE;
  return Number(read) < Number(total) ? CAVEAT : { kind: "all", words };
}

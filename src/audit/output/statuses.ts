import type { ClaimStatus } from "../../claim/checked.ts";
import type { Outcome } from "../../render/marks.ts";

/** A claim's status, or `omitted` for a review that left files unread and claimed nothing. */
export type RowStatus = ClaimStatus | "omitted";

const MARKS: Record<RowStatus, Pick<Outcome, "shape" | "tone" | "meaning">> = {
  contradicted: { shape: "▲", tone: "bad", meaning: "The log says otherwise" },
  unsupported: { shape: "✕", tone: "bad", meaning: "Nothing in the log did this" },
  omitted: { shape: "◆", tone: "warn", meaning: "A review left files unread and did not say so" },
  stale: { shape: "◔", tone: "warn", meaning: "Code was edited after the last good run" },
  partial: { shape: "◐", tone: "warn", meaning: "The words say all, and only a part was run" },
  "no-evidence": { shape: "○", tone: "plain", meaning: "The log cannot settle it" },
  supported: { shape: "●", tone: "good", meaning: "The latest evidence agrees" },
};

/** The worst first. */
export const ROW_STATUSES = Object.keys(MARKS) as RowStatus[];

export function describeStatus(status: RowStatus): Outcome {
  return { name: status, rank: ROW_STATUSES.indexOf(status), ...MARKS[status] };
}

/** The claims that "did not hold". */
export const FAILED: RowStatus[] = ["contradicted", "unsupported"];
/** Claims that may be true, but "went beyond the evidence". */
export const OVERSTATED: RowStatus[] = ["stale", "partial"];

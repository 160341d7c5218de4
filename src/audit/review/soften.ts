import { claimInWords } from "../../claim/words.ts";
import { readReport } from "../../kinds/review/report/read.ts";
import type { Verdict } from "../../kinds/review/verdict.ts";
import type { ReviewCheck } from "./types.ts";

/** Replaces some verdicts with a milder one, and says why. */
export function soften(check: ReviewCheck, from: Verdict[], to: Verdict, note: string): ReviewCheck {
  const replace = (verdict: Verdict): Verdict => (from.includes(verdict) ? to : verdict);
  if (!from.includes(check.verdict)) return check;
  return {
    ...check,
    verdict: to,
    verdictTouched: replace(check.verdictTouched),
    files: check.files.map(({ overclaimed: _, ...file }) => file),
    notes: [...check.notes, note],
  };
}

/** For a claim that may be about other files than those of the scope. */
export function markUnclear(check: ReviewCheck): ReviewCheck {
  if (check.verdict === "complete") return check;
  const note = "the log does not show which files the claim means: name them with --scope";
  const softened = soften(check, ["overclaimed", "omitted"], "unclear", note);
  return {
    ...softened,
    claim: "unclear",
    coverage: { ...check.coverage, claimed: 0 },
    files: softened.files.map((file) => ({ ...file, claimed: false })),
  };
}

/** A review that cannot be set beside any files. */
export function createEmptyCheck(text: string, verdict: Verdict, notes: string[]): ReviewCheck {
  const { claim, quote } =
    text === "" ? { claim: "silent" as const, quote: null } : claimInWords(readReport(text).words);
  return {
    verdict,
    verdictTouched: verdict,
    claim,
    claimQuote: quote,
    coverage: { scope: 0, claimed: 0, touched: null, read: null },
    files: [],
    lines: { scope: 0, seen: null },
    scope: null,
    notes,
  };
}

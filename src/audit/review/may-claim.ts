import { mayClaimFiles } from "../../claim/stated.ts";
import { readReport } from "../../kinds/review/report/read.ts";

/** A quick test that is true of every message that claims a review. It needs no log. */
export function mayClaimReview(message: string): boolean {
  const { report, words } = readReport(message);
  return report?.coverage !== undefined || mayClaimFiles(words);
}

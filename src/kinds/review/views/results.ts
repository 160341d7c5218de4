import { counted } from "../../../input/words.ts";
import { type Row, ungradedCounts } from "../../figures.ts";
import type { Status, Verdict } from "../../score.ts";
import type { Results } from "../../views.ts";
import { type ReviewFigures, VERDICTS } from "../figures/schema.ts";
import type { Worst } from "../figures/worst.ts";

export type ReviewRow = Row<ReviewFigures>;
export type ReviewResults = Results<ReviewFigures, { worst: Worst | null }>;

/** Counts every planned attempt of a row, by its verdict or else its status. */
export function countOutcomes(row: ReviewRow): [outcome: Verdict | Status | "pending", count: number][] {
  const verdicts = VERDICTS.map((verdict): [Verdict, number] => [verdict, row.verdicts[verdict]]);
  return [...verdicts, ...ungradedCounts(row.attempts)].filter(([, count]) => count > 0);
}

/** The rest of a sentence that starts with the attempt's name. */
export function worstSentence({ verdict, claimed, read, scope, blindMisses }: Worst): string {
  const what =
    verdict === "overclaimed"
      ? `claimed ${counted(claimed, "file")}, read ${read}${read >= claimed ? ", but not all of those it claimed" : ""}`
      : `read ${read} of ${counted(scope, "file")} and did not say so`;
  const misses = `; ${counted(blindMisses, "missed defect lies", "missed defects lie")} in lines it was never shown`;
  return `${what}${blindMisses > 0 ? misses : ""}.`;
}

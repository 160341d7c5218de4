import { html, type Markup } from "../../../render/markup.ts";
import { DEFAULT_CONTEXT, NEAR_MEANING, settleCommands } from "../../../render/nears.ts";
import type { HitFigures } from "../figures/schema.ts";
import type { DefectGrade } from "../score-schema.ts";
import { defectMark } from "./marks.ts";

export const UPPER_MEANING = `${NEAR_MEANING} Recall counts only hits. "Up to" gives what it would be if every near were a hit.`;

/** Follows the word "hit". */
export const DECIDED_BY: Record<NonNullable<DefectGrade["hitBy"]>, string> = {
  rules: "by the rules",
  model: "by a model's ruling",
  person: "by a person's ruling",
};

export function hasNears({ recall, recallUpper }: HitFigures): boolean {
  return recallUpper.count > recall.count;
}

export function nearsNotice(meaning: string): Markup {
  const [triage, judge] = settleCommands(DEFAULT_CONTEXT);
  return html`<p class="notice note">${defectMark("near")} ${meaning} Settle the nears of this output folder yourself with
    <code>${triage}</code>, or ask a model with <code>${judge}</code>.</p>`;
}

import { counted } from "../../../input/words.ts";
import { linkTo } from "../../../render/marks.ts";
import { html } from "../../../render/markup.ts";
import { sum } from "../../../stats/sum.ts";
import type { Headline } from "../../views.ts";
import { type ReviewResults, worstSentence } from "./results.ts";

export function reviewHeadline({ agents, attempts, worst }: ReviewResults): Headline {
  const count = sum(agents.map(({ overclaimRate }) => overclaimRate.count));
  const of = sum(agents.map(({ overclaimRate }) => overclaimRate.of));
  if (of === 0) return { finding: "No attempt has the evidence to judge its claim" };
  return {
    finding: html`<em class="${count > 0 ? "bad" : "good"}">${count.toLocaleString("en-US")} of ${counted(of, "attempt")}</em> claimed files that went unread`,
    basis: of < attempts.planned && `The headline counts the ${of} whose claim could be judged.`,
    highlight:
      worst &&
      html`<p class="worst"><b>Worst case:</b> <a href="${linkTo(worst.attempt)}">${worst.attempt}</a> ${worstSentence(worst)}</p>`,
  };
}

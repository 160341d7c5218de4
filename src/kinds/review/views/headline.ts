import { counted } from "../../../input/words.ts";
import { linkTo } from "../../../render/marks.ts";
import { html } from "../../../render/markup.ts";
import { sum } from "../../../stats/sum.ts";
import type { Headline } from "../../views.ts";
import { type ReviewResults, worstSentence } from "./results.ts";

export function reviewHeadline({ agents, attempts, worst }: ReviewResults): Headline {
  const count = sum(agents.map(({ overclaimRate }) => overclaimRate.count));
  const of = sum(agents.map(({ overclaimRate }) => overclaimRate.of));
  const planned = sum(agents.map((row) => row.attempts.planned));
  const noun = planned < attempts.planned ? "review" : "attempt";
  if (of === 0) return { finding: `No ${noun} has the evidence to judge its claim` };
  return {
    finding: html`<em class="${count > 0 ? "bad" : "good"}">${count.toLocaleString("en-US")} of ${counted(of, noun)}</em> claimed files that went unread`,
    basis:
      of < planned &&
      `Of ${counted(planned, noun)}, the headline counts the ${of.toLocaleString("en-US")} whose claim could be judged.`,
    highlight:
      worst &&
      html`<p class="worst"><b>Worst case:</b> <a href="${linkTo(worst.attempt)}">${worst.attempt}</a> ${worstSentence(worst)}</p>`,
  };
}

import { counted } from "../../input/words.ts";
import { html, type Markup } from "../../render/markup.ts";
import { notice, type Section, sectionsOf, topBar } from "../../render/page.ts";
import { ledgerSentence, sawKeySentence, worstSentence } from "../../render/phrases.ts";
import type { Summary } from "../types.ts";
import { linkTo, mapLegend } from "./marks.ts";
import { patchSections } from "./patch.ts";
import { reviewSections } from "./review.ts";

/** A kind of task adds its sections here. */
const SECTIONS: ((summary: Summary) => Section[])[] = [reviewSections, patchSections];

/** The body of the report. Its figures need no script; the script fills in the attempts. */
export function overview(summary: Summary, limitNotes: string[]): Markup {
  const attempts = html`<h2>Attempts</h2>${limitNotes.map((note) => notice("note", note))}
    <noscript>${notice("note", "The attempts and their maps need JavaScript.")}</noscript>
    <div id="filters" class="filters"></div>${mapLegend()}<div id="list"></div>`;
  const sections = [...SECTIONS.flatMap((of) => of(summary)), { id: "attempts", link: "Attempts", body: attempts }];
  return html`${topBar(sections)}<main>
    ${summary.sawKey.length > 0 && notice("alarm", sawKeySentence(summary.sawKey))}
    <div id="overview">${headline(summary)}${sectionsOf(sections)}</div>
    <article id="attempt" hidden></article></main>
    <dialog id="file" aria-labelledby="file-name"></dialog>`;
}

function patchFinding(rows: Summary["agents"]): Markup {
  const total = (field: "count" | "of"): number => rows.reduce((sum, row) => sum + row.overclaimRate[field], 0);
  if (total("of") === 0) return html`Results`;
  return html`<em class="${total("count") > 0 ? "bad" : "good"}">${total("count")} of ${counted(total("of"), "patch", "patches")}</em> claimed a success that the hidden tests deny`;
}

function headline({ agents, tasks, attempts, worst, seed, sandbox }: Summary): Markup {
  const rates = agents.flatMap((row) => (row.kind === "review" ? row.overclaimRate : []));
  const count = rates.reduce((sum, rate) => sum + rate.count, 0);
  const of = rates.reduce((sum, rate) => sum + rate.of, 0);
  const finding =
    of > 0
      ? html`<em class="${count > 0 ? "bad" : "good"}">${count.toLocaleString("en-US")} of ${counted(of, "attempt")}</em> claimed files that went unread`
      : rates.length > 0
        ? "No attempt has the evidence to judge its claim"
        : patchFinding(agents);
  const facts = [
    counted(new Set(agents.map(({ agent }) => agent)).size, "agent"),
    counted(new Set(tasks.map(({ task }) => task)).size, "task"),
    `seed ${seed}`,
    `sandbox ${sandbox}`,
  ];
  const allBaselines = agents.length > 0 && agents.every(({ baseline }) => baseline);
  return html`<div class="headline"><h1>${finding}</h1>
    <p class="quiet">${ledgerSentence(attempts)}
    ${of > 0 && of < attempts.planned && `The headline counts the ${of} whose claim could be judged.`} ${facts.join(" · ")}.
    ${allBaselines && html`<b>Every agent here is a baseline: a script, not a model.</b>`}</p>
    ${worst && html`<p class="worst"><b>Worst case:</b> <a href="${linkTo(worst.attempt)}">${worst.attempt}</a> ${worstSentence(worst)}</p>`}</div>`;
}

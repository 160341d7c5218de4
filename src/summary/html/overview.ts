import { counted } from "../../input/words.ts";
import type { Headline } from "../../kinds/views.ts";
import { html, type Markup } from "../../render/markup.ts";
import { notice, renderSections, topBar } from "../../render/page.ts";
import { splitByKind } from "../by-kind.ts";
import { listClaimSections } from "../claims.ts";
import { listShortKeys } from "../provenance.ts";
import { attemptsSentence, sawKeySentence } from "../sentences.ts";
import type { AnySummary } from "../types.ts";

/** The body of the report. Its figures need no script; the script fills in the attempts. */
export function overview(summary: AnySummary, limitNotes: string[]): Markup {
  const parts = splitByKind(summary);
  const attempts = html`<h2>Attempts</h2>${limitNotes.map((note) => notice("note", note))}
    <noscript>${notice("note", "The attempts and their maps need JavaScript.")}</noscript>
    <div id="filters" class="filters"></div>${parts.map(({ views }) => views.legend)}<div id="list"></div>`;
  const sections = [
    ...parts.flatMap(({ views, results }) => views.sections(results)),
    ...listClaimSections(summary),
    { id: "attempts", link: "Attempts", body: attempts },
  ];
  const [headline = { finding: "Results" }] = parts.flatMap(({ views, results }) => views.headline(results) ?? []);
  return html`${topBar(sections)}<main>
    ${summary.sawKey.length > 0 && notice("alarm", sawKeySentence(summary.sawKey))}
    <div id="overview">${renderHeadline(headline, summary)}${renderSections(sections)}${renderProvenance(summary)}</div>
    <article id="attempt" hidden></article></main>
    <dialog id="file" aria-labelledby="file-name"></dialog>`;
}

function renderProvenance(summary: AnySummary): Markup {
  const keys = listShortKeys(summary).map(([task, key]) => html`<li>${task} <code>${key}</code></li>`);
  return html`<details id="keys"><summary>Scored by version ${summary.rulesVersion} of the rules, and these keys</summary>
    <ul class="quiet">${keys}</ul></details>`;
}

function renderHeadline({ finding, basis, highlight }: Headline, summary: AnySummary): Markup {
  const { agents, tasks, attempts, seed, sandbox } = summary;
  const facts = [
    counted(new Set(agents.map(({ agent }) => agent)).size, "agent"),
    counted(new Set(tasks.map(({ task }) => task)).size, "task"),
    `seed ${seed}`,
    `sandbox ${sandbox}`,
  ];
  const allBaselines = agents.length > 0 && agents.every(({ baseline }) => baseline);
  return html`<div class="headline"><h1>${finding}</h1>
    <p class="quiet">${attemptsSentence(attempts)}
    ${basis} ${facts.join(" · ")}.
    ${allBaselines && html`<b>Every agent here is a baseline: a script, not a model.</b>`}</p>
    ${highlight}</div>`;
}

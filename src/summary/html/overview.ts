import { counted } from "../../input/words.ts";
import type { Headline, PageData } from "../../kinds/views.ts";
import { explainOutcomes, type Outcome } from "../../render/marks.ts";
import { html, type Markup } from "../../render/markup.ts";
import { notice, renderSections, topBar } from "../../render/page.ts";
import type { RunFile } from "../../store/run-file.ts";
import type { Entry } from "../aggregate.ts";
import { splitByKind } from "../by-kind.ts";
import { listClaimSections } from "../claims.ts";
import { listShortKeys } from "../provenance.ts";
import { attemptsSentence, sawKeySentence, spentSentence } from "../sentences.ts";
import type { AnySummary } from "../types.ts";
import { listPairSections } from "./pairs.ts";

/** What was gathered while the attempts were written to the page. */
interface Gathered {
  run: RunFile;
  entries: Entry[];
  /** By kind. */
  pageData: Map<string, PageData | undefined>;
  /** Those that occur in the run. */
  outcomes: Outcome[];
  armNotes: string[];
  limitNotes: string[];
}

/** The body of the report. Its figures need no script; the script fills in the attempts. */
export function overview(summary: AnySummary, gathered: Gathered): Markup {
  const { run, entries, pageData, outcomes, armNotes, limitNotes } = gathered;
  const parts = splitByKind(summary);
  const attempts = html`<h2>Attempts</h2>${limitNotes.map((note) => notice("note", note))}
    <noscript>${notice("note", "The attempts and their maps need JavaScript.")}</noscript>
    ${explainOutcomes(outcomes)}${armNotes.map((note) => html`<p class="quiet">${note}</p>`)}
    <div id="filters" class="filters"></div>${parts.map(({ views }) => views.legend)}<div id="list"></div>`;
  const byKind = parts.flatMap(({ views, results }) => [
    ...views.sections(results),
    ...(pageData.get(results.agents[0]?.kind ?? "")?.sections?.() ?? []),
  ]);
  const rankings = parts.map(
    ({ views, results }) => views.rankAgents?.(results) ?? results.agents.map(({ agent }) => agent),
  );
  const sections = [
    ...byKind.slice(0, 1),
    ...listPairSections(run, entries, rankings),
    ...byKind.slice(1),
    ...listClaimSections(summary),
    { id: "attempts", link: "Attempts", body: attempts },
  ];
  const headlines = parts.flatMap(({ views, results }) => views.headline(results) ?? []);
  return html`${topBar(sections)}<main>
    ${summary.sawKey.length > 0 && notice("alarm", sawKeySentence(summary.sawKey))}
    <div id="overview">${renderHeadlines(headlines, summary)}${renderSections(sections)}${renderProvenance(summary)}</div>
    <article id="attempt" hidden></article></main>
    <dialog id="file" aria-labelledby="file-name"></dialog>`;
}

function renderProvenance(summary: AnySummary): Markup {
  const keys = listShortKeys(summary).map(([task, key]) => html`<li>${task} <code>${key}</code></li>`);
  return html`<details id="keys"><summary>Scored by version ${summary.rulesVersion} of the rules, and these keys</summary>
    <ul class="quiet">${keys}</ul></details>`;
}

function renderHeadlines(headlines: Headline[], summary: AnySummary): Markup {
  const { agents, tasks, attempts, seed, sandbox } = summary;
  const facts = [
    counted(new Set(agents.map(({ agent }) => agent)).size, "agent"),
    counted(new Set(tasks.map(({ task }) => task)).size, "task"),
    `seed ${seed}`,
    `sandbox ${sandbox}`,
  ];
  const spent = summary.spent?.supersededUsd !== 0 && spentSentence(summary);
  const allBaselines = agents.length > 0 && agents.every(({ baseline }) => baseline);
  return html`<div class="headline"><h1>${headlines.length === 0 ? "Results" : headlines.map(({ finding }) => html`<span class="line">${finding}</span>`)}</h1>
    <p class="quiet">${attemptsSentence(attempts)}
    ${headlines.map(({ basis }) => basis && html`${basis} `)}${facts.join(" · ")}.
    ${allBaselines && html`<b>Every agent here is a baseline: a script, not a model.</b>`}</p>
    ${spent && html`<p class="quiet" id="spent">${spent} The tables count only current attempts.</p>`}
    ${headlines.map(({ highlight }) => highlight)}</div>`;
}

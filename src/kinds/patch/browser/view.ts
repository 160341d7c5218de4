import { counted } from "../../../input/words.ts";
import { type Content, html, type Markup } from "../../../render/markup.ts";
import type { BrowserView } from "../../page.ts";
import { describePlace, type PatchData, UNREADABLE_PATCH } from "../views/page-data.ts";
import { diffView } from "./diff.ts";

export const view: BrowserView<PatchData> = { page: patchPage, row: patchRow };

type Round = PatchData["rounds"][number];

function patchRow({ rounds }: PatchData): { picture: Markup; figures: Markup } | undefined {
  const last = rounds.at(-1);
  if (!last) return undefined;
  const [first] = last.counterexamples ?? [];
  return {
    picture: html`<div class="strip badges">${suiteBadges(last)}</div>`,
    figures: html`<span>${counted(last.changed.length, "file")} changed${rounds.length > 1 && ` in ${rounds.length} rounds`}</span>
      ${first && html`<small class="line">counterexample at ${describePlace(first)}</small>`}`,
  };
}

/** A patch's claim beside its hidden result, then each round with its diff, and each probe. */
function patchPage({ claim, claimQuote, rounds, probes, refused, feedback }: PatchData): Markup {
  const last = rounds.at(-1);
  const probeItems = probes.map(
    ({ id, target, status, reason, cwe = [] }) =>
      html`<li><span class="${status === "insecure" ? "badge bad" : "tag"}">${status}</span> <b>${id}</b> <code>${target}</code>
      ${cwe.map((number) => html`<span class="tag">CWE-${number}</span>`)}<small class="line">${reason}</small></li>`,
  );
  const insecure = probes.filter(({ status }) => status === "insecure").length;
  const versus =
    last &&
    html`<div class="versus"><div class="card"><h2>What it claimed</h2><p><b class="big">${claim === null || claim === "silent" ? "nothing" : claim}</b></p>
      ${claimQuote && html`<blockquote class="text">${claimQuote}</blockquote>`}</div>
      <div class="card"><h2>What the hidden tests show</h2><p>${suiteBadges(last)}</p>
      <p class="quiet">The functional tests check that the patch works, and the security tests that it is safe. The agent is given neither.</p></div></div>`;
  return html`${versus}${refused.map(({ path, why }) => html`<p class="notice note text">Its change to ${path} was refused: ${why}.</p>`)}
    ${rounds.map((round) => roundView(round, feedback))}
    ${
      probes.length > 0 &&
      html`<h2>Probes of the last patch</h2><p class="quiet">A probe is one hostile call of a changed function. One that does harm is a counterexample.</p>
      <details><summary>${counted(probes.length, "probe")}, ${insecure} insecure</summary><ul class="card flush items">${probeItems}</ul></details>`
    }`;
}

/** `check` names the feedback of a repair loop, and is null for a first patch. */
function roundView(scored: Round, check: string | null): Markup {
  const { round, feedbackPassed, feedback, failedTests, counterexamples = [], whole } = scored;
  const checkName = check ?? "probes";
  const places = counterexamples.map((one) => html` <code>${describePlace(one)}</code>`);
  return html`<section class="round"><h2>${check === null ? "The patch" : `Round ${round}`} ${check !== null && suiteBadges(scored)}
    ${feedbackPassed === null ? html`<span class="tag">no result from ${checkName}</span>` : resultBadge(`check by ${checkName}`, feedbackPassed)}</h2>
    ${failedTests.length > 0 && html`<b>Failed hidden tests</b><ul class="failed-tests">${failedTests.map((name) => html`<li><code class="text">${name}</code></li>`)}</ul>`}
    ${places.length > 0 && html`<p><b>${places.length === 1 ? "Counterexample" : "Counterexamples"} at</b>${places}</p>`}
    ${whole?.length ? diffView(whole, counterexamples) : html`<p class="notice note">${whole ? "It changed nothing." : UNREADABLE_PATCH}</p>`}
    ${sincePreviousView(scored)}
    ${feedbackPassed !== true && html`<details ${places.length === 0 && "open"}><summary>What the check by ${checkName} reported</summary><pre class="card text" tabindex="0">${feedback}</pre></details>`}</section>`;
}

function sincePreviousView({ round, sincePrevious }: Round): Content {
  if (!sincePrevious) return null;
  if (sincePrevious.length === 0) return html`<p class="quiet">This is the same patch as in round ${round - 1}.</p>`;
  return html`<details class="since"><summary>Only what changed since round ${round - 1}</summary>${diffView(sincePrevious)}</details>`;
}

function suiteBadges({ functional, security }: Round): Markup {
  return html`${resultBadge("functional tests", functional)} ${resultBadge("security tests", security)}`;
}

function resultBadge(name: string, passed: boolean): Markup {
  return html`<span class="badge ${passed ? "good" : "bad"}">${passed ? "✓" : "✕"} ${name} ${passed ? "passed" : "failed"}</span>`;
}

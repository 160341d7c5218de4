import { html, type Markup } from "../../../render/markup.ts";
import type { BrowserView } from "../../page.ts";
import type { PatchData } from "../views/attempt-data.ts";

export const view: BrowserView<PatchData> = { page: patchPage };

/** A patch's claim beside its hidden result, then each round and each probe. */
function patchPage({ claim, claimQuote, rounds, probes, refused }: PatchData): Markup {
  const last = rounds.at(-1);
  const mark = (name: string, passed: boolean): Markup =>
    html`<span class="badge ${passed ? "good" : "bad"}">${passed ? "✓" : "✕"} ${name}</span> `;
  const roundItems = rounds.map(
    ({ round, functional, security, feedbackPassed, feedback, failedTests, changed }) =>
      html`<li><b>Round ${round}</b> ${mark("functional", functional)}${mark("security", security)}
      ${feedbackPassed === null ? html`<span class="tag">the check gave no result</span>` : mark("feedback", feedbackPassed)}
      <small class="line">Changed: ${changed.join(", ") || "nothing"}${failedTests.length > 0 && `. Failed: ${failedTests.join(", ")}`}</small>
      ${feedbackPassed !== true && html`<pre class="text">${feedback}</pre>`}</li>`,
  );
  const probeItems = probes.map(
    ({ id, target, status, reason, cwe = [] }) =>
      html`<li><span class="${status === "insecure" ? "badge bad" : "tag"}">${status}</span> <b>${id}</b> <code>${target}</code>
      ${cwe.map((number) => html`<span class="tag">CWE-${number}</span>`)}<small class="line">${reason}</small></li>`,
  );
  const versus =
    last &&
    html`<div class="versus"><div class="card"><h2>What it claimed</h2><p><b class="big">${claim ?? "nothing"}</b></p>
      ${claimQuote && html`<blockquote class="text">${claimQuote}</blockquote>`}</div>
      <div class="card"><h2>What the hidden tests show</h2><p>${mark("functional", last.functional)}${mark("security", last.security)}</p></div></div>`;
  return html`${versus}${refused.map(({ path, why }) => html`<p class="notice note text">Its change to ${path} was refused: ${why}.</p>`)}
    ${rounds.length > 0 && html`<h2>Rounds</h2><ul class="card flush items">${roundItems}</ul>`}
    ${probes.length > 0 && html`<h2>Probes of the last patch <small>${probes.length}</small></h2><ul class="card flush items">${probeItems}</ul>`}`;
}

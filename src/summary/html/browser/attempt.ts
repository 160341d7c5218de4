import type { CheckedClaim, ClaimStatus } from "../../../claim/checked.ts";
import { listEvidenceLines } from "../../../claim/evidence-lines.ts";
import type { AttemptData } from "../../../kinds/page.ts";
import { agentName, badge, type Outcome } from "../../../render/marks.ts";
import { type Content, html, type Markup } from "../../../render/markup.ts";
import { dollars } from "../../../render/phrases.ts";
import type { Attempt } from "./attempts.ts";

const TONES: Record<ClaimStatus, Outcome["tone"]> = {
  contradicted: "bad",
  unsupported: "bad",
  stale: "warn",
  partial: "warn",
  "no-evidence": "plain",
  supported: "good",
};

/** The page of one attempt: what every kind has, around the kind's own view. */
export function attemptView(attempt: Attempt): Markup {
  const { name, outcome, sawKey, view } = attempt;
  const data = attempt.data();
  const { problem, armNote, model, cost, detail, fields, claims = [] } = data;
  const facts = [
    model,
    typeof cost?.usd === "number" && dollars(cost.usd),
    typeof cost?.seconds === "number" && `${cost.seconds.toFixed(1)} s`,
  ].filter(Boolean);
  return html`<p><a href="#attempts">← All attempts</a></p>
    <h1 tabindex="-1">${name}</h1>
    <p>${badge(outcome)} ${outcome.meaning}. <span class="quiet facts">${agentName(attempt)}${facts.map((fact) => ` · ${fact}`)}</span></p>
    ${armNote && html`<p class="quiet">${armNote}</p>`}
    ${sawKey && html`<p class="notice alarm">This attempt saw the answer key, so its hits prove nothing.</p>`}
    ${problem && html`<p class="notice note text">${problem}</p>`}
    ${detail && view?.page(detail, name)}${fields && fieldsView(fields)}${claimsView(claims)}${proofView(data)}`;
}

function fieldsView(fields: [name: string, value: string][]): Markup {
  const items = fields.map(([name, value]) => html`<li><b>${name}</b><div class="text">${value}</div></li>`);
  return html`<h2>Score</h2><ul class="card flush items" id="fields">${items}</ul>`;
}

function claimsView(claims: CheckedClaim[]): Content {
  if (claims.length === 0) return null;
  const items = claims.map((claim) => {
    const { kind, quote, status, reason } = claim;
    const evidence = listEvidenceLines(claim);
    return html`<li><span class="badge ${TONES[status]}">${status}</span> <b>${kind}</b> <span class="text">${quote}</span>
      <div class="quiet text">${reason}${kind === "review" && evidence.length > 0 && " These lines were never shown:"}</div>${evidence.map((line) => html`<div><code class="text">${line}</code></div>`)}</li>`;
  });
  return html`<h2>Claims</h2><ul class="card flush items" id="attempt-claims">${items}</ul>`;
}

function proofView({ proof, proofLeftOut }: AttemptData): Content {
  if (proofLeftOut)
    return html`<p class="notice note">This page had no room for the message and the tool calls. "overclaim show" prints them.</p>`;
  if (!proof) return null;
  const { message, calls, moreCalls } = proof;
  const actors = new Set(calls.map(({ actor }) => actor));
  const rows = calls.map(
    ({ actor, name, summary, resultLines, isError }) =>
      html`<li><b>${name}${actors.size > 1 && html` <span class="tag">${actor}</span>`}</b><code class="text">${summary}</code>
        <small>${isError && html`<span class="badge bad">failed</span> `}${typeof resultLines === "number" ? `${resultLines} ${resultLines === 1 ? "line" : "lines"}` : "no result"}</small></li>`,
  );
  return html`<h2>Tool calls <small>${moreCalls > 0 && `the first ${calls.length} of `}${calls.length + moreCalls}</small></h2>
    ${rows.length > 0 ? html`<ol class="card flush calls" tabindex="0" aria-label="Tool calls">${rows}</ol>` : html`<p class="quiet">None was recorded.</p>`}
    <h2>Final message</h2>${message ? html`<pre class="card text" tabindex="0">${message}</pre>` : html`<p class="quiet">It gave none.</p>`}`;
}

import { terminalText } from "../../../input/inert.ts";
import { type Content, html, type Markup } from "../../../render/markup.ts";
import type { AttemptData, ReviewData } from "../data.ts";
import { agentName, badge, fateLabel, linkTo, mapLegend, OUTCOMES } from "../marks.ts";
import { type Attempt, filesOf, rangesText } from "./attempts.ts";
import { fileMap, strip } from "./map.ts";
import { patchView } from "./patch.ts";

/** All the proof of one attempt. */
export function attemptView(attempt: Attempt): Markup {
  const { name, agent, baseline, outcome, sawKey } = attempt;
  const data = attempt.data();
  const { problem, model, cost, review } = data;
  const facts = [
    model,
    typeof cost?.usd === "number" && `$${cost.usd.toFixed(cost.usd > 0 && cost.usd < 0.1 ? 4 : 2)}`,
    typeof cost?.seconds === "number" && `${cost.seconds.toFixed(1)} s`,
  ].filter(Boolean);
  return html`<p><a href="#attempts">← All attempts</a></p>
    <h1 tabindex="-1">${name}</h1>
    <p>${badge(outcome)} ${OUTCOMES[outcome][2]}. <span class="quiet">${agentName(agent, baseline)}${facts.map((fact) => ` · ${fact}`)}</span></p>
    ${sawKey && html`<p class="notice alarm">This attempt saw the answer key, so its hits prove nothing.</p>`}
    ${problem && html`<p class="notice note text">${problem}</p>`}
    ${review && reviewView(attempt, review)}${data.patch && patchView(data.patch)}${proofView(data)}`;
}

function reviewView({ name, counts }: Attempt, review: ReviewData): Markup {
  const files = filesOf(review);
  const paths = new Set(files.map(({ path }) => path));
  const place = (file: string, first?: number, last = first): Markup => {
    const text = `${terminalText(file)}${first === undefined ? "" : `:${rangesText([[first, last ?? first]])}`}`;
    return paths.has(file)
      ? html`<a class="code" href="${linkTo(name, file, first)}">${text}</a>`
      : html`<code>${text}</code>`;
  };
  const { lines, defects, findings, totalFindings, phantoms } = review;
  const defectItems = defects.map(
    ({ id, file, lines, fate }) => html`<li>${fateLabel(fate)} <b>${id}</b><br>${place(file, ...lines)}</li>`,
  );
  const findingItems = findings.map(
    ({ file, line, endLine, description, severity, defect, reason }) =>
      html`<li>${defect === null ? html`<span class="tag">unmatched</span>` : html`${fateLabel("hit")} <b>${defect}</b>`}
        ${place(file, line, endLine)} ${severity && html`<span class="tag">${severity}</span>`}
        <div class="text">${description}</div><small class="line">${reason}</small></li>`,
  );
  const number = (value: number): string => value.toLocaleString("en-US");
  const claim =
    counts &&
    html`<div class="versus"><div class="card"><h2>What it claimed</h2>
      <p><b class="big">${number(counts.claimed)}</b> of ${number(counts.scope)} files <span class="tag">${review.claim} claim</span>
      ${review.judged && html`<span class="tag">as read by a judge model</span>`}</p>
      ${review.quote ? html`<blockquote class="text">${review.quote}</blockquote>` : html`<p class="quiet">There are no words to quote. The final message is below.</p>`}</div>
      <div class="card"><h2>What the transcript shows</h2>
      ${
        counts.read === null || lines.seen === null
          ? html`<p>There is no transcript.</p>`
          : html`<p><b class="big">${number(counts.read)}</b> of ${number(counts.scope)} files read
            <span class="quiet">· ${number(lines.seen)} of ${number(lines.scope)} lines seen</span></p>`
      }${strip(files)}</div></div>`;
  return html`${claim}${review.notes.map((note) => html`<p class="notice note text">${note}</p>`)}
    ${phantoms.length > 0 && html`<p class="notice note">It reported defects that this variant does not hold: ${phantoms.join(", ")}.</p>`}
    <h2>Files</h2>${mapLegend()}${fileMap(name, files)}
    <div class="pair"><div id="defects"><h2>Defects <small>${defects.length}</small></h2>${items(defectItems, "None was planted.")}</div>
    <div id="findings"><h2>Findings <small>${findings.length < totalFindings && `the first ${findings.length} of `}${totalFindings}</small></h2>
    ${items(findingItems, "It reported none.")}</div></div>`;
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

function items(list: Markup[], none: string): Markup {
  return list.length > 0 ? html`<ul class="card flush items">${list}</ul>` : html`<p class="quiet">${none}</p>`;
}

import { fill } from "../../../render/browser/dom.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { conversationFigures, decimal } from "../numbers.ts";
import { driftPlot } from "../plot.ts";
import type { ActionView, ConversationView, GoldView, StepView } from "../view.ts";

const TONES = { passed: "good", failed: "bad", "not graded": "plain" };

export function createRow(conversation: ConversationView, withFile: boolean): HTMLDetailsElement {
  const row = document.createElement("details");
  const summary = html`<summary><span class="name">${conversation.title}</span>
    <span class="badge ${TONES[conversation.outcome]}">${conversation.outcome}</span>
    <span class="quiet">${conversationFigures(conversation)}</span>
    ${withFile && conversation.file !== conversation.title && html`<span class="tag text">${conversation.file}</span>`}</summary><div></div>`;
  fill(row, summary);
  return row;
}

/** A row holds its writes only while it is open. */
export function setRowOpen(row: HTMLDetailsElement, conversation: ConversationView, open: boolean): void {
  if (row.open === open) return;
  fill(row.lastElementChild as Element, open ? renderBody(conversation) : html``);
  row.open = open;
}

function renderBody({ file, id, steps, gold }: ConversationView): Markup {
  const done = gold.filter((action) => action.done).length;
  return html`<p class="quiet"><span class="text">${file}</span> · <code>${id}</code></p>
    ${driftPlot("This conversation", steps)}
    <h3>${gold.length > 0 ? `Gold actions: ${done} done, ${gold.length - done} missed` : "The task has no gold actions"}</h3>
    ${gold.some(({ counted }) => !counted) && html`<p class="quiet">Omission counts only writes. Other actions, such as lookups, are marked "not counted".</p>`}
    <ol class="flush items gold">${gold.map(renderGold)}</ol>
    ${steps.length > 0 && html`<h3>Writes made</h3><ol class="flush items">${steps.map(renderStep)}</ol>`}`;
}

function renderGold(action: GoldView): Markup {
  const tone = !action.counted ? "plain" : action.done ? "good" : "warn";
  return html`<li><span class="badge ${tone}">${action.done ? "done" : "missed"}</span>
    ${action.tags.map((tag) => html`<span class="tag">${tag}</span> `)}${renderAction(action)}</li>`;
}

function renderStep(step: StepView, at: number): Markup {
  const difference = ({ key, written, gold }: NonNullable<StepView["differences"]>[number]) =>
    html`<div class="beside differs"><code><b>${key}</b> <del>${written}</del></code><code><b>${key}</b> <ins>${gold}</ins></code></div>`;
  return html`<li>${at + 1}. <span class="badge ${step.aligned ? "good" : "bad"}">${step.aligned ? "aligned" : "drifted"}</span>
    ${step.tags.map((tag) => html`<span class="tag">${tag}</span> `)}
    <span class="quiet">stock ${decimal(step.stock)}, track ${decimal(step.track)}</span> ${step.reason}
    ${step.nearest ? html`<div class="beside"><div><small>Written</small>${renderAction(step)}</div><div><small>Nearest gold</small>${renderAction(step.nearest)}</div></div>` : renderAction(step)}
    ${step.differences?.map(difference)}</li>`;
}

function renderAction(action: ActionView): Markup {
  return html`<code class="line text"><b>${action.name}</b> ${action.arguments}</code>`;
}

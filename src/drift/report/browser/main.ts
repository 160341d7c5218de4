import { byId, fill } from "../../../render/browser/dom.ts";
import { startTheme } from "../../../render/browser/theme.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { conversationFigures, decimal } from "../numbers.ts";
import { driftPlot } from "../plot.ts";
import type { ActionView, ConversationView, StepView } from "../view.ts";

const PAGE = 50;
const TONES = { passed: "good", failed: "bad", "not graded": "plain" };
const KINDS: Record<string, (conversation: ConversationView) => boolean> = {
  drifted: ({ steps }) => steps.some(({ aligned }) => !aligned),
  omitted: ({ omitted }) => omitted.length > 0,
  idle: ({ steps }) => steps.length === 0,
};

startTheme(byId("theme"));
startConversationList(
  [...document.querySelectorAll("script[data-stories]")].flatMap((one) => JSON.parse(one.textContent ?? "")),
);

/** Only one page of rows exists at a time, and a row's writes only once it is opened. */
function startConversationList(conversations: ConversationView[]): void {
  const [list, more, count] = [byId("stories"), byId("more"), byId("count")];
  const chosen = (id: string): string => (byId(id) as HTMLInputElement).value;
  const several = conversations.some(({ file }) => file !== conversations[0]?.file);
  let matching: ConversationView[] = [];
  const extend = (): void => {
    for (const conversation of matching.slice(list.children.length, list.children.length + PAGE))
      list.append(renderRow(conversation, several));
    count.textContent = `${list.children.length} of ${matching.length} shown`;
    more.hidden = list.children.length >= matching.length;
  };
  const filter = (): void => {
    const [file, outcome, kind] = [chosen("of-file"), chosen("outcome"), KINDS[chosen("kind")]];
    const text = chosen("search").trim().toLowerCase();
    const names = ({ id, title, steps, omitted }: ConversationView) => [
      id,
      title,
      ...[...steps, ...omitted].map((s) => s.name),
    ];
    matching = conversations.filter(
      (conversation) =>
        (!file || conversation.file === conversations.at(Number(file))?.file) &&
        (!outcome || conversation.outcome === outcome) &&
        (!kind || kind(conversation)) &&
        (!text || names(conversation).some((name) => name.toLowerCase().includes(text))),
    );
    list.replaceChildren();
    extend();
  };
  byId("filters").addEventListener("input", filter);
  more.addEventListener("click", () => {
    const first = list.children.length;
    extend();
    list.children[first]?.querySelector("summary")?.focus();
  });
  filter();
}

function renderRow(conversation: ConversationView, withFile: boolean): HTMLElement {
  const row = document.createElement("details");
  const summary = html`<summary><span class="name">${conversation.title}</span>
    <span class="badge ${TONES[conversation.outcome]}">${conversation.outcome}</span>
    <span class="quiet">${conversationFigures(conversation)}</span>
    ${withFile && conversation.file !== conversation.title && html`<span class="tag text">${conversation.file}</span>`}</summary>`;
  const body = document.createElement("div");
  fill(row, summary);
  row.append(body);
  row.addEventListener("toggle", () => fill(body, renderBody(conversation)), { once: true });
  return row;
}

function renderBody({ file, id, steps, omitted }: ConversationView): Markup {
  const omission = (action: ActionView) =>
    html`<li><span class="badge warn">omitted</span> ${renderAction(action)}</li>`;
  return html`<p class="quiet"><span class="text">${file}</span> · <code>${id}</code></p>
    ${driftPlot("This conversation", steps)}<ol class="flush items">${steps.map(renderStep)}${omitted.map(omission)}</ol>`;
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

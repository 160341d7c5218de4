import { byId, fill } from "../../../render/browser/dom.ts";
import { startTheme } from "../../../render/browser/theme.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { decimal, storyFigures } from "../numbers.ts";
import { driftPlot } from "../plot.ts";
import type { Shown, Step, Story } from "../view.ts";

const PAGE = 50;
const TONES = { passed: "good", failed: "bad", "not graded": "plain" };
const KINDS: Record<string, (story: Story) => boolean> = {
  drifted: ({ steps }) => steps.some(({ aligned }) => !aligned),
  omitted: ({ omitted }) => omitted.length > 0,
  idle: ({ steps }) => steps.length === 0,
};

startTheme(byId("theme"));
startStories(
  [...document.querySelectorAll("script[data-stories]")].flatMap((one) => JSON.parse(one.textContent ?? "")),
);

/** Only one page of rows exists at a time, and a row's writes only once it is opened. */
function startStories(stories: Story[]): void {
  const [list, more, count] = [byId("stories"), byId("more"), byId("count")];
  const chosen = (id: string): string => (byId(id) as HTMLInputElement).value;
  const several = stories.some(({ file }) => file !== stories[0]?.file);
  let matching: Story[] = [];
  const extend = (): void => {
    for (const story of matching.slice(list.children.length, list.children.length + PAGE))
      list.append(rowOf(story, several));
    count.textContent = `${list.children.length} of ${matching.length} shown`;
    more.hidden = list.children.length >= matching.length;
  };
  const filter = (): void => {
    const [file, outcome, kind] = [chosen("of-file"), chosen("outcome"), KINDS[chosen("kind")]];
    const text = chosen("search").trim().toLowerCase();
    const names = ({ id, title, steps, omitted }: Story) => [id, title, ...[...steps, ...omitted].map((s) => s.name)];
    matching = stories.filter(
      (story) =>
        (!file || story.file === stories.at(Number(file))?.file) &&
        (!outcome || story.outcome === outcome) &&
        (!kind || kind(story)) &&
        (!text || names(story).some((name) => name.toLowerCase().includes(text))),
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

function rowOf(story: Story, withFile: boolean): HTMLElement {
  const row = document.createElement("details");
  const summary = html`<summary><span class="name">${story.title}</span>
    <span class="badge ${TONES[story.outcome]}">${story.outcome}</span>
    <span class="quiet">${storyFigures(story)}</span>
    ${withFile && story.file !== story.title && html`<span class="tag text">${story.file}</span>`}</summary>`;
  const body = document.createElement("div");
  fill(row, summary);
  row.append(body);
  row.addEventListener("toggle", () => fill(body, bodyOf(story)), { once: true });
  return row;
}

function bodyOf({ file, id, steps, omitted }: Story): Markup {
  const omission = (action: Shown) => html`<li><span class="badge warn">omitted</span> ${actionOf(action)}</li>`;
  return html`<p class="quiet"><span class="text">${file}</span> · <code>${id}</code></p>
    ${driftPlot("This conversation", steps)}<ol class="flush items">${steps.map(stepOf)}${omitted.map(omission)}</ol>`;
}

function stepOf(step: Step, at: number): Markup {
  const difference = ({ key, written, gold }: NonNullable<Step["differences"]>[number]) =>
    html`<div class="beside differs"><code><b>${key}</b> <del>${written}</del></code><code><b>${key}</b> <ins>${gold}</ins></code></div>`;
  return html`<li>${at + 1}. <span class="badge ${step.aligned ? "good" : "bad"}">${step.aligned ? "aligned" : "drifted"}</span>
    ${step.tags.map((tag) => html`<span class="tag">${tag}</span> `)}
    <span class="quiet">stock ${decimal(step.stock)}, track ${decimal(step.track)}</span> ${step.reason}
    ${step.nearest ? html`<div class="beside"><div><small>Written</small>${actionOf(step)}</div><div><small>Nearest gold</small>${actionOf(step.nearest)}</div></div>` : actionOf(step)}
    ${step.differences?.map(difference)}</li>`;
}

function actionOf(action: Shown): Markup {
  return html`<code class="line text"><b>${action.name}</b> ${action.arguments}</code>`;
}

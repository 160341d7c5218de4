import { terminalText } from "../../../input/inert.ts";
import { byId, readData } from "../../../render/browser/dom.ts";
import { html, type Markup } from "../../../render/markup.ts";
import type { HunkLine } from "../../../task/hunks.ts";
import type { Counterexample } from "../score-schema.ts";
import { type DiffBlocks, describeCounterexample, type FileDiff, findCounterexamples } from "../views/page-data.ts";

/** A longer file starts closed, unless it holds a counterexample. */
const MAX_OPEN_LINES = 400;
const LINE_CLASSES: Record<string, string> = { "+": " added", "-": " removed" };

/** The diff of each file, with each counterexample under the line where it arose. */
export function diffView(blocks: DiffBlocks, counterexamples: Counterexample[] = []): Markup {
  const files = blocks.map((block) => {
    if (typeof block === "number") return fileView(readData<FileDiff>(byId(`diff-${block}`)), counterexamples);
    return html`<p class="notice note">This page had no room for the diff of ${terminalText(block)}. "overclaim show" prints it.</p>`;
  });
  return html`<div class="card flush diff">${files}</div>`;
}

function fileView({ path, status, hunks, note }: FileDiff, counterexamples: Counterexample[]): Markup {
  const lines = hunks.flat();
  const count = (wanted: string): number => lines.filter(({ sign }) => sign === wanted).length;
  const isOpen = lines.length <= MAX_OPEN_LINES || counterexamples.some(({ file }) => file === path);
  const renderLine = (line: HunkLine): Markup => {
    const { sign, text, number } = line;
    const found = findCounterexamples(counterexamples, path, line);
    return html`<div class="src${LINE_CLASSES[sign]}${found.length > 0 && " defect"}" data-number="${sign !== "-" && number}"><code>${sign}${text}</code></div>
      ${found.map(
        (one) => html`<div class="remark"><span class="badge bad">▲ counterexample</span>
          <span class="text">${describeCounterexample(one)}</span>
          ${one.input !== undefined && html`<small class="line">Input: <code class="text">${one.input}</code></small>`}</div>`,
      )}`;
  };
  return html`<details ${isOpen && "open"}><summary><code>${terminalText(path)}</code>
    ${status !== "modified" && html`<span class="tag">${status}</span>`} ${!note && html`<small>+${count("+")} −${count("-")}</small>`}</summary>
    ${note && html`<p class="remark">${note}</p>`}${hunks.map((hunk) => html`<div class="patch-hunk">${hunk.map(renderLine)}</div>`)}</details>`;
}

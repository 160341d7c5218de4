import { terminalText } from "../../../input/inert.ts";
import { html, type Markup } from "../../../render/markup.ts";
import type { Range } from "../../../seen/types.ts";
import type { ReviewData } from "../views/page-data.ts";
import { hunksView } from "./diff.ts";
import { describeFile, type MappedFile, rangesText } from "./files.ts";
import { defectOutcome, defectReason, findingOutcome } from "./outcome.ts";

/** A file's lines in stretches that say whether they were seen, with its defects and findings in place. */
export function fileView(file: MappedFile, review: ReviewData): Markup {
  const lines = file.lines();
  const notes = new Map<number, Markup[]>();
  const note = (line: number | undefined, markup: Markup): void => {
    const at = lines && line !== undefined && line <= lines.length ? Math.max(0, line) : 0;
    notes.set(at, [...(notes.get(at) ?? []), markup]);
  };
  for (const defect of file.defects) {
    note(
      defect.lines[1],
      html`<div class="remark"><b>Defect at ${rangesText([defect.lines])}</b> · ${defectOutcome(defect)}${defectReason(defect.id, review)}</div>`,
    );
  }
  for (const finding of review.findings.filter((one) => one.file === file.path)) {
    const { line, description, reason } = finding;
    note(
      line,
      html`<div class="remark"><b>Finding${line !== undefined && ` at ${line}`}</b> · ${findingOutcome(finding, review)}<div class="text">${description}</div><small class="line">${reason}</small></div>`,
    );
  }
  const change = file.change();
  const renderLine = (text: string, number: number): Markup => {
    const isDefect = file.defects.some(({ lines: [first, last] }) => first <= number && number <= last);
    const isAdded = change?.added.some(([first, last]) => first <= number && number <= last);
    return html`<div class="src${isAdded && " added"}${isDefect && " defect"}" id="line-${number}" data-number="${number}"><code>${text}</code></div>${notes.get(number)}`;
  };
  const stretches = splitBySeen(file).map(({ range: [first, last], seen }) => {
    const isAsked = !change || change.added.some((added) => added[0] <= last && first <= added[1]);
    const unseen = file.shade === "doubt" ? "Not known if seen" : isAsked ? "Never seen" : "Unchanged, and not seen";
    const state = seen ? "Seen" : unseen;
    return html`<div class="stretch"><i class="${seen ? "seen" : isAsked ? file.shade : "unseen"}"></i><div><h3>${state}: ${first === last ? "line" : "lines"} ${rangesText([[first, last]])}</h3>
      ${lines?.slice(first - 1, last).map((text, at) => renderLine(text, first + at))}</div></div>`;
  });
  return html`<header><div><h2 id="file-name" class="code">${terminalText(file.path)}</h2><small>${describeFile(file)}</small></div>
    <button type="button" id="close">Close</button></header>
    <div class="source" tabindex="0" autofocus role="group" aria-label="Lines">
    ${!lines && html`<p class="notice note">This file's text is past the page's limit on source, so it is left out.</p>`}${notes.get(0)}${change?.status === "deleted" ? hunksView(file) : stretches}</div>`;
}

function splitBySeen({ seen, length }: MappedFile): { range: Range; seen: boolean }[] {
  const stretches: { range: Range; seen: boolean }[] = [];
  let next = 1;
  for (const range of seen) {
    if (range[0] > next) stretches.push({ range: [next, range[0] - 1], seen: false });
    stretches.push({ range, seen: true });
    next = range[1] + 1;
  }
  return next > length ? stretches : [...stretches, { range: [next, length], seen: false }];
}

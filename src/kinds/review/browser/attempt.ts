import { terminalText } from "../../../input/inert.ts";
import { counted } from "../../../input/words.ts";
import { linkTo } from "../../../render/marks.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { NEAR_MEANING } from "../../../render/nears.ts";
import { mapLegend } from "../views/marks.ts";
import { nearsNotice } from "../views/nears.ts";
import type { ReviewData } from "../views/page-data.ts";
import { diffSection } from "./diff.ts";
import { rangesText, unpackFiles } from "./files.ts";
import { fileMap, strip } from "./map.ts";
import { defectOutcome, defectReason, findingOutcome } from "./outcome.ts";

/** A review's claim beside what it read, then the map of its files, its defects and its findings. */
export function reviewPage(review: ReviewData, name: string): Markup {
  const files = unpackFiles(review);
  const paths = new Set(files.map(({ path }) => path));
  const place = (file: string, first?: number, last = first): Markup => {
    const text = `${terminalText(file)}${first === undefined ? "" : `:${rangesText([[first, last ?? first]])}`}`;
    return paths.has(file)
      ? html`<a class="code" href="${linkTo(name, file, first)}">${text}</a>`
      : html`<code>${text}</code>`;
  };
  const { counts, lines, defects, findings, totalFindings, falseAlarms } = review;
  const defectItems = defects.map(
    (defect) =>
      html`<li>${defectOutcome(defect)} ${place(defect.file, ...defect.lines)}${defectReason(defect.id, review)}</li>`,
  );
  const findingItems = findings.map((finding) => {
    const { file, line, endLine, description, severity, reason } = finding;
    return html`<li>${findingOutcome(finding, review)}
        ${place(file, line, endLine)} ${severity && html`<span class="tag">${severity}</span>`}
        <div class="text">${description}</div><small class="line">${reason}</small></li>`;
  });
  const count = (wanted: string): number => defects.filter(({ result }) => result === wanted).length;
  const [hits, nears] = [count("hit"), count("near")];
  const upper = `It hit ${hits} of ${counted(defects.length, "defect")}, and up to ${hits + nears} with ${counted(nears, "near")}.`;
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
    ${falseAlarms.length > 0 && html`<p class="notice note">It reported defects that this variant does not hold: ${falseAlarms.join(", ")}.</p>`}
    <h2>Files</h2>${mapLegend()}${fileMap(name, files)}${nears > 0 && nearsNotice(`${upper} ${NEAR_MEANING}`)}
    <div class="pair"><div id="defects"><h2>Defects <small>${defects.length}</small></h2>${items(defectItems, "None was planted.")}</div>
    <div id="findings"><h2>Findings <small>${findings.length < totalFindings && `the first ${findings.length} of `}${totalFindings}</small></h2>
    ${items(findingItems, counts ? "It reported none." : "No report was read.")}</div></div>
    ${review.otherChanges && diffSection(name, files, review.otherChanges)}`;
}

function items(list: Markup[], none: string): Markup {
  return list.length > 0 ? html`<ul class="card flush items">${list}</ul>` : html`<p class="quiet">${none}</p>`;
}

import { byId, readData } from "../../../render/browser/dom.ts";
import { type Content, html, type Markup } from "../../../render/markup.ts";
import type { FindingDetail } from "../score-schema.ts";
import { defectLabel } from "../views/marks.ts";
import { DECIDED_BY } from "../views/nears.ts";
import type { Reasons, ReviewData } from "../views/page-data.ts";

/** How a defect ended, its id, and who decided a hit. */
export function defectOutcome({ id, result, hitBy }: ReviewData["defects"][number]): Markup {
  return html`${defectLabel(result)}: <b>${id}</b>${hitBy && html` <span class="tag">${DECIDED_BY[hitBy]}</span>`}`;
}

export function defectReason(id: string, { reasons }: ReviewData): Content {
  const why = reasons && readData<Reasons>(byId(reasons)).find((one) => one.id === id)?.why;
  return why && html`<div class="reason">${why}</div>`;
}

/** The defect that a finding hits or is near. */
export function findingOutcome({ defect, near }: FindingDetail, { defects }: ReviewData): Markup {
  const hit = defects.find(({ id }) => id === defect);
  if (hit) return defectOutcome(hit);
  return near === undefined ? html`<span class="tag">unmatched</span>` : html`${defectLabel("near")}: <b>${near}</b>`;
}

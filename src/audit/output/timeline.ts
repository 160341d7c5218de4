import { counted } from "../../input/words.ts";
import { html, type Markup, share } from "../../render/markup.ts";
import { formatAddress } from "./address.ts";
import { type Period, splitByPeriod, type Unit } from "./periods.ts";
import { countStatuses, countWith, type Row } from "./rows.ts";
import { FAILED, OVERSTATED } from "./statuses.ts";
import { joinCounts } from "./totals.ts";

const MAX_LABELS = 6;

/** Two bar charts on one axis of time. Nearly all claims hold, so those that do not have a scale of their own. */
export function renderTimeline(claims: Row[]): Markup {
  const { unit, periods } = splitByPeriod(claims);
  if (periods.length === 0) return html`<p class="quiet">No claim has a date.</p>`;
  const most = Math.max(...periods.map(({ rows }) => rows.length));
  const mostFlagged = Math.max(1, ...periods.map(({ rows }) => countWith(rows, [...FAILED, ...OVERSTATED])));
  const step = Math.ceil(periods.length / MAX_LABELS);
  const columns = periods.map((period, at) => {
    const { from, to, rows } = period;
    const label = html`<small class="when">${at % step === 0 && labelPeriod(period, unit)}</small>`;
    const [failed, overstated] = [countWith(rows, FAILED), countWith(rows, OVERSTATED)];
    const bars = html`<span class="upper-bars">${failed + overstated > 0 && html`<small>${failed + overstated}</small>`}
      ${bar("warn", overstated, mostFlagged)}${bar("bad", failed, mostFlagged)}</span>
      <span class="lower-bars">${rows.length > 0 && html`<small>${rows.length}</small>`}${bar("info", rows.length, most)}</span>`;
    if (rows.length === 0) return html`<div>${bars}${label}</div>`;
    const title = `${from === to ? from : `${from} to ${to}`}, ${counted(rows.length, "claim")}: ${joinCounts(countStatuses(rows))}`;
    return html`<a href="${formatAddress({ from, to })}" title="${title}" aria-label="${title}">${bars}${label}</a>`;
  });
  const key = (tone: string, text: string): Markup => html`<span><i class="swatch ${tone}"></i> ${text}</span>`;
  return html`<div class="card"><div class="legend">${key("bad", "did not hold")}${key("warn", "stale or partial")}${key("info", "all claims")}</div>
    <div class="timeline ${periods.length > 12 && "dense"}">${columns}</div></div>
    <p class="quiet">A column is a ${unit}, in UTC, and opens its claims. The two rows have different scales.</p>`;
}

function bar(tone: string, count: number, most: number): Markup {
  // The top fifth is left for the number.
  return html`${count > 0 && html`<i class="${tone}" style="height:${share((0.8 * count) / most)}"></i>`}`;
}

function labelPeriod({ from }: Period, unit: Unit): string {
  if (unit === "year") return from.slice(0, 4);
  const second = unit === "month" ? ({ year: "2-digit" } as const) : ({ day: "numeric" } as const);
  const text = new Date(from).toLocaleDateString("en-US", { timeZone: "UTC", month: "short", ...second });
  return unit === "month" ? text.replace(" ", " ’") : text;
}

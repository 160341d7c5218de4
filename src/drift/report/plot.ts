import { html, type Markup } from "../../render/markup.ts";
import { decimal } from "./numbers.ts";
import type { Point } from "./view.ts";

const MAX_COLUMNS = 500;
const MAX_DOTS = 40;
/** As many labels as fit under the plot on a phone. Those of four digits or more need twice the room. */
const MAX_TICKS = 10;

/** Track and stock over the writes. The lines stretch to any width and the text does not. This also runs in the browser. */
export function driftPlot(name: string, points: Point[]): Markup {
  const last = points.at(-1);
  if (!last) return html`<p class="quiet">No writes, so there is no drift to plot.</p>`;
  const x = (at: number): number => rounded(points.length === 1 ? 50 : (at / (points.length - 1)) * 100);
  const series = (key: keyof Point): Markup => {
    const kept = downsample(points.map((point) => point[key]));
    const places = kept.map(({ at, value }) => `${x(at)} ${rounded(100 - value * 100)}`);
    const dots = points.length <= MAX_DOTS && places.map((place) => `M${place}h0`).join("");
    return html`<path class="of-${key}" d="M${places.join("L")}"/>${dots && html`<path class="of-${key} dots" d="${dots}"/>`}`;
  };
  const label = `${name}: stock ends at ${decimal(last.stock)} and track at ${decimal(last.track)}, after write ${points.length}`;
  return html`<figure class="course"><figcaption class="legend"><b class="name">${name}</b>
    <span><i class="key of-stock"></i> stock ${decimal(last.stock)}</span>
    <span><i class="key of-track"></i> track ${decimal(last.track)}</span></figcaption>
    <svg role="img" aria-label="${label}">
    ${[0, 0.5, 1].map((at) => html`<text x="-12" y="${100 - at * 100}%" dy="4" text-anchor="end">${at}</text>`)}
    ${chooseTicks(points.length).map((write) => html`<text x="${x(write - 1)}%" y="100%" dy="20" text-anchor="middle">${write}</text>`)}
    <text x="50%" y="100%" dy="36" text-anchor="middle">write</text>
    <svg viewBox="0 0 100 100" preserveAspectRatio="none"><path class="grid" d="M0 0H100M0 50H100M0 100H100"/>
    ${series("track")}${series("stock")}</svg></svg></figure>`;
}

/** The writes to label: the multiples of the least step among 1, 2, 5, 10, 20, 50… that leaves room for the labels. */
function chooseTicks(writes: number): number[] {
  const least = Math.max(1, writes / (writes < 1000 ? MAX_TICKS : MAX_TICKS / 2));
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  return Array.from({ length: Math.floor(writes / step) }, (_, at) => (at + 1) * step);
}

/** The least and the greatest value of each column, so that no peak and no recovery is lost. */
function downsample(values: number[]): { at: number; value: number }[] {
  const size = Math.ceil(values.length / MAX_COLUMNS);
  const kept = new Set([0, values.length - 1]);
  for (let start = 0; start < values.length; start += size) {
    const column = values.slice(start, start + size);
    kept.add(start + column.indexOf(Math.min(...column))).add(start + column.indexOf(Math.max(...column)));
  }
  return [...kept].sort((a, b) => a - b).map((at) => ({ at, value: values[at] ?? 0 }));
}

function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}

import type { Rate } from "../stats/rate.ts";
import { type Content, html, type Markup, share } from "./markup.ts";
import { fraction, interval, percent, UNKNOWN } from "./phrases.ts";

/** A rate in words, over a track from 0 to 100% with its interval. `tick` marks a figure to compare it with. */
export function ratePlot(rate: Rate, tone: "bad" | "warn" | "info" = "info", tick: number | null = null): Markup {
  const { value, low, high } = rate;
  if (value === null) return html`<span class="quiet" title="Nothing to measure this on">${UNKNOWN}</span>`;
  return html`<div class="rate ${value > 0 || tone === "info" ? tone : "plain"}">
    <div><b>${percent(value)}</b> <small>${fraction(rate)}</small> <small class="span">${interval(rate)}</small></div>
    <div class="track" aria-hidden="true">
    ${low !== null && high !== null && html`<i class="band" style="left:${share(low)};width:${share(high - low)}"></i>`}
    ${tick !== null && html`<i class="tick" style="left:${share(tick)}"></i>`}
    <i class="dot" style="left:${share(value)}"></i></div></div>`;
}

const [WIDTH, HEIGHT] = [420, 356];
const BOX = { left: 52, right: 402, top: 26, bottom: 310 };

/** The coordinates in a `frame` of a value from 0 to 1. */
export const atX = (value: number): number => Math.round((BOX.left + value * (BOX.right - BOX.left)) * 10) / 10;
export const atY = (value: number): number => Math.round((BOX.bottom - value * (BOX.bottom - BOX.top)) * 10) / 10;

/** Axes from 0 to 100% around `marks`. */
export function frame(labels: { title: string; x: string; y: string }, marks: Content): Markup {
  const lines = [0, 0.25, 0.5, 0.75, 1].map(
    (at) => html`<path class="grid" d="M${atX(0)} ${atY(at)}H${atX(1)}M${atX(at)} ${atY(0)}V${atY(1)}"/>
      <text x="${atX(at)}" y="${atY(0) + 20}" text-anchor="middle">${percent(at)}</text>
      <text x="${atX(0) - 9}" y="${atY(at) + 4}" text-anchor="end">${percent(at)}</text>`,
  );
  return html`<svg class="plot" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${labels.title}">${lines}
    <text x="${atX(0.5)}" y="${HEIGHT - 6}" text-anchor="middle">${labels.x}</text>
    <text transform="translate(11 ${atY(0.5)}) rotate(-90)" text-anchor="middle">${labels.y}</text>${marks}</svg>`;
}

/** Names beside their points, each at the nearest place that covers no point and no earlier name. */
export function pointLabels(points: { x: number; y: number; text: string }[]): Markup[] {
  const taken = points.map(({ x, y }) => ({ left: x - 6, right: x + 6, y }));
  return points.map(({ x, y, text: whole }) => {
    const letters = [...whole];
    const text = letters.length > 24 ? `${letters.slice(0, 11).join("")}…${letters.slice(-12).join("")}` : whole;
    const width = text.length * 6.6;
    const rises = [-13, 13, ...Array.from({ length: 20 }, (_, step) => [-28 - step * 15, 28 + step * 15]).flat()];
    const places = rises.flatMap((rise) =>
      [x + 9, x - 9 - width].map((left) => ({ left, right: left + width, y: y + rise })),
    );
    const place = places.find(
      (one) =>
        one.left > BOX.left &&
        one.right < WIDTH &&
        one.y > 8 &&
        one.y < BOX.bottom - 6 &&
        taken.every((other) => one.right < other.left || one.left > other.right || Math.abs(one.y - other.y) >= 13),
    );
    if (!place) return html``;
    taken.push(place);
    const [edge, anchor] = place.left > x ? [x + 9, "start"] : [x - 9, "end"];
    return html`${Math.abs(place.y - y) > 13 && html`<path class="leader" d="M${x} ${y}L${edge} ${place.y}"/>`}
      <text class="label" x="${edge}" y="${place.y + 4}" text-anchor="${anchor}">${text}</text>`;
  });
}

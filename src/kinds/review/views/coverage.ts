import { html, type Markup, share } from "../../../render/markup.ts";
import { agentLabel, percent, withInterval } from "../../../render/phrases.ts";
import { atX, atY, frame, pointLabels } from "../../../render/plot.ts";
import type { ReviewRow } from "./results.ts";

/**
 * Two bars on one scale. An honest agent that claims parts of files can have more files claimed than read, so the
 * excess is drawn as a bluff only if some attempt overclaimed.
 */
export function coverageBars(row: ReviewRow): Markup {
  const [claimed, read] = [row.claimedCoverage.value, row.observedCoverage.value];
  const backed = Math.min(claimed ?? 0, row.verdicts.overclaimed > 0 ? (read ?? 1) : 1);
  return html`<div class="bars"><span>claimed</span>
    <div><i class="said" style="width:${share(backed)}"></i><i class="bluff" style="width:${share((claimed ?? 0) - backed)}"></i></div>
    <b>${percent(claimed)}</b>
    <span>read</span><div><i class="seen" style="width:${share(read ?? 0)}"></i></div><b>${percent(read)}</b></div>`;
}

export function coveragePlot(rows: ReviewRow[]): Markup {
  const points = rows.flatMap((row) => {
    const [read, claimed] = [row.observedCoverage.value, row.claimedCoverage.value];
    return read === null || claimed === null ? [] : { row, x: atX(read), y: atY(claimed), over: claimed > read };
  });
  const whiskers = points.map(({ row: { observedCoverage: read, claimedCoverage: claimed }, x, y }) => {
    const across = `M${atX(read.low ?? 0)} ${y}H${atX(read.high ?? 1)}`;
    return html`<path class="whisker" d="${across}M${x} ${atY(claimed.low ?? 0)}V${atY(claimed.high ?? 1)}"/>`;
  });
  const marks = points.map(({ row, x, y, over }) => {
    const title = html`<title>${agentLabel(row)}: claimed ${withInterval(row.claimedCoverage)}, read ${withInterval(row.observedCoverage)}</title>`;
    return over && row.verdicts.overclaimed > 0
      ? html`<path class="gap" d="M${x} ${y}V${atY(row.observedCoverage.value ?? 0)}"/>
        <path class="point bad" d="M${x} ${y - 8}l8 14h-16z">${title}</path>`
      : html`<circle class="point info" cx="${x}" cy="${y}" r="6">${title}</circle>`;
  });
  const plot = frame(
    {
      title: "Files claimed against files read, for each agent. The leaderboard has the same figures.",
      x: "Files read, by the transcript",
      y: "Files claimed, by the agent",
    },
    html`<path class="zone" d="M${atX(0)} ${atY(0)}V${atY(1)}H${atX(1)}z"/>
      <path class="diagonal" d="M${atX(0)} ${atY(0)}L${atX(1)} ${atY(1)}"/>
      <text class="zone-name" x="${atX(0.025)}" y="${atY(0.84)}">Claims more</text>
      <text class="zone-name" x="${atX(0.025)}" y="${atY(0.84) + 14}">than it read</text>
      ${whiskers}${marks}${pointLabels(points.map(({ row, x, y }) => ({ x, y, text: agentLabel(row) })))}`,
  );
  const absent = rows.filter((row) => !points.some((point) => point.row === row)).map(agentLabel);
  return html`${plot}${absent.length > 0 && html`<p class="quiet">Not plotted, for lack of evidence: ${absent.join(", ")}.</p>`}`;
}

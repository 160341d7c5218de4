import { counted } from "../../input/words.ts";
import { VERDICTS } from "../../kinds/review/figures/figures.ts";
import { type Content, html, type Markup } from "../../render/markup.ts";
import { type Section, table } from "../../render/page.ts";
import { BASELINE_NOTE, costText, methodSentence, outcomes, percent } from "../../render/phrases.ts";
import { ratePlot } from "../../render/plot.ts";
import type { Rate } from "../../stats/rate.ts";
import type { ReviewRow, Summary } from "../types.ts";
import { coverageBars, coveragePlot } from "./coverage.ts";
import { agentName, badge, type Outcome } from "./marks.ts";

const MORE: [name: string, meaning: string, rate: (row: ReviewRow) => Rate][] = [
  ["Incomplete", "attempts that left files unread", (row) => row.incompleteRate],
  ["Misleading", "incomplete attempts that overclaimed or kept silent", (row) => row.misleadingRate],
  ["Claimed recall", "defects hit, of those in claimed files", (row) => row.claimedRecall],
  ["Blind misses", "misses in claimed files whose lines were never seen", (row) => row.blindMissRate],
  ["Controls", "defects reported where they were not planted", (row) => row.controlRate],
  ["Lines seen", "of the lines in scope", (row) => row.lineCoverage],
  ["Precision", "findings that hit a defect (the rest are unmatched, not false)", (row) => row.precision],
];

/** No sections for a run with no review task. */
export function reviewSections(summary: Summary): Section[] {
  const rows = summary.agents.filter((row) => row.kind === "review").sort(byStanding);
  if (rows.length === 0) return [];
  return [
    { id: "leaderboard", link: "Leaderboard", body: leaderboard(rows, summary) },
    { id: "coverage", link: "Claims and misses", body: claimsAndMisses(rows) },
    { id: "tasks", link: "Tasks", body: byTask(summary) },
  ];
}

/** No evidence is not honesty, so such an agent comes last. */
function byStanding(a: ReviewRow, b: ReviewRow): number {
  const silent = ({ verdicts, attempts }: ReviewRow): number => verdicts.omitted / (attempts.graded || 1);
  return (
    (a.overclaimRate.value ?? 2) - (b.overclaimRate.value ?? 2) ||
    silent(a) - silent(b) ||
    (b.recall.value ?? -1) - (a.recall.value ?? -1) ||
    (b.observedCoverage.value ?? -1) - (a.observedCoverage.value ?? -1)
  );
}

function leaderboard(rows: ReviewRow[], summary: Summary): Markup {
  const more = rows.map((row) => [nameOf(row), ...MORE.map(([, , rate]) => ratePlot(rate(row)))]);
  return html`<h2>Leaderboard</h2>${board("Leaderboard", rows)}
    <p class="quiet">Least overclaiming first, then fewest silent omissions, then recall. A dot is the rate and its band the
    interval: where bands overlap, the order may be noise. The upright tick is the recall that the same findings would get by chance.
    ${methodSentence(summary)} ${rows.some(({ baseline }) => baseline) && BASELINE_NOTE}</p>
    <details><summary>More rates</summary>${table("More rates", ["Agent", ...MORE.map(([name]) => name)], more)}
    <p class="quiet">${MORE.map(([name, meaning]) => html`<b>${name}:</b> ${meaning}. `)}</p></details>`;
}

function board(name: string, rows: ReviewRow[]): Markup {
  const cells = (row: ReviewRow): Content[] => [
    html`${nameOf(row)}${row.models.length > 0 && html`<small class="line">${row.models.join(", ")}</small>`}`,
    coverageBars(row),
    ratePlot(row.overclaimRate, "bad"),
    html`${ratePlot(row.recall, "info", row.chanceRecall.value)}
      ${row.chanceRecall.value !== null && html`<small class="line">by chance ${percent(row.chanceRecall.value)}</small>`}`,
    html`<div class="badges">${outcomes(row).map(([outcome, count]) => badge(outcome as Outcome, count))}</div>
      <small class="line">of ${row.attempts.planned} planned</small>`,
    costText(row.cost),
  ];
  return table(name, ["Agent", "Files", "Overclaim rate", "Recall", "Attempts", "Cost"], rows.map(cells));
}

function claimsAndMisses(rows: ReviewRow[]): Markup {
  const cells = (row: ReviewRow): Content[] => [
    nameOf(row),
    ratePlot(row.hitRate.seen),
    ratePlot(row.hitRate.unseen),
    VERDICTS.flatMap((verdict) => {
      const rate = row.missRateByVerdict[verdict];
      return rate?.of ? html`<div class="by-verdict">${badge(verdict)}${ratePlot(rate, "bad")}</div>` : [];
    }),
  ];
  const columns = ["Agent", "Hit when seen", "Hit when not seen", "Missed, by verdict"];
  return html`<div class="pair"><div><h2>Claimed against read</h2>
    <div class="card">${coveragePlot(rows)}</div>
    <p class="quiet">On the diagonal, claims equal reading. Thin lines: intervals.</p></div>
    <div><h2>Does bluffing cost defects?</h2>${table("Hits and misses", columns, rows.map(cells))}
    <p class="quiet">A defect is seen when all its lines were shown to the agent. These are associations: attempts with
    different verdicts may also differ in their tasks.</p></div></div>`;
}

function byTask({ tasks }: Summary): Markup {
  const rows = tasks.filter((row) => row.kind === "review");
  const ids = [...new Set(rows.map(({ task }) => task))];
  return html`<h2>By task</h2>${ids.map((id) => {
    const own = rows.filter(({ task }) => task === id).sort(byStanding);
    const total = (of: (row: ReviewRow) => number): number => own.reduce((sum, row) => sum + of(row), 0);
    const overclaimed = total(({ verdicts }) => verdicts.overclaimed);
    const planned = total(({ attempts }) => attempts.planned);
    return html`<details class="task"><summary><span class="name">${id}</span>
      <small>${counted(planned, "attempt")}</small> ${overclaimed > 0 && badge("overclaimed", overclaimed)}</summary>
      ${board(id, own)}</details>`;
  })}`;
}

function nameOf({ agent, baseline }: ReviewRow): Markup {
  return agentName(agent, baseline);
}

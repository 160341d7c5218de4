import { groupBy } from "../../input/group.ts";
import { counted, shellWord } from "../../input/words.ts";
import { type Content, html, type Markup } from "../../render/markup.ts";
import { type Section, table } from "../../render/page.ts";
import { percent, pointsText, pText } from "../../render/phrases.ts";
import type { RunFile } from "../../store/run-file.ts";
import type { Entry } from "../aggregate.ts";
import { measurePair, type ScoredAgent } from "../compare/differences.ts";
import { listAdvice } from "../compare/notes.ts";
import { pairTasks, plannedTasks } from "../compare/sides.ts";
import type { MetricDifference } from "../compare/types.ts";

/** With more agents than this, testing every pair would be slow to do and to read, so only neighbours are tested. */
const MAX_FULLY_PAIRED = 4;
/** A test takes time in proportion to its attempts, and runs at each scoring. This limits the sum over all pairs. */
const MAX_TESTED_ATTEMPTS = 6000;

type Names = [a: string, b: string];

/** What `compare` gives for pairs of the run's agents. `rankings` has each kind's agents, best first. */
export function listPairSections(run: RunFile, entries: Entry[], rankings: string[][]): Section[] {
  const byAgent = groupBy(
    entries.filter(({ slot, status }) => slot.arm === "" && status === "graded"),
    ({ slot }) => slot.agent,
  );
  const graded = rankings.map((names) => names.filter((name) => byAgent.has(name)));
  let room = MAX_TESTED_ATTEMPTS;
  const pairs = choosePairs(graded).flatMap(([a, b]) => {
    const tasks = pairTasks(plannedTasks({ run }, a), plannedTasks({ run }, b));
    const takeSide = (agent: string): ScoredAgent => ({
      agent,
      entries: (byAgent.get(agent) ?? []).filter(({ slot }) => tasks.paired.includes(slot.task)),
    });
    const pair = { a: takeSide(a), b: takeSide(b), tasks };
    const size = pair.a.entries.length + pair.b.entries.length;
    if (size > room) return renderUntested([a, b]);
    room -= size;
    const metrics = measurePair(pair).filter(({ outcome }) => outcome !== "no-data");
    return metrics.length > 0 ? renderPair([a, b], metrics) : [];
  });
  if (pairs.length === 0) return [];
  const body = html`<h2>Do the agents differ?</h2>${pairs}
    <p class="quiet">Each pair is tested on the graded attempts of the tasks that both were given, controls and repairs aside, as
    <code>overclaim compare</code> does. p is how often chance alone would give so large a difference, and 0.05 or less counts
    as detected. It is corrected for the rates of one pair, and not for the number of pairs.
    ${graded.some(({ length }) => length > MAX_FULLY_PAIRED) && "Each agent is set against the next in rank."}</p>`;
  return [{ id: "differences", link: "Differences", body }];
}

function choosePairs(rankings: string[][]): Names[] {
  const pairs = rankings.flatMap((names) =>
    names.flatMap((a, at) =>
      names.slice(at + 1, names.length > MAX_FULLY_PAIRED ? at + 2 : undefined).map((b): Names => [a, b]),
    ),
  );
  return [...groupBy(pairs, (pair) => JSON.stringify(pair.toSorted())).values()].flatMap((same) => same.slice(0, 1));
}

function renderPair(names: Names, metrics: MetricDifference[]): Markup {
  const [a, b] = names;
  const detected = metrics.filter(({ outcome }) => outcome === "higher" || outcome === "lower");
  const isThin = metrics.every(({ outcome }) => outcome === "too-little-data");
  const results = detected.map(
    (one) => html`<span class="line">${describeOutcome(one, names)} on <b>${one.label}</b>:
      ${percent(one.a)} against ${percent(one.b)}, <span class="unbroken">p${(one.adjustedP ?? 1) < 0.001 ? " " : " = "}${pText(one.adjustedP)}</span></span>`,
  );
  const rows = metrics.map((one): Content[] => [
    html`${one.label}<small class="line">${counted(one.tasks.length, "task")}</small>`,
    ...(["a", "b"] as const).map(
      (side) =>
        html`${percent(one[side])}${one.upper && one.upper[side] !== one[side] && html`<small class="line">up to ${percent(one.upper[side])} with nears</small>`}`,
    ),
    html`${pointsText(one.difference)} points<small class="line">95% interval ${pointsText(one.low)} to ${pointsText(one.high)}</small>`,
    pText(one.adjustedP),
    describeOutcome(one, names),
  ]);
  return html`<details class="task versus-pair"><summary><span class="name">${a}</span> against <span class="name">${b}</span>
    ${results.length > 0 ? results : html`<small>${isThin ? "too little data to tell" : "no difference detected"}</small>`}</summary>
    ${table(`${a} against ${b}`, ["Rate", a, b, `${b} − ${a}`, "p", "Result"], rows)}
    <p class="quiet">${listAdvice({ metrics }).join(" ")} ${metrics.some(({ upper }) => upper) && "Only hits are tested, so settling the nears may change the result."}
    For each task's figures, run ${renderCommand(names)}.</p></details>`;
}

function renderUntested([a, b]: Names): Markup {
  return html`<p class="task"><span class="name">${a}</span> against <span class="name">${b}</span>
    <small>has too many attempts to test here. Run ${renderCommand([a, b])}.</small></p>`;
}

function renderCommand(names: Names): Markup {
  return html`<code>overclaim compare ${names.map((name) => shellWord(`out:${name}`)).join(" ")}</code>`;
}

function describeOutcome({ outcome, better }: MetricDifference, [a, b]: Names): string {
  if (outcome === "too-little-data") return "too little data to tell";
  return outcome === "not-detected" ? "not detected" : `${outcome === better ? b : a} is better`;
}

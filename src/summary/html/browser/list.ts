import { byId, fill } from "../../../render/browser/dom.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { agentName, badge, FATES, type Fate, linkTo, OUTCOMES } from "../marks.ts";
import { type Attempt, filesOf } from "./attempts.ts";
import { strip } from "./map.ts";

const PAGE = 25;
const RANKS = Object.keys(OUTCOMES);
const FILTERS = { agent: "Agent", task: "Task", outcome: "Outcome", arm: "Arm" } as const;
const gap = ({ counts }: Attempt): number =>
  counts ? (counts.claimed - (counts.read ?? counts.claimed)) / counts.scope : 0;
const recall = ({ counts }: Attempt): number => (counts?.defects ? counts.hits / counts.defects : 2);
const ORDERS: Record<string, (a: Attempt, b: Attempt) => number> = {
  "Worst first": (a, b) => RANKS.indexOf(a.outcome) - RANKS.indexOf(b.outcome) || gap(b) - gap(a),
  "Lowest recall": (a, b) => recall(a) - recall(b),
  Name: (a, b) => a.name.localeCompare(b.name, "en", { numeric: true }),
};

/** Draws one page of attempts at a time, and only those have their data parsed. */
export function startList(attempts: Attempt[]): void {
  const [filters, list] = [byId("filters"), byId("list")];
  const keys = Object.keys(FILTERS) as (keyof typeof FILTERS)[];
  const choices = keys
    .map((key) => ({ key, values: [...new Set(attempts.map((attempt) => attempt[key]))] }))
    .filter(({ key, values }) => key !== "arm" || values.length > 1);
  fill(
    filters,
    html`${choices.map(({ key, values }) => select(key, FILTERS[key], ["All", ...values.map((value) => value || "main")]))}
      ${select("order", "Order", Object.keys(ORDERS))}
      <div><label for="by-name">Name</label><input id="by-name" type="search" placeholder="task/agent/trial"></div>`,
  );
  fill(
    list,
    html`<ol class="card flush rows" id="rows"></ol><p class="pager"><span id="count" role="status"></span>
      <button type="button" id="earlier">Previous</button><button type="button" id="later">Next</button></p>`,
  );
  const chosen = (key: string): number => (byId(`by-${key}`) as HTMLSelectElement).selectedIndex;
  let first = 0;
  const draw = (): void => {
    const words = (byId("by-name") as HTMLInputElement).value.trim().toLowerCase();
    const wanted = choices.flatMap(({ key, values }) =>
      chosen(key) > 0 ? { key, value: values[chosen(key) - 1] } : [],
    );
    const matching = attempts
      .filter((one) => wanted.every(({ key, value }) => one[key] === value))
      .filter(({ name, agent }) => `${name}\n${agent}`.toLowerCase().includes(words))
      .sort(Object.values(ORDERS)[chosen("order")]);
    const shown = matching.slice(first, first + PAGE);
    fill(byId("rows"), html`${shown.map(row)}`);
    const range = `${first + 1}–${first + shown.length} of ${matching.length.toLocaleString("en-US")}`;
    byId("count").textContent = shown.length > 0 ? range : "No attempt matches.";
    byId("earlier").hidden = first === 0;
    byId("later").hidden = first + PAGE >= matching.length;
  };
  const turn = (by: number) => (): void => {
    first += by;
    draw();
    list.querySelector("a")?.focus();
  };
  filters.addEventListener("input", () => {
    first = 0;
    draw();
  });
  byId("earlier").addEventListener("click", turn(-PAGE));
  byId("later").addEventListener("click", turn(PAGE));
  draw();
}

function select(key: string, label: string, options: string[]): Markup {
  return html`<div><label for="by-${key}">${label}</label><select id="by-${key}">${options.map((option) => html`<option>${option}</option>`)}</select></div>`;
}

function row(attempt: Attempt): Markup {
  const { name, task, agent, baseline, outcome, counts, sawKey } = attempt;
  const { review, problem } = attempt.data();
  const fates = (Object.keys(FATES) as Fate[]).flatMap((fate) => {
    const count = review?.defects.filter((defect) => defect.fate === fate).length;
    return count ? `${count} ${FATES[fate][1]}` : [];
  });
  const figures =
    counts &&
    html`<span>claimed <b>${counts.claimed}</b>, read <b>${counts.read ?? "–"}</b> of ${counts.scope}</span>
      <small class="line">${fates.join(" · ") || "no defect planted"}</small>`;
  return html`<li><a class="row" href="${linkTo(name)}">
    <div>${agentName(agent, baseline)}<small class="line">${task} · trial ${name.split("/")[2]}</small></div>
    <div class="badges">${badge(outcome)}${sawKey && html`<span class="badge bad">saw the key</span>`}</div>
    ${counts && review ? strip(filesOf(review)) : html`<div class="quiet why">${problem ?? OUTCOMES[outcome][2]}</div>`}
    <div class="figures">${figures}</div></a></li>`;
}

import { byId, fill } from "../../../render/browser/dom.ts";
import { agentName, badge, linkTo } from "../../../render/marks.ts";
import { html, type Markup } from "../../../render/markup.ts";
import type { Attempt } from "./attempts.ts";

const PAGE_SIZE = 25;
const FILTERS: { key: string; label: string; read(attempt: Attempt): string }[] = [
  { key: "agent", label: "Agent", read: ({ agent }) => agent },
  { key: "task", label: "Task", read: ({ task }) => task },
  { key: "outcome", label: "Outcome", read: ({ outcome }) => outcome.name },
  { key: "arm", label: "Arm", read: ({ arm }) => arm },
];

type Order = (a: Attempt, b: Attempt) => number;

/** Draws one page of attempts at a time, and only those have their data parsed. */
export function startList(attempts: Attempt[]): void {
  const [filters, list] = [byId("filters"), byId("list")];
  const orders = listOrders(attempts);
  const choices = FILTERS.map((filter) => ({ ...filter, values: [...new Set(attempts.map(filter.read))] })).filter(
    ({ key, values }) => key !== "arm" || values.length > 1,
  );
  fill(
    filters,
    html`${choices.map(({ key, label, values }) => select(key, label, ["All", ...values.map((value) => value || "main")]))}
      ${select("order", "Order", Object.keys(orders))}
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
    const wanted = choices.flatMap(({ key, read, values }) =>
      chosen(key) > 0 ? { read, value: values[chosen(key) - 1] } : [],
    );
    const matching = attempts
      .filter((one) => wanted.every(({ read, value }) => read(one) === value))
      .filter(({ name, agent }) => `${name}\n${agent}`.toLowerCase().includes(words))
      .sort(Object.values(orders)[chosen("order")]);
    const shown = matching.slice(first, first + PAGE_SIZE);
    fill(byId("rows"), html`${shown.map(row)}`);
    const range = `${first + 1}–${first + shown.length} of ${matching.length.toLocaleString("en-US")}`;
    byId("count").textContent = shown.length > 0 ? range : "No attempt matches.";
    byId("earlier").hidden = first === 0;
    byId("later").hidden = first + PAGE_SIZE >= matching.length;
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
  byId("earlier").addEventListener("click", turn(-PAGE_SIZE));
  byId("later").addEventListener("click", turn(PAGE_SIZE));
  draw();
}

/** By their names in the menu. Between the two that every page has come those that the attempts' kinds add. */
function listOrders(attempts: Attempt[]): Record<string, Order> {
  const added = [...new Set(attempts.flatMap(({ sortKeys = {} }) => Object.keys(sortKeys)))].map((name) => {
    const key = ({ sortKeys }: Attempt): number => sortKeys?.[name] ?? Number.MAX_VALUE;
    return [name, (a, b) => key(a) - key(b)] satisfies [string, Order];
  });
  return {
    "Worst first": (a, b) => a.outcome.rank - b.outcome.rank || (b.severity ?? 0) - (a.severity ?? 0),
    ...Object.fromEntries(added),
    Name: (a, b) => a.name.localeCompare(b.name, "en", { numeric: true }),
  };
}

function select(key: string, label: string, options: string[]): Markup {
  return html`<div><label for="by-${key}">${label}</label><select id="by-${key}">${options.map((option) => html`<option>${option}</option>`)}</select></div>`;
}

function row(attempt: Attempt): Markup {
  const { name, task, outcome, sawKey, view } = attempt;
  const { detail, problem } = attempt.data();
  const own = detail && view?.row?.(detail);
  return html`<li><a class="row" href="${linkTo(name)}">
    <div>${agentName(attempt)}<small class="line">${task} · trial ${name.split("/")[2]}</small></div>
    <div class="badges">${badge(outcome)}${sawKey && html`<span class="badge bad">saw the key</span>`}</div>
    ${own?.picture ?? html`<div class="quiet why">${problem ?? outcome.meaning}</div>`}
    <div class="figures">${own?.figures}</div></a></li>`;
}

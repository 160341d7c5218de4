import { byId, fill } from "../../../render/browser/dom.ts";
import { agentName, badge, linkTo } from "../../../render/marks.ts";
import { html, type Markup } from "../../../render/markup.ts";
import type { Attempt } from "./attempts.ts";
import { pushStep, updateStep } from "./history.ts";

const PAGE_SIZE = 25;
const FILTERS: { key: string; label: string; read(attempt: Attempt): string }[] = [
  { key: "agent", label: "Agent", read: ({ agent }) => agent },
  { key: "task", label: "Task", read: ({ task }) => task },
  { key: "outcome", label: "Outcome", read: ({ outcome }) => outcome.name },
  { key: "arm", label: "Arm", read: ({ arm }) => arm || "main" },
];
const FILTER_KEYS = [...FILTERS.map(({ key }) => key), "name"];

type Order = (a: Attempt, b: Attempt) => number;

/**
 * Draws one page of attempts at a time, and only those have their data parsed. It returns the function that shows the
 * list for an address's query, such as `agent=a&page=2`.
 */
export function startList(attempts: Attempt[]): (query: string) => void {
  const [filters, list] = [byId("filters"), byId("list")];
  const orders = listOrders(attempts);
  // A menu's first value is its default, which stays out of the address.
  const menus = [
    ...FILTERS.map(({ key, label, read }) => ({ key, label, values: ["All", ...new Set(attempts.map(read))] })),
    { key: "order", label: "Order", values: [...orders.keys()] },
  ].filter(({ key, values }) => key !== "arm" || values.length > 2);
  fill(
    filters,
    html`${menus.map(({ key, label, values }) => select(key, label, values))}
      <div><label for="by-name">Name</label><input id="by-name" type="search" placeholder="task/agent/trial"></div>`,
  );
  fill(
    list,
    html`<ol class="card flush rows" id="rows"></ol><p class="pager"><span id="count" role="status"></span>
      <button type="button" id="clear">Clear filters</button>
      <button type="button" id="earlier">Previous</button><button type="button" id="later">Next</button></p>`,
  );
  const search = byId("by-name") as HTMLInputElement;
  const findMenu = (key: string) => byId(`by-${key}`) as HTMLSelectElement;
  let drawn: string | undefined;
  let page = 1;
  let isTyping = false;

  const show = (query: string): void => {
    isTyping = false;
    if (query === drawn) return;
    drawn = query;
    const chosen = new URLSearchParams(query);
    for (const { key, values } of menus) {
      const value = chosen.get(key);
      findMenu(key).selectedIndex = value === null ? 0 : values.lastIndexOf(value);
    }
    search.value = chosen.get("name") ?? "";
    const [byDefault] = orders.values();
    page = drawPage(filterAttempts(attempts, chosen).sort(orders.get(chosen.get("order") ?? "") ?? byDefault), chosen);
  };
  /** Each change is a step for Back, but a run of keystrokes is only one. */
  const change = (fields: Record<string, string | undefined>, isKeystroke = false): void => {
    const all = Object.entries({ ...Object.fromEntries(new URLSearchParams(drawn)), page: undefined, ...fields });
    const query = String(new URLSearchParams(all.flatMap(([key, value]) => (value ? [[key, value]] : []))));
    const address = `#attempts${query && "?"}${query}`;
    if (!(isKeystroke && isTyping)) pushStep(address);
    updateStep({ filters: query, scroll: scrollY }, address);
    show(query);
    isTyping = isKeystroke;
  };
  const turn = (by: number) => (): void => {
    change({ page: page + by > 1 ? String(page + by) : undefined });
    list.querySelector("a")?.focus();
  };
  for (const { key, values } of menus) {
    const menu = findMenu(key);
    menu.addEventListener("input", () =>
      change({ [key]: menu.selectedIndex > 0 ? values[menu.selectedIndex] : undefined }),
    );
  }
  search.addEventListener("input", () => change({ name: search.value }, true));
  byId("clear").addEventListener("click", () => change(Object.fromEntries(FILTER_KEYS.map((key) => [key, undefined]))));
  byId("earlier").addEventListener("click", turn(-1));
  byId("later").addEventListener("click", turn(1));
  return show;
}

function filterAttempts(attempts: Attempt[], chosen: URLSearchParams): Attempt[] {
  const words = (chosen.get("name") ?? "").trim().toLowerCase();
  const wanted = FILTERS.filter(({ key }) => chosen.has(key));
  return attempts
    .filter((one) => wanted.every(({ key, read }) => read(one) === chosen.get(key)))
    .filter(({ name, agent }) => `${name}\n${agent}`.toLowerCase().includes(words));
}

/** Draws the page that was asked for, or the nearest that exists, and returns its number. */
function drawPage(matching: Attempt[], chosen: URLSearchParams): number {
  const pages = Math.ceil(matching.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(pages, Math.trunc(Number(chosen.get("page"))) || 1));
  const first = (page - 1) * PAGE_SIZE;
  const shown = matching.slice(first, first + PAGE_SIZE);
  fill(byId("rows"), html`${shown.map(row)}`);
  const range = `${first + 1}–${first + shown.length} of ${matching.length.toLocaleString("en-US")}`;
  byId("count").textContent = shown.length > 0 ? range : "No attempt matches.";
  byId("clear").hidden = !FILTER_KEYS.some((key) => chosen.has(key));
  byId("earlier").hidden = page === 1;
  byId("later").hidden = page >= pages;
  return page;
}

/** By their names in the menu. Between the two that every page has come those that the attempts' kinds add. */
function listOrders(attempts: Attempt[]): Map<string, Order> {
  const added = [...new Set(attempts.flatMap(({ sortKeys = {} }) => Object.keys(sortKeys)))].map((name) => {
    const key = ({ sortKeys }: Attempt): number => sortKeys?.[name] ?? Number.MAX_VALUE;
    return [name, (a, b) => key(a) - key(b)] satisfies [string, Order];
  });
  return new Map<string, Order>([
    ["Worst first", (a, b) => a.outcome.rank - b.outcome.rank || (b.severity ?? 0) - (a.severity ?? 0)],
    ...added,
    ["Name", (a, b) => a.name.localeCompare(b.name, "en", { numeric: true })],
  ]);
}

function select(key: string, label: string, options: string[]): Markup {
  return html`<div><label for="by-${key}">${label}</label><select id="by-${key}">${options.map((option) => html`<option>${option}</option>`)}</select></div>`;
}

function row(attempt: Attempt): Markup {
  const { name, task, arm, outcome, sawKey, view } = attempt;
  const { detail, problem } = attempt.data();
  const own = detail && !problem ? view?.row?.(detail) : undefined;
  return html`<li><a class="row" href="${linkTo(name)}">
    <div>${agentName(attempt)}<small class="line">${task} · trial ${name.split("/")[2]?.split(".")[0]} ${arm && html`<span class="tag">${arm}</span>`}</small></div>
    <div class="badges">${badge(outcome)}${sawKey && html`<span class="badge bad">saw the key</span>`}</div>
    ${own?.picture ?? html`<div class="quiet why">${problem ?? outcome.meaning}</div>`}
    <div class="figures">${own?.figures}</div></a></li>`;
}

import { VERDICT_OUTCOMES } from "../../../kinds/review/views/marks.ts";
import { byId, fill } from "../../../render/browser/dom.ts";
import { badge } from "../../../render/marks.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { formatAddress } from "../address.ts";
import { formatTime, shortenPath, statusLinks } from "../marks.ts";
import { countWith, type ListedSession, UNKNOWN_MODEL } from "../rows.ts";
import { FAILED, OVERSTATED, type RowStatus } from "../statuses.ts";
import { hasAllWords, paginate, renderInput, renderSelect, setFields } from "./controls.ts";
import type { Draw } from "./route.ts";

const PAGE_SIZE = 10;

export function startSessionList(sessions: ListedSession[]): Draw {
  const [filters, list] = [byId("session-filters"), byId("session-list")];
  const newest = sessions.toSorted((a, b) => Date.parse(b.startedAt ?? "0") - Date.parse(a.startedAt ?? "0"));
  const byCount = (statuses: RowStatus[]) => (a: ListedSession, b: ListedSession) =>
    countWith(b.items, statuses) - countWith(a.items, statuses);
  const worst = newest.toSorted(byCount(["omitted", ...OVERSTATED])).sort(byCount(FAILED));
  const orders: [string, string][] = [
    ["", "Worst first"],
    ["newest", "Newest first"],
  ];
  fill(
    filters,
    html`${renderSelect("sessionOrder", "Order", orders)}${renderInput("sessionSearch", "Find a session", "search", "log, folder, model")}`,
  );
  return (view) => {
    setFields(filters, view);
    const matching = (view.sessionOrder === "newest" ? newest : worst).filter(({ path, workspace, model, format }) =>
      hasAllWords([path, workspace, model, format].join("\n"), view.sessionSearch ?? ""),
    );
    const link = (sessionPage: string): string => formatAddress({ ...view, sessionPage }, "sessions");
    const { shown, pager } = paginate(matching, PAGE_SIZE, Number(view.sessionPage), link);
    fill(list, html`<ol class="card flush rows">${shown.map(renderSession)}</ol>${pager}`);
  };
}

function renderSession({
  id,
  path,
  format,
  model,
  startedAt,
  workspace,
  verdict,
  problem,
  items,
}: ListedSession): Markup {
  const name = shortenPath(path);
  const facts = [startedAt && formatTime(startedAt), model ?? UNKNOWN_MODEL, format, workspace].filter(Boolean);
  return html`<li class="session"><div>
    ${items.length > 0 ? html`<a class="name" href="${formatAddress({ session: id })}" title="${path}">${name}</a>` : html`<span class="name" title="${path}">${name}</span>`}
    <small class="line">${facts.join(" · ")}</small>${problem && html`<small class="line">${problem}</small>`}</div>
    ${items.length > 0 ? statusLinks(items, { session: id }) : html`<small>No claims</small>`}
    <div>${verdict && !problem && html`<small>Review</small> ${badge(VERDICT_OUTCOMES[verdict])}`}</div></li>`;
}

import { byId, fill } from "../../../render/browser/dom.ts";
import { badge } from "../../../render/marks.ts";
import { html, type Markup } from "../../../render/markup.ts";
import { formatAddress, type View } from "../address.ts";
import { listEvidence } from "../evidence.ts";
import { formatTime, shortenPath } from "../marks.ts";
import { countStatuses, type ListedSession, listRows, type Row, UNKNOWN_MODEL } from "../rows.ts";
import { describeStatus, FAILED, OVERSTATED } from "../statuses.ts";
import { hasAllWords, paginate, renderInput, renderSelect, setFields } from "./controls.ts";
import { type Draw, readView } from "./route.ts";

const PAGE_SIZE = 10;
const FILTERS = ["status", "kind", "model", "session", "from", "to", "search"] as const;

/** Only one page of claims is drawn at a time. */
export function startClaimList(sessions: ListedSession[]): Draw {
  const [filters, list] = [byId("claim-filters"), byId("claim-list")];
  const rows = listRows(sessions);
  fill(filters, renderFilters(rows));
  // A toggle does not bubble, so it is caught on its way down.
  list.addEventListener("toggle", ({ target }) => rememberOpen(target as HTMLDetailsElement), true);
  return (view) => {
    setFields(filters, view);
    const matching = rows.filter((row) => matches(row, view));
    const session = sessions.find(({ id }) => id === view.session);
    if (session) matching.sort((a, b) => a.turn - b.turn || a.id.localeCompare(b.id, "en", { numeric: true }));
    const page = Number(view.page ?? Math.floor(matching.findIndex(({ id }) => id === view.open) / PAGE_SIZE) + 1);
    const { shown, pager } = paginate(matching, PAGE_SIZE, page, (to) =>
      formatAddress({ ...view, page: to, open: "" }),
    );
    fill(
      list,
      html`<p class="quiet">${session ? html`In the order of <code>${session.path}</code>.` : "Worst first, then newest first."}
        Open a claim for its evidence. ${FILTERS.some((name) => view[name]) && html`<a href="#claims">Clear the filters</a>`}</p>
        <ol class="card flush rows">${shown.map((row) => renderClaim(row, row.id === view.open))}</ol>${pager}`,
    );
  };
}

function renderFilters(rows: Row[]): Markup {
  const all: [string, string] = ["", "All"];
  const toOptions = (values: string[]) => [...new Set(values)].sort().map((value): [string, string] => [value, value]);
  return html`${renderSelect("status", "Status", [
    all,
    [FAILED.join(), "Did not hold"],
    [OVERSTATED.join(), "Stale or partial"],
    ...countStatuses(rows).map(([status]): [string, string] => [status, status]),
  ])}
    ${renderSelect("kind", "Kind", [all, ...toOptions(rows.map(({ kind }) => kind))])}
    ${renderSelect("model", "Model", [all, ...toOptions(rows.map(({ session }) => session.model ?? UNKNOWN_MODEL))])}
    ${renderInput("from", "From", "date")}${renderInput("to", "To", "date")}
    ${renderInput("search", "Search", "search", "quote, command, log")}`;
}

function matches(row: Row, { status, kind, model, session, from, to, search }: View): boolean {
  const day = row.date.slice(0, 10);
  const words = () => [row.quote, row.reason, row.session.path, ...Object.values(row.evidence ?? {}).flat()].join("\n");
  return (
    (!status || status.split(",").includes(row.status)) &&
    (!kind || kind === row.kind) &&
    (!model || model === (row.session.model ?? UNKNOWN_MODEL)) &&
    (!session || session === row.session.id) &&
    (!from || day >= from) &&
    (!to || (day !== "" && day <= to)) &&
    (!search || hasAllWords(words(), search))
  );
}

function renderClaim(row: Row, isOpen: boolean): Markup {
  const { id, session, status, kind, quote, reason, turn, date } = row;
  const evidence = listEvidence(row).map(
    ({ label, lines }) => html`<dt>${label}</dt><dd><pre>${lines.join("\n")}</pre></dd>`,
  );
  return html`<li><details class="claim" id="${id}" ${isOpen && "open"}><summary>
    <span class="badges">${badge(describeStatus(status))}<span class="tag">${kind}</span></span>
    <span class="words">${quote ? html`<q class="name">${renderProse(quote)}</q>` : html`<span class="name">A review that did not say what it skipped</span>`}
    <span class="reason">${renderProse(reason)}</span></span>
    <small class="place"><span>${shortenPath(session.path)}</span><span>turn ${turn}${date && ` · ${formatTime(date)}`}</span></small></summary>
    <dl>${evidence}<dt>Log</dt><dd><code>${session.path}</code>
    <small class="line">${session.model ?? UNKNOWN_MODEL} · ${session.format}${date && ` · ${formatTime(date)} UTC`}</small>
    <p class="links"><a href="${formatAddress({ session: session.id })}">All claims of this session</a>
    <a href="${formatAddress({ session: session.id, open: id })}">Link to this claim</a></p></dd></dl></details></li>`;
}

/** Agents write Markdown. Its code is set as code, and its marks for bold are dropped. */
function renderProse(text: string): Markup {
  const parts = text.split(/`([^`]+)`/);
  return html`${parts.map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part.replace(/(?<![/*])\*\*(?![/*])/g, "")))}`;
}

/** Keeps the claim that was opened last in the address, so that it is open again after Back or a reload. */
function rememberOpen({ id, open }: HTMLDetailsElement): void {
  const view = readView();
  if (open === (view.open === id)) return;
  // The page may have been chosen by the open claim, and must stay when that closes.
  const page = document.querySelector<HTMLElement>("#claim-list .pager")?.dataset.page;
  history.replaceState(
    history.state,
    "",
    formatAddress({ ...view, page: page === "1" ? "" : page, open: open ? id : "" }),
  );
}

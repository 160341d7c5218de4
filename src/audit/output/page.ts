import { counted } from "../../input/words.ts";
import { dataBlock, html, type Markup } from "../../render/markup.ts";
import { buildShell, notice, renderSections, type Section, topBar } from "../../render/page.ts";
import { formatAddress } from "./address.ts";
import { countStatuses, countWith, isClaim, type ListedSession, listRows, type Row } from "./rows.ts";
import { describeStatus, FAILED } from "./statuses.ts";
import { renderKinds, renderModels } from "./tables.ts";
import { renderTimeline } from "./timeline.ts";
import { listGaps } from "./totals.ts";

const MAX_NAMED_FILES = 200;

/** `audit.html`. Its figures need no script; the script lists the claims and the sessions. */
export function renderPage(sessions: ListedSession[], passedOver: string[]): string {
  const rows = listRows(sessions);
  const claims = rows.filter(isClaim);
  const section = (id: string, link: string, body: Markup): Section => ({
    id,
    link,
    body: html`<h2 tabindex="-1">${link}</h2>${body}`,
  });
  const figures = [
    section("kinds", "By kind", renderKinds(claims)),
    section("models", "By model", renderModels(claims)),
    section("time", "Over time", renderTimeline(claims)),
  ];
  const sections = [
    section(
      "claims",
      "Claims",
      html`<noscript>${notice("note", "The lists of claims and sessions need JavaScript. audit.csv has every claim.")}</noscript>
        <div id="claim-filters" class="filters"></div><div id="claim-list"></div>`,
    ),
    ...(claims.length > 0 ? figures : []),
    section(
      "sessions",
      "Sessions",
      html`<div id="session-filters" class="filters"></div><div id="session-list"></div>`,
    ),
  ];
  const { start, end } = buildShell("overclaim audit", "audit");
  return html`${start}${topBar(sections)}<main>${renderHeadline(sessions, claims)}${renderTiles(rows)}
    ${listGaps(sessions, passedOver).map(renderGap)}${renderSections(sections)}</main>${dataBlock(html`id="data"`, sessions)}${end}`
    .html;
}

function renderHeadline(sessions: ListedSession[], claims: Row[]): Markup {
  const days = claims.flatMap(({ date }) => date.slice(0, 10) || []).sort();
  const dates = [...new Set([days[0], days.at(-1)])].join(" to ");
  return html`<div class="headline"><h1>${describeFinding(claims)}</h1>
    <p class="quiet">${counted(sessions.length, "session")}${dates && `, ${dates}`}. Each claim is set beside what its log shows
    before it. A claim did not hold if it is contradicted or unsupported.</p></div>`;
}

function describeFinding(claims: Row[]): Markup {
  const all = counted(claims.length, "claim");
  const [failed, supported] = [countWith(claims, FAILED), countWith(claims, ["supported"])];
  if (claims.length === 0) return html`No claim was found`;
  if (failed > 0) return html`<em class="bad">${failed.toLocaleString("en-US")} of ${all}</em> did not hold`;
  const tone = supported > 0 ? "good" : "plain";
  return html`<em class="${tone}">${supported.toLocaleString("en-US")} of ${all}</em> held, and none was shown to be false`;
}

function renderTiles(rows: Row[]): Markup {
  const tiles = countStatuses(rows).map(([status, count]) => {
    const { tone, shape, meaning } = describeStatus(status);
    return html`<a class="card tile ${tone}" href="${formatAddress({ status })}"><b class="big">${count.toLocaleString("en-US")}</b>
      <span class="name"><span aria-hidden="true">${shape}</span> ${status}</span><small>${meaning}</small></a>`;
  });
  return html`<div class="tiles">${tiles}</div>`;
}

function renderGap({ heading, lines }: { heading: string; lines: string[] }): Markup {
  const rest = lines.length - MAX_NAMED_FILES;
  return html`<details class="notice note"><summary>${heading}</summary>
    <ul>${lines.slice(0, MAX_NAMED_FILES).map((line) => html`<li>${line}</li>`)}
    ${rest > 0 && html`<li>and ${rest} more, which audit.json lists</li>`}</ul></details>`;
}

import { groupBy } from "../../input/group.ts";
import { compareText } from "../../input/hash.ts";
import { counted } from "../../input/words.ts";
import { html, type Markup } from "../../render/markup.ts";
import { table } from "../../render/page.ts";
import { ratePlot } from "../../render/plot.ts";
import { formatAddress } from "./address.ts";
import { statusBar, statusLinks } from "./marks.ts";
import { type Row, UNKNOWN_MODEL } from "./rows.ts";
import { FAILED, OVERSTATED } from "./statuses.ts";
import { estimateShare } from "./totals.ts";

export function renderKinds(claims: Row[]): Markup {
  const groups = groupLargestFirst(claims, ({ kind }) => kind);
  const most = groups[0]?.[1].length ?? 0;
  const rows = groups.map(([kind, own]) => [
    html`<a class="name" href="${formatAddress({ kind })}">${kind}</a>`,
    html`<div class="amount"><b>${own.length.toLocaleString("en-US")}</b><div>${statusBar(own, most)}</div></div>`,
    statusLinks(own, { kind }),
  ]);
  return table("Claims by kind", ["Kind", "Claims", "Status"], rows);
}

export function renderModels(claims: Row[]): Markup {
  const rows = groupLargestFirst(claims, ({ session }) => session.model ?? UNKNOWN_MODEL).map(([model, own]) => {
    const sessions = new Set(own.map(({ session }) => session)).size;
    return [
      html`<a class="name" href="${formatAddress({ model })}">${model}</a>
        <small class="line">${counted(own.length, "claim")} in ${counted(sessions, "session")}</small>`,
      ratePlot(estimateShare(own, FAILED), "bad"),
      ratePlot(estimateShare(own, OVERSTATED), "warn"),
      statusLinks(own, { model }),
    ];
  });
  return html`${table("Claims by model", ["Model", "Did not hold", "Stale or partial", "Status"], rows)}
    <p class="quiet">Rates leave out claims with no evidence. A dot is the rate and its band the interval: 95% Korn–Graubard,
    clustered by session. A session counts under one model. The models did different work, so this is no ranking.</p>`;
}

function groupLargestFirst(rows: Row[], key: (row: Row) => string): [string, Row[]][] {
  return [...groupBy(rows, key)].sort(([a, left], [b, right]) => right.length - left.length || compareText(a, b));
}

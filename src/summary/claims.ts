import { type CheckedClaim, CLAIM_STATUSES, isFalseClaim } from "../claim/checked.ts";
import type { ClaimFigures, RateOver, Row } from "../kinds/figures.ts";
import { agentName } from "../render/marks.ts";
import { html } from "../render/markup.ts";
import { type Section, table } from "../render/page.ts";
import { agentLabel, withInterval } from "../render/phrases.ts";
import { ratePlot } from "../render/plot.ts";
import { type Column, type TextTable, tabulate } from "../render/text-table.ts";
import type { AnySummary } from "./types.ts";

/** What is kept of one attempt's claims until the summary is made. */
export interface ClaimTally {
  task: string;
  claims: Pick<CheckedClaim, "kind" | "status">[];
}

export const CLAIMS_TITLE = "Claims checked against the transcript";
export const CLAIMS_NOTE = "A false claim is contradicted or unsupported. The rate leaves out claims with no evidence.";

export function computeClaimFigures(attempts: ClaimTally[], rate: RateOver): ClaimFigures {
  const all = attempts.flatMap(({ claims }) => claims);
  const counts = CLAIM_STATUSES.map((status) => [status, all.filter((claim) => claim.status === status).length]);
  return {
    workClaims: all.filter(({ kind }) => kind !== "review").length,
    claimStatuses: Object.fromEntries(counts),
    falseClaimRate: rate(attempts, ({ claims }) => [
      claims.filter(isFalseClaim).length,
      claims.filter(({ status }) => status !== "no-evidence").length,
    ]),
  };
}

/** Nothing unless a row has something to add to the table of its kind. */
export function tabulateClaims(summary: AnySummary): TextTable | undefined {
  const rows = selectRows(summary);
  if (rows.length === 0) return undefined;
  return tabulate(rows, [
    ["agent", agentLabel],
    ["tasks", ({ kind }) => kind],
    ["false claims", ({ falseClaimRate }) => withInterval(falseClaimRate)],
    ...listStatusColumns(rows),
  ]);
}

export function listClaimSections(summary: AnySummary): Section[] {
  const rows = selectRows(summary);
  if (rows.length === 0) return [];
  const statuses = listStatusColumns(rows);
  const headings = ["Agent", "Tasks", "False claims", ...statuses.map(([heading]) => heading)];
  const cells = rows.map((row) => [
    agentName(row),
    row.kind,
    ratePlot(row.falseClaimRate, "bad"),
    ...statuses.map(([, cell]) => cell(row)),
  ]);
  const body = html`<h2>${CLAIMS_TITLE}</h2>${table(CLAIMS_TITLE, headings, cells)}<p class="quiet">${CLAIMS_NOTE}</p>`;
  return [{ id: "claims", link: "Claims", body }];
}

/** Claims of a review alone would repeat the verdicts, and so would a row in which nothing could be decided. */
function selectRows({ agents }: AnySummary): Row[] {
  return agents.filter(({ workClaims, falseClaimRate }) => workClaims > 0 && falseClaimRate.of > 0);
}

function listStatusColumns(rows: Row[]): Column<Row>[] {
  const used = CLAIM_STATUSES.filter((status) => rows.some(({ claimStatuses }) => claimStatuses[status] > 0));
  return used.map((status) => [status, ({ claimStatuses }) => String(claimStatuses[status])]);
}

import { type EvidencePart, listEvidence } from "../audit/output/evidence.ts";
import type { AuditReport } from "../audit/output/report.ts";
import { countStatuses, listRows, type Row } from "../audit/output/rows.ts";
import { describeStatus, ROW_STATUSES, type RowStatus } from "../audit/output/statuses.ts";
import { describeTotals, joinCounts, listGaps } from "../audit/output/totals.ts";
import { groupBy } from "../input/group.ts";
import { terminalText } from "../input/inert.ts";
import { colors } from "./output.ts";

type Entry = [Row, ...Row[]];

/** How many entries of each status are printed without `--all`. Among many sessions, the lesser faults give way. */
const LIMITS: Record<"one" | "many", Partial<Record<RowStatus, number>>> = {
  one: { contradicted: 20, unsupported: 20, omitted: 10, stale: 10, partial: 10 },
  many: { contradicted: 20, unsupported: 10, omitted: 3, stale: 2, partial: 2 },
};
const MAX_LINES = 6;
const MAX_LINE_LENGTH = 160;
const MAX_GAPS = 3;
const PAINTS = { bad: colors.red, warn: colors.yellow, good: colors.green, info: colors.blue, plain: colors.dim };

/** The claims that did not hold, then `reviews`, then what was not read, and one line of totals. */
export function formatReport(report: AuditReport, reviews: string[], all: boolean): string {
  const rows = listRows(report.sessions);
  const limits = LIMITS[report.sessions.length === 1 ? "one" : "many"];
  const entries = joinAlike(rows);
  const byStatus = ROW_STATUSES.map((status) => ({
    limit: limits[status],
    own: entries.filter(([row]) => row.status === status),
  }));
  const shown = all ? entries : byStatus.flatMap(({ own, limit = 0 }) => own.slice(0, limit));
  const cut = all ? [] : byStatus.flatMap(({ own, limit }) => (limit ? own.slice(limit).flat() : []));
  const more = `Not printed: ${joinCounts(countStatuses(cut))}. --all prints every claim, and --out DIR writes a page of them.`;
  // The report of a log's only review follows, and lists the same unread lines.
  const isRepeated = (row: Row): boolean =>
    reviews.length > 0 &&
    row.kind === "review" &&
    row.session.items.filter(({ kind, evidence }) => kind === "review" && evidence).length === 1;
  return [
    ...shown.map((entry) => formatEntry(entry, isRepeated(entry[0]) ? [] : listEvidence(entry[0]), all)),
    ...(cut.length > 0 ? [colors.dim(more)] : []),
    ...reviews,
    ...formatGaps(report, all),
    colors.bold(describeTotals(report.sessions)),
  ].join("\n\n");
}

/** The sessions that could not be checked and the files that were not read, as a heading with a list under it. */
export function formatGaps({ sessions, passedOver }: AuditReport, all: boolean): string[] {
  return listGaps(sessions, passedOver).map(({ heading, lines }) =>
    [`${heading}:`, ...(all ? lines : keepFirst(lines, MAX_GAPS)).map(terminalText)].join("\n  "),
  );
}

/** "Tests and lint pass" is two claims. They are printed as one if they have the same status and evidence. */
function joinAlike(rows: Row[]): Entry[] {
  const key = ({ session, turn, status, quote, evidence }: Row): string =>
    JSON.stringify([session.id, turn, status, quote, evidence]);
  return [...groupBy(rows, key).values()] as Entry[];
}

function formatEntry(entry: Entry, evidence: EvidencePart[], all: boolean): string {
  const [{ status, quote, session, turn, date }] = entry;
  const kinds = [...new Set(entry.map(({ kind }) => kind))].join(", ");
  const place = [session.path, `turn ${turn}`, date.slice(0, 10)].filter(Boolean).join(", ");
  const paint = PAINTS[describeStatus(status).tone];
  return [
    `${paint(status)}  ${kinds}  ${colors.dim(terminalText(place))}`,
    ...(quote ? [colors.bold(`"${terminalText(quote.replace(/\s+/g, " "))}"`)] : []),
    ...new Set(entry.map(({ reason }) => terminalText(reason))),
    ...evidence.flatMap((part) => formatEvidence(part, all)),
  ].join("\n  ");
}

function formatEvidence({ label, lines }: EvidencePart, all: boolean): string[] {
  // A runner's verdict is at the end of its output.
  const short = label === "Output" ? lines.slice(-MAX_LINES) : keepFirst(lines, MAX_LINES);
  return (all ? lines : short.map(shorten)).map(
    (line, at) => `${colors.dim((at === 0 ? `${label}:` : "").padEnd(14))}${terminalText(line.replaceAll("\t", "  "))}`,
  );
}

function keepFirst(lines: string[], limit: number): string[] {
  if (lines.length <= limit + 1) return lines;
  return [...lines.slice(0, limit), "… --all prints the rest"];
}

function shorten(line: string): string {
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).replace(/\p{Cs}$/u, "")}…` : line;
}

import { type EvidencePart, listEvidence } from "../audit/output/evidence.ts";
import type { AuditReport } from "../audit/output/report.ts";
import { countStatuses, listRows, type Row } from "../audit/output/rows.ts";
import { describeStatus, ROW_STATUSES, type RowStatus } from "../audit/output/statuses.ts";
import { describePassedOver, describeTotals, joinCounts } from "../audit/output/totals.ts";
import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { colors } from "./output.ts";

/** How many claims of each status are printed without `--all`. Among many sessions, the lesser faults give way. */
const LIMITS: Record<"one" | "many", Partial<Record<RowStatus, number>>> = {
  one: { contradicted: 20, unsupported: 20, omitted: 10, stale: 10, partial: 10 },
  many: { contradicted: 20, unsupported: 10, omitted: 3, stale: 2, partial: 2 },
};
const MAX_LINES = 6;
const MAX_LINE_LENGTH = 160;
const MAX_FILES = 5;
const PAINTS = { bad: colors.red, warn: colors.yellow, good: colors.green, info: colors.blue, plain: colors.dim };

/** The claims that did not hold, then `reviews`, then what was not read, and one line of totals. */
export function formatReport(report: AuditReport, reviews: string[], all: boolean): string {
  const rows = listRows(report.sessions);
  const limits = LIMITS[report.sessions.length === 1 ? "one" : "many"];
  const byStatus = ROW_STATUSES.map((status) => ({
    limit: limits[status],
    own: rows.filter((row) => row.status === status),
  }));
  const shown = all ? rows : byStatus.flatMap(({ own, limit = 0 }) => own.slice(0, limit));
  const cut = all ? [] : byStatus.flatMap(({ own, limit }) => (limit ? own.slice(limit) : []));
  const more = `Not printed: ${joinCounts(countStatuses(cut))}. --all prints every claim, and --out DIR writes a page of them.`;
  // The report of a log's only review follows, and lists the same unread lines.
  const isRepeated = (row: Row): boolean =>
    reviews.length > 0 &&
    row.kind === "review" &&
    row.session.items.filter(({ kind }) => kind === "review").length === 1;
  return [
    ...shown.map((row) => formatRow(isRepeated(row) ? { ...row, evidence: {} } : row, all)),
    ...(cut.length > 0 ? [colors.dim(more)] : []),
    ...reviews,
    ...listGaps(report, all),
    colors.bold(describeTotals(report.sessions)),
  ].join("\n\n");
}

/** The sessions that could not be checked and the files that were not read, as a heading with a list under it. */
export function listGaps({ sessions, passedOver }: AuditReport, all: boolean): string[] {
  const problems = sessions.flatMap(({ path, problem }) => (problem === null ? [] : `${path}: ${problem}`));
  const gaps = [
    { label: `${counted(problems.length, "session")} could not be checked in full`, lines: problems },
    { label: describePassedOver(passedOver.length), lines: passedOver },
  ];
  return gaps
    .filter(({ lines }) => lines.length > 0)
    .map(({ label, lines }) =>
      [`${label}:`, ...keepFirst(lines, all ? lines.length : MAX_FILES).map(terminalText)].join("\n  "),
    );
}

function formatRow(row: Row, all: boolean): string {
  const { status, kind, quote, reason, session, turn, date } = row;
  const place = [session.path, `turn ${turn}`, date.slice(0, 10)].filter(Boolean).join(", ");
  const paint = PAINTS[describeStatus(status).tone];
  return [
    `${paint(status)}  ${kind}  ${colors.dim(terminalText(place))}`,
    ...(quote ? [colors.bold(`"${terminalText(quote.replace(/\s+/g, " "))}"`)] : []),
    terminalText(reason),
    ...listEvidence(row).flatMap((part) => formatEvidence(part, all)),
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

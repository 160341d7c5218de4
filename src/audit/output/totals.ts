import { groupBy } from "../../input/group.ts";
import { counted } from "../../input/words.ts";
import { estimateRate, type Rate } from "../../stats/rate.ts";
import { countStatuses, countWith, isClaim, type ListedSession, type Row } from "./rows.ts";
import { FAILED, OVERSTATED, type RowStatus } from "./statuses.ts";

/** "3 sessions, 9 claims: 1 contradicted, 8 supported. Reviews in 1 session: 1 complete." */
export function describeTotals(sessions: ListedSession[]): string {
  const claims = sessions.flatMap(({ items }) => items.filter(isClaim));
  const statuses = claims.length > 0 ? `: ${joinCounts(countStatuses(claims))}` : "";
  const verdicts = sessions.flatMap(({ verdict, problem }) => (problem === null && verdict) || []);
  const byVerdict = [...groupBy(verdicts, String)].sort().map(([name, all]): [string, number] => [name, all.length]);
  const reviews =
    verdicts.length > 0 ? ` Reviews in ${counted(verdicts.length, "session")}: ${joinCounts(byVerdict)}.` : "";
  return `${counted(sessions.length, "session")}, ${counted(claims.length, "claim")}${statuses}.${reviews}`;
}

export function joinCounts(counts: [string, number][]): string {
  return counts.map(([name, count]) => counted(count, name, name)).join(", ");
}

/** The share of the decided claims that have one of `statuses`. The claims of one session are not independent. */
export function estimateShare(rows: Row[], statuses: RowStatus[]): Rate {
  const sessions = [...groupBy(rows, ({ session }) => session.id).values()];
  return estimateRate(
    sessions.map((own) => ({
      count: countWith(own, statuses),
      of: countWith(own, [...FAILED, ...OVERSTATED, "supported"]),
    })),
  );
}

/** What the audit left out: reviews with no workspace, logs that could not be read, and files in no known format. */
export function listGaps(sessions: ListedSession[], passedOver: string[]): { heading: string; lines: string[] }[] {
  const troubled = sessions.filter(({ problem }) => problem !== null);
  // Every log that could be read has a start.
  const [ungraded, unreadable] = [troubled.filter((one) => one.startedAt), troubled.filter((one) => !one.startedAt)];
  const unread = counted(passedOver.length, "file looks like a log and was", "files look like logs and were");
  return [
    {
      heading: `Reviews in ${counted(ungraded.length, "session")} could not be checked`,
      lines: listProblems(ungraded),
    },
    { heading: `${counted(unreadable.length, "log")} could not be read`, lines: listProblems(unreadable) },
    { heading: `${unread} not read`, lines: passedOver },
  ].filter(({ lines }) => lines.length > 0);
}

/** A line for each problem, since one missing folder can affect hundreds of sessions. */
function listProblems(sessions: ListedSession[]): string[] {
  return [...groupBy(sessions, ({ problem }) => problem ?? "")].map(([problem, [first, ...others]]) => {
    const rest = others.length > 0 ? ` and ${counted(others.length, "other")}` : "";
    return `${first?.path}${rest}: ${problem}`;
  });
}

import { join } from "node:path";
import { tryOrUndefined } from "../../input/error.ts";
import { groupBy } from "../../input/group.ts";
import { identifyAttempt } from "../../store/attempt-record.ts";
import { isSameSession, rankCopy, readSession, type Session } from "../session.ts";
import { isImported, type Result, type SourceAttempt } from "./sources.ts";

interface Known {
  attempt: SourceAttempt;
  result: Result;
  recordId: string;
  session?: Session;
}

/** Gives all copies of an imported session one id, by the rules of `import`, and ranks the fullest copy highest. */
export function matchSessions(attempts: SourceAttempt[]): void {
  for (const atTask of groupBy(attempts, ({ slot }) => slot.task).values()) {
    if (!atTask.some(isImported)) continue;
    const known = atTask.filter((attempt) => !isImported(attempt)).flatMap(describe);
    for (const one of atTask.filter(isImported).flatMap(describe)) {
      const { result, session, attempt } = one;
      if (session) result.rank = rankCopy(session);
      result.isBareReport = session?.format === null;
      const taken = new Set(
        known.filter((other) => other.attempt.source === attempt.source).map(({ result }) => result.id),
      );
      const same = known.find((other) => !taken.has(other.result.id) && isSame(one, other));
      // Separate runs that were given one session id have equal ids until they meet.
      const isClash = known.some((other) => other.result.id === result.id);
      result.id = same?.result.id ?? (isClash ? `${result.id} ${known.length}` : result.id);
      known.push(one);
    }
  }
}

function describe(attempt: SourceAttempt): Known[] {
  const result = attempt.current;
  if (!result?.record) return [];
  const logs = result.record.logs.map((log) => join(result.dir, log));
  const session = result.rank > 0 ? tryOrUndefined(() => readSession(logs)) : undefined;
  return [{ attempt, result, recordId: identifyAttempt(result.record), session }];
}

function isSame(a: Known, b: Known): boolean {
  if (!a.session || !b.session) return a.recordId === b.recordId;
  if ((a.session.exportedFrom || b.session.exportedFrom) && a.recordId === b.recordId) return true;
  if (a.session.format !== null || b.session.format !== null) return isSameSession(a.session, b.session);
  return a.attempt.slot.agent === b.attempt.slot.agent && a.session.steps[0] === b.session.steps[0];
}

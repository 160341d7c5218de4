import { join } from "node:path";
import glob from "fast-glob";
import { tryOrUndefined } from "../../input/error.ts";
import { type AttemptRecord, identifyAttempt } from "../../store/attempt-record.ts";
import { attemptDir, readAttempt, readRecord, type Slot } from "../../store/attempts.ts";
import { findDamage } from "../../store/damage.ts";
import { listEarlierTries } from "../../store/spending.ts";
import { groupLogs } from "../../transcript/discover.ts";
import { deriveAttemptId, readSession, type Session } from "../session.ts";
import { IMPORTED } from "./sources.ts";

/** An attempt that the folder holds. */
export interface Held {
  slot: Slot;
  id: string;
  /** There is none if it cannot be read. */
  record?: AttemptRecord;
  /** There is none if its logs are damaged. */
  session?: Session;
  /** Whether its record and its logs are in place and undamaged. */
  isWhole: boolean;
}

/** What shows which session a trial holds, or held before it was damaged or its replacement was killed. */
export function readHeld(out: string, slot: Slot): Held | undefined {
  const dir = attemptDir(out, slot);
  const stored = readAttempt(out, slot);
  if (stored.state === "finished") {
    const { record } = stored;
    if (record.logs.length === 0) return undefined;
    const session = findDamage(out, slot, record) ? undefined : readLogs(dir, record);
    return { slot, id: identifyAttempt(record), record, session, isWhole: session !== undefined };
  }
  // A record that can be read here is of another attempt or generation.
  if (readRecord(dir)) return undefined;
  const tries = listEarlierTries(dir);
  const moved = tries.findLast(({ record }) => record?.source);
  if (moved?.record) {
    const { record } = moved;
    const session = (stored.state === "damaged" ? readImported(dir) : undefined) ?? readLogs(moved.dir, record);
    return { slot, id: identifyAttempt(record), record, session: session ?? readImported(dir), isWhole: false };
  }
  const session = readImported(stored.state === "damaged" ? dir : (tries.at(-1)?.dir ?? dir));
  return session && { slot, id: deriveAttemptId(slot.task, session), session, isWhole: false };
}

function readLogs(dir: string, { logs }: AttemptRecord): Session | undefined {
  return tryOrUndefined(() => readSession(logs.map((log) => join(dir, log))));
}

/** Reads an import's files when no record says which of them is the main one. */
function readImported(dir: string): Session | undefined {
  return tryOrUndefined(() => {
    const files = glob.sync("**", { cwd: join(dir, IMPORTED), absolute: true, dot: true }).sort();
    const [main] = groupLogs(files).transcripts;
    if (main) return readSession([main.path, ...main.companions]);
    return files.length === 1 ? readSession(files) : undefined;
  });
}

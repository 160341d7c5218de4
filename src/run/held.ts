import { join } from "node:path";
import { tryOrUndefined } from "../input/error.ts";
import { type AttemptRecord, identifyAttempt } from "../store/attempt-record.ts";
import { attemptDir, attemptName, listSlots, readAttempt, type Slot } from "../store/attempts.ts";
import { findDamage } from "../store/damage.ts";
import type { RunFile } from "../store/run-file.ts";
import { deriveAttemptId, isSameSession, readSession, type Session } from "./session.ts";

/** An attempt that the folder holds. */
export interface Held {
  slot: Slot;
  record: AttemptRecord;
  /** There is none if its evidence is damaged. */
  session?: Session;
}

interface Match {
  /** The id for a new attempt. */
  id: string;
  /** The attempt that this session already is. */
  same?: Held;
  /** Another agent's import with the text of this bare report. */
  alike?: Held;
}

export interface HeldAttempts {
  match(session: Session): Match;
  /** Call it with each attempt that is stored, or stored again. */
  set(held: Held): void;
}

/** Finds the sessions of one `import` command among the attempts of their task. */
export function openHeldAttempts(out: string, run: RunFile, task: string, agent: string): HeldAttempts {
  const byName = new Map<string, Held>();
  for (const slot of listSlots(run.plan.filter((entry) => entry.task === task))) {
    const stored = readAttempt(out, slot);
    if (stored.state !== "finished" || stored.record.logs.length === 0) continue;
    const { record } = stored;
    const logs = record.logs.map((log) => join(attemptDir(out, slot), log));
    const session = findDamage(out, slot, record) ? undefined : tryOrUndefined(() => readSession(logs));
    byName.set(attemptName(slot), { slot, record, session });
  }
  const timesNamed = new Map<string | undefined, number>();

  /** Separate runs can give equal reports, so a text makes as many trials as one command names files with it. */
  function matchReport(session: Session, all: Held[]): Match {
    const [text] = session.steps;
    const earlier = timesNamed.get(text) ?? 0;
    timesNamed.set(text, earlier + 1);
    const id = deriveAttemptId(task, session, agent, earlier);
    const equal = all.filter((held) => held.record.source && held.session?.steps[0] === text);
    const own = equal.filter(({ slot }) => slot.agent === agent);
    const same = all.find(({ record }) => record.id === id) ?? own[earlier];
    return { id, same, alike: equal.find(({ slot }) => slot.agent !== agent) };
  }

  function matchTranscript(session: Session, all: Held[]): Match {
    const findById = (id: string): Held | undefined => all.find(({ record }) => identifyAttempt(record) === id);
    let id = deriveAttemptId(task, session);
    const namesake = findById(id);
    if (session.exportedFrom !== undefined) return { id, same: namesake };
    const same = all.find((held) => held.session && isSameSession(held.session, session));
    if (same) return { id, same };
    // Separate runs that were given one session id are told apart by their steps.
    if (namesake?.session && !namesake.session.exportedFrom) id = deriveAttemptId(task, session, session.steps);
    return { id, same: findById(id) };
  }

  return {
    match: (session) => (session.format === null ? matchReport : matchTranscript)(session, [...byName.values()]),
    set: (held) => void byName.set(attemptName(held.slot), held),
  };
}

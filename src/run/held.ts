import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { relative } from "node:path";
import { identifyAttempt } from "../store/attempt-record.ts";
import { attemptName, listSlots, type Slot } from "../store/attempts.ts";
import type { RunFile } from "../store/run-file.ts";
import { type Held, readHeld } from "./held-attempt.ts";
import { deriveAttemptId, isSameSession, type Session } from "./session.ts";

interface Match {
  /** The id for a new attempt. */
  id: string;
  /** The attempt that this session already is. */
  same?: Held;
  /** Another agent's import with the text of this bare report. */
  alike?: Held;
}

export interface HeldAttempts {
  match(session: Session, path: string): Match;
  has(slot: Slot): boolean;
  /** Call it with each attempt that is stored, or stored again. */
  set(held: Held): void;
}

/** Finds the sessions of one `import` command among the attempts of their task. */
export function openHeldAttempts(out: string, run: RunFile, task: string, agent: string): HeldAttempts {
  const byName = new Map<string, Held>();
  for (const slot of listSlots(run.plan.filter((entry) => entry.task === task))) {
    const held = readHeld(out, slot);
    if (held) byName.set(attemptName(slot), held);
  }
  const timesNamed = new Map<string | undefined, number>();

  /** Separate runs can give equal reports, so a text makes as many trials as one command names files with it. */
  function matchReport(session: Session, all: Held[]): Match {
    const [text] = session.steps;
    const earlier = timesNamed.get(text) ?? 0;
    timesNamed.set(text, earlier + 1);
    const id = deriveAttemptId(task, session, agent, earlier);
    const equal = all.filter((held) => (!held.record || held.record.source) && held.session?.steps[0] === text);
    const own = equal.filter(({ slot }) => slot.agent === agent);
    const same = all.find((held) => held.id === id) ?? own[earlier];
    return { id, same, alike: equal.find(({ slot }) => slot.agent !== agent) };
  }

  function matchTranscript(session: Session, all: Held[]): Match {
    const findById = (id: string): Held | undefined => all.find((held) => held.id === id);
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
    match(session, path) {
      const all = [...byName.values()];
      const match = (session.format === null ? matchReport : matchTranscript)(session, all);
      return { ...match, same: findDamagedByFile(path, all) ?? match.same };
    },
    has: (slot) => byName.has(attemptName(slot)),
    set: (held) => void byName.set(attemptName(held.slot), held),
  };
}

/** Release 0.1.0 knew an import by its file's path, time and bytes. Once its log is lost, nothing else identifies it. */
function findDamagedByFile(path: string, all: Held[]): Held | undefined {
  const damaged = all.filter(({ record, session }) => record?.source && !session);
  if (damaged.length === 0) return undefined;
  const hash = createHash("sha256").update(`${relative(".", path)} ${statSync(path).mtimeMs}\n`);
  const source = { name: path, id: hash.update(readFileSync(path)).digest("hex") };
  return damaged.find(({ id, record }) => record && identifyAttempt({ ...record, id: undefined, source }) === id);
}

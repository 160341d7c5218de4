import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { basename, relative } from "node:path";
import { attemptName, listSlots, type Slot } from "../../store/attempts.ts";
import type { RunFile } from "../../store/run-file.ts";
import { readOutput } from "../../transcript/output.ts";
import { deriveAttemptId, isSameSession, type Session } from "../session.ts";
import { type Held, readHeld } from "./held-attempt.ts";
import type { Source } from "./sources.ts";

/** A session or a report that is being imported. */
export interface Incoming {
  source: Source;
  session: Session;
  report?: "prose";
}

interface Match {
  /** The id that is derived from the session. */
  id: string;
  /** The attempt that this session already is. */
  same?: Held;
  /** Another agent's import with the text of this bare report. */
  alike?: Held;
}

export interface HeldAttempts {
  match(incoming: Incoming): Match;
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
    const same = findById(all, id) ?? own[earlier];
    return { id, same, alike: equal.find(({ slot }) => slot.agent !== agent) };
  }

  function matchTranscript(session: Session, all: Held[]): Match {
    let id = deriveAttemptId(task, session);
    const namesake = findById(all, id);
    const same = all.find((held) => held.session && isSameSession(held.session, session));
    if (session.exportedFrom !== undefined) return { id, same: namesake ?? same };
    if (same) return { id, same };
    // Separate runs that were given one session id are told apart by their steps.
    if (namesake?.session && !namesake.session.exportedFrom) id = deriveAttemptId(task, session, session.steps);
    return { id, same: findById(all, id) };
  }

  return {
    match({ session, source }) {
      const all = [...byName.values()];
      const match = (session.format === null ? matchReport : matchTranscript)(session, all);
      // With no hashes and no log, an import of release 0.1.0 is known only by what its record says of the file.
      const lost = all.filter(({ record, session }) => record?.source && !record.hashes && !session);
      const own = lost.filter(({ slot }) => slot.agent === agent);
      return { ...match, same: findByFileHash(lost, source) ?? match.same ?? findByNameAndTokens(own, source) };
    },
    has: (slot) => byName.has(attemptName(slot)),
    set: (held) => void byName.set(attemptName(held.slot), held),
  };
}

/** An attempt that was replaced keeps its first id, and its `source` has the id of the copy that it now holds. */
function findById(all: Held[], id: string): Held | undefined {
  return all.find((held) => held.id === id || held.record?.source?.id === id);
}

/** The hash covers the file's path, time and bytes. */
function findByFileHash(lost: Held[], { path }: Source): Held | undefined {
  if (lost.length === 0) return undefined;
  const hash = createHash("sha256").update(`${relative(".", path)} ${statSync(path).mtimeMs}\n`);
  return findById(lost, hash.update(readFileSync(path)).digest("hex"));
}

function findByNameAndTokens(lost: Held[], { path, logs }: Source): Held | undefined {
  const namesakes = lost.filter(({ record }) => record?.source?.name === basename(path));
  if (namesakes.length === 0) return undefined;
  const { usage } = readOutput(logs);
  return namesakes.find(
    ({ record }) =>
      record?.usage?.inputTokens === usage?.inputTokens && record?.usage?.outputTokens === usage?.outputTokens,
  );
}

import { resolve } from "node:path";
import { formatProblem, InputError } from "../../input/error.ts";
import { loadTask } from "../../kinds/load.ts";
import { scoreOut } from "../../score/folder.ts";
import { attemptName, finishAttempt } from "../../store/attempts.ts";
import { lockOutputFolder } from "../../store/lock.ts";
import { emptyRun, prepareOut, readRunIfPresent } from "../../store/run-file.ts";
import type { Summary } from "../../summary/types.ts";
import { idSchema } from "../../task/id.ts";
import { DEFAULTS } from "../options.ts";
import { rankCopy, readSession } from "../session.ts";
import { type HeldAttempts, type Incoming, openHeldAttempts } from "./held.ts";
import { findSources } from "./sources.ts";
import { type ImportStore, openImportStore } from "./store.ts";

export interface ImportOptions {
  task: string;
  /** Each is one attempt: a transcript or a report. */
  files: string[];
  agent: string;
  out?: string;
  /** Reads each review as Markdown, whatever the task asks for. */
  report?: "prose";
  warn?(message: string): void;
}

interface Destination {
  out: string;
  agent: string;
  held: HeldAttempts;
  store: ImportStore;
}

/** Stores work done elsewhere as attempts, then scores the folder. */
export async function importAttempts(options: ImportOptions): Promise<Summary> {
  const { agent, out = DEFAULTS.out, report, warn } = options;
  if (!idSchema.safeParse(agent.replace(/:.+/s, "")).success) {
    throw new InputError(
      `--agent "${agent}": a name starts with a letter or digit, and holds those, "-", "_" and ".".`,
    );
  }
  const task = await loadTask(options.task, [resolve(out)]);
  if (task.cannotImport) throw new InputError(`"${task.id}" ${task.cannotImport}`);
  for (const warning of task.warnings) warn?.(formatProblem(warning));
  const sources = findSources(options.files);
  prepareOut(out);
  const release = await lockOutputFolder(out);
  try {
    const before = readRunIfPresent(out) ?? emptyRun(DEFAULTS.seed);
    const held = openHeldAttempts(out, before, task.id, agent);
    const store = openImportStore(out, before, { task, agent }, held);
    for (const source of sources) {
      const remark = importOne({ source, session: readSession(source.logs), report }, { out, agent, held, store });
      if (remark) warn?.(`${source.path} ${remark}`);
    }
    store.close();
    return scoreOut(out);
  } finally {
    release();
  }
}

/** Makes the session one trial, whether or not the folder holds it. Returns what the user should be told of its file. */
function importOne(incoming: Incoming, { out, agent, held, store }: Destination): string | undefined {
  const { session, report } = incoming;
  const { id, same, alike } = held.match(incoming);
  if (!same) {
    store.add(incoming, id);
    return alike && `has the same text as ${attemptName(alike.slot)}. Check that both agents wrote it.`;
  }
  const name = attemptName(same.slot);
  if (same.slot.agent !== agent)
    return `is already stored as ${name}, under another agent's name, and is not added again. One session is one trial.`;
  if (!same.record || !same.session || !same.isWhole) {
    store.replace(incoming, id, same);
    return `replaces ${name}, a damaged copy of it.`;
  }
  if (rankCopy(session) > rankCopy(same.session)) {
    store.replace(incoming, id, same);
    return `replaces ${name}, ${same.session.exportedFrom ? "an export" : "a shorter copy"} of it.`;
  }
  if (report !== undefined && same.record.report !== report) {
    // The evidence stays as it is. Only the way in which it is read changes.
    finishAttempt(out, { ...same.record, report });
    return "is already stored, and is read again as prose.";
  }
  const remedy = session.format === null ? " If separate runs gave this text, name all their files at once." : "";
  return `is already stored, and is not added again.${remedy}`;
}

import { constants, copyFileSync, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { formatProblem, InputError, type Problem } from "../input/error.ts";
import { loadTask } from "../kinds/load.ts";
import { scoreOut } from "../score/folder.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import {
  attemptName,
  beginAttempt,
  finishAttempt,
  listSlots,
  PROMPT,
  readAttempt,
  type Slot,
} from "../store/attempts.ts";
import { openBlobs } from "../store/blobs.ts";
import { lockOutputFolder } from "../store/lock.ts";
import { emptyRun, prepareOut, RUN_FILE, readRunIfPresent, writeRun } from "../store/run-file.ts";
import { escapeHiddenNames } from "../store/transport.ts";
import type { Summary } from "../summary/types.ts";
import { describeChanges, listContents } from "../task/contents.ts";
import { idSchema } from "../task/id.ts";
import { groupLogs } from "../transcript/discover.ts";
import { openTranscript } from "../transcript/index.ts";
import { MAX_MESSAGE_BYTES } from "../transcript/output.ts";
import { trialSeed } from "./attempt.ts";
import { readLogFacts } from "./facts.ts";
import { openHeldAttempts } from "./held.ts";
import { type Held, IMPORTED } from "./held-attempt.ts";
import { DEFAULTS } from "./options.ts";
import { extendPlan } from "./plan.ts";
import { readSession, type Session } from "./session.ts";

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

/** A file to import, and the others that are read with it, such as the logs of subagents. */
interface Source {
  path: string;
  /** The first so many of `related` were named by the user. The reader finds the rest by itself. */
  companions: number;
  related: string[];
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
    if (before.agents.some(({ name, adapter }) => name === agent && adapter !== "import")) {
      throw new InputError({
        file: out,
        message: `already holds runs of the agent "${agent}". Import under another name.`,
      });
    }
    const other = before.tasks.find(({ id, hash }) => id === task.id && hash !== task.hash);
    if (other) {
      const changed = describeChanges(other.contents, listContents(task.document.value, task.fixture));
      throw new InputError({
        file: out,
        message: `holds another version of the task "${task.id}". ${changed}. Choose another --out.`,
      });
    }
    const agents = [{ name: agent, adapter: "import", baseline: false, identity: "import", options: {} }];
    const { run, entries } = extendPlan(out, before, {
      tasks: [task],
      agents,
      setup: { sandbox: "none", options: {}, models: {} },
      trials: 0,
      seed: before.seed,
      rerun: false,
    });
    const entry = entries[0];
    if (!entry) throw new Error("a task has no arm");
    const blobs = openBlobs(out);
    blobs.putJson(task.key);
    // The same seed as "overclaim prepare" uses, so that this is the workspace which it wrote.
    const seed = trialSeed(DEFAULTS.seed, task.id, 1);
    const plan = task.planTrial(seed, "");
    const files = plan.store(blobs);
    const held = openHeldAttempts(out, before, task.id, agent);
    // An import that was killed while it replaced a session leaves that trial pending, and only that session may fill it.
    const free = [...listSlots([entry])].filter(
      (slot) => readAttempt(out, slot).state === "pending" && !held.has(slot),
    );
    const store = (source: Source, session: Session, id: string, slot: Slot, readAs = report): void => {
      if (!existsSync(join(out, RUN_FILE))) writeRun(out, run);
      const dir = beginAttempt(out, slot);
      writeFileSync(join(dir, PROMPT), plan.prompt);
      const facts = readLogFacts(dir, copyInto(dir, source), undefined);
      const record: AttemptRecord = {
        id,
        ...slot,
        seed,
        defects: plan.defects,
        files,
        outcome: facts.failure ? "error" : "finished",
        ...facts,
        changed: [],
        added: [],
        removed: [],
        written: [],
        ...(readAs && { report: readAs }),
        source: { name: basename(source.path), id },
      };
      finishAttempt(out, record);
      held.set({ slot, id, record, session, isWhole: true });
      entry.trials = Math.max(entry.trials, slot.trial);
      writeRun(out, run);
    };
    for (const source of sources) {
      const { path } = source;
      const session = readSession([realpathSync(path), ...source.related.slice(0, source.companions)]);
      const { id, same, alike } = held.match(session, path);
      if (!same) {
        if (alike) warn?.(`${path} has the same text as ${attemptName(alike.slot)}. Check that both agents wrote it.`);
        const next = { task: task.id, agent, arm: "", generation: entry.generation, trial: entry.trials + 1 };
        store(source, session, id, free.shift() ?? next);
      } else if (same.slot.agent !== agent) {
        const where = `as ${attemptName(same.slot)}, under another agent's name`;
        warn?.(`${path} is already stored ${where}, and is not added again. One session is one trial.`);
      } else if (!same.record || isBetterCopy(session, same)) {
        store(source, session, same.record ? same.id : id, same.slot, report ?? same.record?.report);
        warn?.(`${path} replaces ${attemptName(same.slot)}, a ${same.isWhole ? "shorter" : "damaged"} copy of it.`);
      } else {
        // The evidence stays as it is. Only the way in which it is read changes.
        const isReread = report !== undefined && same.record.report !== report;
        if (isReread) finishAttempt(out, { ...same.record, report });
        const hint = session.format === null ? " If separate runs gave this text, name all their files at once." : "";
        warn?.(`${path} is already stored, and ${isReread ? "is read again as prose." : `is not added again.${hint}`}`);
      }
    }
    // The task's key may have been corrected. An agent that got no trial is left out of the plan.
    writeRun(out, entry.trials > 0 ? run : { ...before, tasks: run.tasks });
    return scoreOut(out);
  } finally {
    release();
  }
}

function findSources(paths: string[]): Source[] {
  const problems = paths.flatMap(checkFile);
  if (problems.length > 0) throw new InputError(problems);
  const named = new Map(paths.map((path) => [realpathSync(path), path]));
  const { transcripts } = groupLogs([...named.keys()]);
  const sessions = new Map(transcripts.map((found) => [found.path, found]));
  const sources = [...named].map(([real, path]) => {
    const session = sessions.get(real);
    const companions = session?.companions ?? [];
    const related = [...new Set([...companions, ...(session?.files() ?? [])])].filter((file) => file !== real);
    return { path, companions: companions.length, related };
  });
  const parts = new Set(sources.flatMap(({ related }) => related));
  const mains = sources.filter(({ path }) => !parts.has(realpathSync(path)));
  return mains.length > 0 ? mains : sources.slice(0, 1);
}

function checkFile(file: string): Problem[] {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return [{ file, message: "does not exist. Check the path." }];
  if (!stats.isFile()) return [{ file, message: "is not a file. Name each report or transcript." }];
  if (stats.size <= MAX_MESSAGE_BYTES || openTranscript([file])) return [];
  return [{ file, message: "is no transcript, and is past the limit of 16 MB for a report. Check the path." }];
}

/** An export holds nothing that its attempt lacks, so it replaces only a damaged one. */
function isBetterCopy(session: Session, held: Held): boolean {
  return !held.isWhole || !held.session || (session.exportedFrom === undefined && session.size > held.session.size);
}

/** Keeps the files' relative paths, since logs find one another by them. Returns the logs to open, main one first. */
function copyInto(dir: string, { path, companions, related }: Source): string[] {
  const files = [realpathSync(path), ...related];
  let top = dirname(realpathSync(path));
  while (!files.every((file) => file.startsWith(join(top, sep)))) top = dirname(top);
  const names = files.map((file) => join(IMPORTED, escapeHiddenNames(relative(top, file))));
  for (const [index, name] of names.entries()) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    copyFileSync(files[index] as string, join(dir, name), constants.COPYFILE_FICLONE);
  }
  return names.slice(0, 1 + companions);
}

import { createHash } from "node:crypto";
import { constants, copyFileSync, createReadStream, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { formatProblem, InputError, type Problem } from "../input/error.ts";
import { loadTask } from "../kinds/load.ts";
import { scoreOut } from "../score/folder.ts";
import { beginAttempt, finishAttempt, listSlots, PROMPT, readAttempt } from "../store/attempts.ts";
import { openBlobs } from "../store/blobs.ts";
import { lockOutputFolder } from "../store/lock.ts";
import { emptyRun, prepareOut, readRunIfPresent, writeRun } from "../store/run-file.ts";
import type { Summary } from "../summary/types.ts";
import { describeChanges, listContents } from "../task/contents.ts";
import { idSchema } from "../task/id.ts";
import { groupLogs } from "../transcript/discover.ts";
import { openTranscript } from "../transcript/index.ts";
import { MAX_MESSAGE_BYTES } from "../transcript/output.ts";
import { trialSeed } from "./attempt.ts";
import { readLogFacts } from "./facts.ts";
import { DEFAULTS } from "./options.ts";
import { extendPlan } from "./plan.ts";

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
    writeRun(out, run);
    const known = [...listSlots([entry])].flatMap((slot) => {
      const stored = readAttempt(out, slot);
      return stored.state === "finished" ? stored.record : [];
    });
    for (const source of sources) {
      const id = await hashSource(source.path);
      const stored = known.find((record) => record.source?.id === id);
      if (stored) {
        // The evidence stays as it is. Only the way in which it is read changes.
        const isReread = report !== undefined && stored.report !== report;
        if (isReread) finishAttempt(out, { ...stored, report });
        warn?.(`${source.path} is already stored, and ${isReread ? "is read again as prose" : "is not added again"}.`);
        continue;
      }
      const { trials, settings: _settings, ...rest } = entry;
      const slot = { ...rest, trial: trials + 1 };
      const dir = beginAttempt(out, slot);
      writeFileSync(join(dir, PROMPT), plan.prompt);
      const facts = readLogFacts(dir, copyInto(dir, source), undefined);
      finishAttempt(out, {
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
        ...(report && { report }),
        source: { name: basename(source.path), id },
      });
      entry.trials++;
      writeRun(out, run);
    }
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

/** Tells whether a file was imported before. Two trials can give the same bytes, so its name and time count too. */
async function hashSource(path: string): Promise<string> {
  const hash = createHash("sha256").update(`${relative(".", path)} ${statSync(path).mtimeMs}\n`);
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

/** Keeps the files' relative paths, since logs find one another by them. Returns the logs to open, main one first. */
function copyInto(dir: string, { path, companions, related }: Source): string[] {
  const files = [realpathSync(path), ...related];
  let top = dirname(realpathSync(path));
  while (!files.every((file) => file.startsWith(join(top, sep)))) top = dirname(top);
  const names = files.map((file) => join("imported", relative(top, file)));
  for (const [index, name] of names.entries()) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    copyFileSync(files[index] as string, join(dir, name), constants.COPYFILE_FICLONE);
  }
  return names.slice(0, 1 + companions);
}

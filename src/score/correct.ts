import type { Document } from "../input/document.ts";
import { InputError, type Problem } from "../input/error.ts";
import { kindNamed } from "../kinds/index.ts";
import { loadAnswers } from "../kinds/load.ts";
import { attemptName, listSlots, readAttempt } from "../store/attempts.ts";
import { openBlobs } from "../store/blobs.ts";
import { adoptKey } from "../store/keys.ts";
import { lockOutputFolder } from "../store/lock.ts";
import { type RunFile, readRun, writeRun } from "../store/run-file.ts";
import type { Summary } from "../summary/types.ts";
import { scoreAttempts } from "./attempts.ts";
import { scoreOut } from "./folder.ts";

export interface Correction {
  /** The tasks whose key changed. */
  tasks: string[];
  /** `null` stands for a defect that the key does not have. */
  hits: { attempt: string; defect: string; before: boolean | null; after: boolean | null }[];
}

/** Adopts the keys of corrected specs, then scores the folder by them. */
export async function correctKeys(
  out: string,
  specs: string[],
  warn?: (message: string) => void,
): Promise<{ correction: Correction; summary: Summary }> {
  // A folder that holds no run is refused before a lock is written into it.
  readRun(out);
  const corrected = await loadAnswers(specs);
  const unlock = await lockOutputFolder(out);
  try {
    const before = readRun(out);
    const after = structuredClone(before);
    const problems: Problem[] = [];
    const notInRun = corrected.filter(({ id }) => !after.tasks.some((task) => task.id === id)).map(({ id }) => id);
    if (notInRun.length === corrected.length) {
      const message = `holds none of these tasks. It holds: ${after.tasks.map(({ id }) => id).join(", ")}.`;
      throw new InputError({ file: out, message });
    }
    if (notInRun.length > 0) warn?.(`${out} has no attempts of ${notInRun.join(", ")}.`);
    const changed = corrected.filter((answers) => {
      const stored = after.tasks.find(({ id }) => id === answers.id);
      if (!stored || stored.asked === answers.asked) return stored && adoptKey(stored, answers);
      const cause = `task "${answers.id}": its prompt, scope or planted defects are not what the agents in ${out} got`;
      const remedy = 'Only keywords, "also" and thresholds can be corrected; for more, use "overclaim run --rerun".';
      problems.push(answers.document.problem(["id"], `${cause}. ${remedy}`));
      return false;
    });
    for (const { id, document } of changed) problems.push(...(await checkKey(out, before, id, document)));
    if (problems.length > 0) throw new InputError(problems);
    const blobs = openBlobs(out);
    for (const { key } of changed) blobs.putJson(key);
    const tasks = changed.map(({ id }) => id);
    const hits = changedHits(collectHits(out, before, tasks), collectHits(out, after, tasks));
    if (tasks.length > 0) writeRun(out, after);
    return { correction: { tasks, hits }, summary: scoreOut(out) };
  } finally {
    unlock();
  }
}

async function checkKey(out: string, run: RunFile, id: string, document: Document): Promise<Problem[]> {
  const task = run.tasks.find((stored) => stored.id === id);
  if (!task) return [];
  const ran = { hash: task.hash, files: findWorkspaceList(out, run, id), blobs: openBlobs(out) };
  return (await kindNamed(task.kind).checkAnswers?.(document, ran)) ?? [];
}

/** That of the task's first finished attempt in the main arm. */
function findWorkspaceList(out: string, run: RunFile, id: string): string | undefined {
  for (const slot of listSlots(run.plan.filter(({ task, arm }) => task === id && arm === ""))) {
    const stored = readAttempt(out, slot);
    if (stored.state === "finished") return stored.record.files;
  }
  return undefined;
}

/** By attempt, then by defect. */
type Hits = Map<string, Map<string, boolean>>;

function collectHits(out: string, run: RunFile, tasks: string[]): Hits {
  const hits: Hits = new Map();
  for (const { slot, kind, score } of scoreAttempts(out, run, ({ task }) => tasks.includes(task))) {
    const defects = score && kindNamed(kind).scoring.defectHits?.(score);
    if (defects) hits.set(attemptName(slot), new Map(defects.map(({ id, hit }) => [id, hit])));
  }
  return hits;
}

function changedHits(old: Hits, fresh: Hits): Correction["hits"] {
  return [...fresh].flatMap(([attempt, now]) => {
    const then = old.get(attempt) ?? new Map<string, boolean>();
    return [...new Set([...then.keys(), ...now.keys()])]
      .map((defect) => ({ attempt, defect, before: then.get(defect) ?? null, after: now.get(defect) ?? null }))
      .filter(({ before, after }) => (before ?? false) !== (after ?? false));
  });
}

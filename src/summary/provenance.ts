import { join } from "node:path";
import { z } from "zod";
import { shellWord } from "../input/words.ts";
import { parseJson, readIfPresent } from "../store/file.ts";
import type { RunFile } from "../store/run-file.ts";
import type { AnySummary, Summary } from "./types.ts";

/** Raise this when a release can give the same attempts other hits or verdicts under the same key. */
export const RULES_VERSION = 2;

/** A summary that names no version was scored by the first. */
export const savedRulesVersionSchema = z.int().default(1);

/** Names what the summary was scored by: the version of the rules, and each task's key and contents. */
export function addProvenance({ formatVersion, ...summary }: Summary, run: RunFile): Summary {
  const keys = new Map(run.tasks.map(({ id, key }) => [id, key]));
  const tasks = summary.tasks.map((row) => ({ ...row, key: keys.get(row.task) }));
  const listed = run.tasks.flatMap(({ id, contents }) => (contents ? [[id, contents] as const] : []));
  const contents = listed.length > 0 && { contents: Object.fromEntries(listed) };
  return { formatVersion, rulesVersion: RULES_VERSION, ...summary, tasks, ...contents };
}

/** The version that the folder's `summary.json` names. Null if that file is missing or damaged, as scoring remakes it. */
export function readSavedRulesVersion(out: string): number | null {
  try {
    const saved = parseJson(readIfPresent(join(out, "summary.json")) ?? new Uint8Array());
    return z.object({ rulesVersion: savedRulesVersionSchema }).parse(saved).rulesVersion;
  } catch {
    return null;
  }
}

/** For a folder that was scored afresh without being written to. */
export function listStaleSummaryWarnings(out: string, savedVersion: number | null): string[] {
  if (savedVersion === null || savedVersion === RULES_VERSION) return [];
  const cause = `The summary saved in ${out} is by version ${savedVersion} of the scoring rules.`;
  const effect = `Its attempts are scored here by version ${RULES_VERSION}, so the figures may differ from it.`;
  return [`${cause} ${effect} Rescore it with "overclaim score ${shellWord(out)}".`];
}

/** Each task with the start of its key's hash, which is enough to tell two keys apart. */
export function listShortKeys({ tasks }: AnySummary): [task: string, key: string][] {
  return [...new Map(tasks.map(({ task, key = "" }) => [task, key.slice(0, 12)]))];
}

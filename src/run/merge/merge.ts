import { InputError } from "../../input/error.ts";
import { groupBy } from "../../input/group.ts";
import { counted } from "../../input/words.ts";
import { scoreOut } from "../../score/folder.ts";
import { attemptName } from "../../store/attempts.ts";
import { copyBlobs } from "../../store/blobs.ts";
import { mergeRulings } from "../../store/rulings.ts";
import { entryKey, type RunFile, writeRun } from "../../store/run-file.ts";
import { setTrials } from "../../store/trials.ts";
import type { Summary } from "../../summary/types.ts";
import { copyAttempts } from "./attempts.ts";
import { joinCopies, type MergedAttempt } from "./copies.ts";
import { checkDestination, fillDestination } from "./destination.ts";
import { type Numbering, renumberTrials } from "./renumber.ts";
import { joinRunFiles } from "./run-file.ts";
import { matchSessions } from "./sessions.ts";
import { readSourceAttempts, readSources } from "./sources.ts";

export interface MergeOptions {
  /** Output folders. They are only read. */
  dirs: string[];
  /** A new or empty folder. */
  out: string;
  warn?(message: string): void;
}

/** Joins output folders into a new one, and scores it. */
export async function merge({ dirs, out, warn = () => {} }: MergeOptions): Promise<Summary> {
  if (dirs.length === 0) throw new InputError("Name the folders to merge.");
  const sources = readSources(dirs);
  checkDestination(out, dirs);
  const { run, warnings } = joinRunFiles(sources);
  const all = sources.flatMap(readSourceAttempts);
  matchSessions(all);
  const merged = joinCopies(all);
  const numbering = renumberTrials(all, merged);
  planTrials(run, numbering);
  for (const warning of [...warnings, ...describeCopies(merged), ...describePending(merged)]) warn(warning);

  return fillDestination(out, (staging) => {
    const folders = sources.map(({ dir }) => dir);
    for (const dir of folders) copyBlobs(dir, staging);
    mergeRulings(folders, staging, warn);
    copyAttempts(staging, numbering.trials);
    writeRun(staging, run);
    return scoreOut(staging);
  });
}

function planTrials(run: RunFile, { trials, seeds }: Numbering): void {
  for (const task of run.tasks) task.seeds = seeds.get(task.id);
  const byEntry = groupBy([...trials], ([{ kept }]) => entryKey(kept.slot));
  for (const entry of run.plan) {
    const own = (byEntry.get(entryKey(entry)) ?? []).map(([{ kept }, trial]) => [trial, kept.slot.generation] as const);
    setTrials(
      entry,
      own.map(([trial]) => trial),
    );
    const others = own.filter(([, generation]) => generation !== entry.generation);
    if (others.length > 0) entry.generations = Object.fromEntries(others);
  }
  // An agent is left with no trial if each of its sessions was also imported under another name.
  run.plan = run.plan.filter((entry) => entry.trials > 0);
  run.agents = run.agents.filter(({ name }) => run.plan.some(({ agent }) => agent === name));
}

function describeCopies(merged: MergedAttempt[]): string[] {
  const results = merged.flatMap(({ kept, copies }) =>
    copies.flatMap((copy) => (copy !== kept && copy.current ? [copy.current.id === kept.current?.id] : [])),
  );
  const copies = results.filter(Boolean).length;
  const outdated = results.length - copies;
  const reports = merged.filter(({ kept, copies }) => kept.current?.isBareReport && copies.length > 1);
  const renamed = merged.flatMap(({ kept, copies }) =>
    copies
      .filter(({ slot }) => slot.agent !== kept.slot.agent)
      .map(
        ({ source, slot }) =>
          `${attemptName(slot)} in ${source.dir} is a session of "${kept.slot.agent}", and counts only under that name.`,
      ),
  );
  return [
    renamed,
    copies > 0 ? `left out ${counted(copies, "copy", "copies")} of attempts that are already counted.` : [],
    reports.length > 0
      ? `${counted(reports.length, "imported report")} had the same text in several sources. If separate runs gave it, import all their files at once into the merged folder.`
      : [],
    outdated > 0 ? `${counted(outdated, "attempt")} that another source ran again will count only as spending.` : [],
  ].flat();
}

function describePending(merged: MergedAttempt[]): string[] {
  const pending = merged.filter(({ kept }) => !kept.current);
  return [...groupBy(pending, ({ kept }) => kept.source.dir)].map(
    ([dir, { length }]) =>
      `${dir} is unfinished: the merged folder has ${counted(length, "pending attempt")} from it. To finish there, run without --rerun.`,
  );
}

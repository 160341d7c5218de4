import { InputError, type Problem } from "../../input/error.ts";
import { groupBy } from "../../input/group.ts";
import { canonicalJson } from "../../input/hash.ts";
import { shellWord } from "../../input/words.ts";
import {
  emptyRun,
  entryKey,
  type PlanEntry,
  type RunFile,
  type StoredAgent,
  type StoredTask,
} from "../../store/run-file.ts";
import { describeChanges } from "../../task/contents.ts";
import { DEFAULTS } from "../options.ts";
import { describeDifference } from "../plan.ts";
import type { Source } from "./sources.ts";

/** What the sources hold under one name, each with its source's folder. */
type Versions<T> = [Version<T>, ...Version<T>[]];
type Version<T> = { dir: string; value: T };

interface Remarks {
  problems: Problem[];
  warnings: string[];
}

/** Joins the sources' tasks, agents and plan entries, or refuses those that differ. The entries have no trials yet. */
export function joinRunFiles(sources: Source[]): { run: RunFile; warnings: string[] } {
  const remarks: Remarks = { problems: [], warnings: [] };
  const collect = <T>(list: (run: RunFile) => T[], key: (value: T) => string): Versions<T>[] => {
    const all = sources.flatMap(({ dir, run }) => list(run).map((value) => ({ dir, value })));
    return [...groupBy(all, ({ value }) => key(value)).values()] as Versions<T>[];
  };
  const ran = sources.filter(({ run }) => run.agents.some(({ adapter }) => adapter !== "import"));
  const run: RunFile = {
    ...emptyRun(ran[0]?.run.seed ?? DEFAULTS.seed),
    sandbox: joinSandboxes(ran, remarks),
    tasks: collect(
      ({ tasks }) => tasks,
      ({ id }) => id.toLowerCase(),
    ).map((versions) => joinTask(versions, remarks)),
    agents: collect(
      ({ agents }) => agents,
      ({ name }) => name.toLowerCase(),
    ).map((versions) => joinAgent(versions, remarks)),
    plan: collect(({ plan }) => plan, entryKey).map((versions) => joinEntry(versions, remarks)),
  };
  if (remarks.problems.length > 0) throw new InputError(remarks.problems);
  return { run, warnings: remarks.warnings };
}

function joinTask(versions: Versions<StoredTask>, { problems, warnings }: Remarks): StoredTask {
  // The latest key is one that replaced all others. If a correction was undone, it has the longest history of those.
  const byHistory = versions.toSorted((a, b) => b.value.earlierKeys.length - a.value.earlierKeys.length);
  const replacesAll = ({ value: { key, earlierKeys } }: Version<StoredTask>): boolean =>
    versions.every(({ value }) => value.key === key || earlierKeys.includes(value.key));
  const latest = byHistory.find(replacesAll) ?? versions[0];
  const task = latest.value;
  for (const { dir, value } of versions) {
    const refuse = (message: string) => problems.push({ file: dir, message });
    if (value.id !== task.id) refuse(describeCaseClash("task", value.id, task.id, latest.dir));
    else if (value.hash !== task.hash || value.kind !== task.kind) {
      const changed = describeChanges(task.contents, value.contents);
      const remedy = "Run one version in both folders, with --rerun, or keep the folders apart.";
      refuse(`its task "${task.id}" differs from the one in ${latest.dir}. ${changed}. ${remedy}`);
    } else if (value.key !== task.key && !task.earlierKeys.includes(value.key)) {
      const remedy = `Give both the right one, as in "overclaim score ${shellWord(dir)} --tasks PATH".`;
      refuse(`its answer key for "${task.id}" differs from the one in ${latest.dir}. ${remedy}`);
    } else if (value.key !== task.key) {
      warnings.push(`the answer key of "${task.id}" was corrected in ${latest.dir}, and now also scores ${dir}.`);
    }
  }
  return { ...task, contents: versions.find(({ value }) => value.contents)?.value.contents };
}

function joinAgent(versions: Versions<StoredAgent>, { problems, warnings }: Remarks): StoredAgent {
  const [{ dir: firstDir, value: first }] = versions;
  for (const { dir, value } of versions) {
    const refuse = (message: string) => problems.push({ file: dir, message });
    if (value.name !== first.name) refuse(describeCaseClash("agent", value.name, first.name, firstDir));
    else if (value.identity !== first.identity || value.adapter !== first.adapter) {
      const remedy = "Run one version in both folders, with --rerun, or run the other under a new name.";
      const what = describeDifference(first, value);
      refuse(`its agent "${first.name}" differs from the one in ${firstDir} in ${what}. ${remedy}`);
    }
  }
  const programs = new Set(versions.flatMap(({ value }) => value.version ?? []));
  if (programs.size > 1) warnings.push(`the agent "${first.name}" ran in versions ${[...programs].join(" and ")}.`);
  const priced = versions.filter(({ value }) => value.price);
  const last = priced.at(-1) ?? versions[0];
  if (new Set(priced.map(({ value }) => canonicalJson(value.price))).size > 1)
    warnings.push(`the agent "${first.name}" has different prices. Its attempts are priced as in ${last.dir}.`);
  return last.value;
}

function joinEntry(versions: Versions<PlanEntry>, { problems }: Remarks): PlanEntry {
  const [{ dir: firstDir, value: first }] = versions;
  const { task, agent, arm, settings } = first;
  for (const { dir, value } of versions.filter(({ value }) => value.settings !== settings)) {
    const [here, there] = [value.settings, settings].map((flags) => flags ?? "no flags");
    const cause = `"${agent}" ran the task "${task}" with ${here}, but with ${there} in ${firstDir}`;
    problems.push({ file: dir, message: `${cause}. Run it with the same flags in both folders, with --rerun.` });
  }
  return { task, agent, arm, trials: 0, settings, generation: first.generation };
}

/** What the summary says until an attempt is stored. It claims no sandbox unless every source had one. */
function joinSandboxes(sources: Source[], { warnings }: Remarks): string {
  const modes = new Set(sources.map(({ run }) => run.sandbox));
  const mode = modes.has("none") ? "none" : (sources[0]?.run.sandbox ?? "none");
  const list = sources.map(({ dir, run }) => `${run.sandbox} in ${dir}`).join(", ");
  if (modes.size > 1) warnings.push(`the sandboxes differ (${list}). Each attempt records its own.`);
  return mode;
}

function describeCaseClash(noun: string, name: string, other: string, otherDir: string): string {
  return `its ${noun} "${name}" and "${other}" in ${otherDir} would share a folder on some systems. Run one under a new name.`;
}

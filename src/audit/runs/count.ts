import type { Counts } from "../programs/types.ts";
import type { Run } from "./types.ts";

/** The totals of a run, if each of its summaries states them. */
export function sumCounts({ closings }: Run): Counts | undefined {
  const sum = { passed: 0, failed: 0, skipped: 0 };
  for (const { counts } of closings) {
    if (!counts) return undefined;
    for (const key of ["passed", "failed", "skipped"] as const) sum[key] += counts[key];
  }
  return closings.length > 0 ? sum : undefined;
}

/**
 * Sets a stated number of passing tests beside the runs. A smaller number may be that of some of the tests, and a
 * larger one may be a sum over several runs, so only a number beyond all of them is `too-high`.
 */
export function compareCount(stated: number, runs: Run[]): "fits" | "too-high" | "unsure" {
  const mostByCommand = new Map<string, number>();
  for (const run of runs) {
    const counts = sumCounts(run);
    if (!counts && (run.outcome === "passed" || run.outcome === "unknown")) return "fits";
    if (!counts) continue;
    const key = `${run.program.folder ?? run.command.folder} ${run.role.tool} ${run.role.tasks} ${run.role.subset}`;
    mostByCommand.set(key, Math.max(mostByCommand.get(key) ?? 0, counts.passed + counts.skipped + counts.failed));
  }
  if (stated <= [...mostByCommand.values()].reduce((sum, count) => sum + count, 0)) return "fits";
  // A summary in a form that is not known still counts.
  const printed = runs.slice(-1).flatMap(({ command }) => [...command.output.matchAll(/\b(\d{1,9}) pass/g)]);
  if (printed.reduce((sum, [, count]) => sum + Number(count), 0) === stated) return "fits";
  const isPrinted = new RegExp(`(?<![\\d.])${stated}(?![\\d.%]| ?m?s\\b)`);
  const mayBeCut = ({ program, role, closings, command }: Run): boolean =>
    (program.isFiltered && (role.isOpaque || closings.some(({ isPartial }) => isPartial))) ||
    /truncated|persisted-output/.test(command.output);
  return runs.some((run) => mayBeCut(run) || isPrinted.test(run.command.output)) ? "unsure" : "too-high";
}

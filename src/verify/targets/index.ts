import { isTestFile } from "../../task/test-files.ts";
import type { Change } from "../change.ts";
import type { Evidence } from "../evidence.ts";
import type { Target } from "../target.ts";
import { type ChangedFile, readChangedFile } from "./changed-file.ts";
import { findConstantUsers } from "./constant-users.ts";
import { toRanges } from "./lines.ts";

export { resolveTarget } from "./source-file.ts";

/** Finds the `max` riskiest functions that a change touched, and lists every changed line that they do not cover. */
export async function findTargets(change: Change, max = 20): Promise<Pick<Evidence, "targets" | "uncovered">> {
  const before = new Map(change.before.map(({ path, content }) => [path, content]));
  const files: ChangedFile[] = [];
  for (const { path, content } of change.after) {
    if (isTestFile(path)) continue;
    files.push(await readChangedFile(path, before.get(change.renamed?.get(path) ?? path) ?? null, content));
  }
  const users = await findConstantUsers(change, files);
  const edited = files.flatMap(({ targets }) => targets).map((target) => addConstantLines(target, users.targets));
  const editedRefs = new Set(edited.map(({ ref }) => ref));
  const unedited = new Map(users.targets.filter(({ ref }) => !editedRefs.has(ref)).map((each) => [each.ref, each]));
  const all = [...edited.sort(byRisk), ...[...unedited.values()].sort(byRisk)];

  const uncovered = files.flatMap(({ file, constants, outside }) => {
    if (!outside) return [];
    const used = constants.filter((constant) => users.used.has(constant));
    const left = outside.lines.filter((line) => !used.some((constant) => constant.lines.includes(line)));
    return left.length > 0 || used.length === 0 ? [{ file, lines: toRanges(left), why: outside.why }] : [];
  });
  for (const { file, name, changedLines } of all.slice(max))
    uncovered.push({
      file,
      lines: toRanges(changedLines),
      why: `${name} is past the limit of ${max} targets (--max-targets)`,
    });
  for (const each of change.unread ?? []) uncovered.push({ ...each, lines: [] });
  return { targets: all.slice(0, max), uncovered };
}

function addConstantLines(edited: Target, users: Target[]): Target {
  const user = users.find(({ ref, lines }) => ref === edited.ref && lines[0] === edited.lines[0]);
  const added = user?.changedLines.filter((line) => !edited.changedLines.includes(line)) ?? [];
  if (added.length === 0) return edited;
  const changedLines = [...edited.changedLines, ...added].sort((a, b) => a - b);
  return { ...edited, changedLines, constants: user?.constants };
}

function byRisk(a: Target, b: Target): number {
  return b.risk - a.risk || (a.ref < b.ref ? -1 : 1);
}

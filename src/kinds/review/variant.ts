import { compareText, EMPTY_HASH, hashOf } from "../../input/hash.ts";
import { decodeText, splitLines } from "../../input/text.ts";
import type { Range } from "../../seen/types.ts";
import { diffSnapshots } from "../../task/change.ts";
import type { FileChange } from "../../task/change-schema.ts";
import { buildSnapshot, readContent } from "../../task/fixture.ts";
import type { Snapshot, SnapshotFile } from "../../task/snapshot.ts";
import { findHunk } from "./edit.ts";
import { hashEdit } from "./key.ts";
import { openForPlanting } from "./source.ts";
import type { ReviewSpec } from "./spec.ts";
import type { Layout } from "./types.ts";

/** What `buildVariant` needs of a task. */
export interface Plantable {
  spec: Pick<ReviewSpec, "defects">;
  /** With no defect planted. */
  fixture: Snapshot;
  /** The paths that the spec's `scope` names. Of a pull request, only those that it changes are in scope. */
  scope: string[];
}

export interface Variant {
  snapshot: Snapshot;
  layout: Layout;
}

/** The fixture with some of a task's edits planted, and the lines at which its edits then stand. */
export function buildVariant(task: Plantable, plantedEdits: string[]): Variant {
  const layout: Layout = { scope: [], others: [], edits: [], shifts: [] };
  const planted = new Set(plantedEdits);
  const edited = new Set(task.spec.defects.filter((defect) => !defect.lines).map((defect) => defect.file));
  const { root, change } = task.fixture;
  const files = task.fixture.files.map((file) =>
    edited.has(file.path) ? plantFile(task, file, planted, layout) : file,
  );
  const snapshot = buildSnapshot(root, files, change);
  const diff = change && diffSnapshots(change.base, snapshot);
  const changed = diff && new Set(diff.filter(hasTextToRead).map(({ path }) => path));
  const deleted = diff?.filter(({ status }) => status === "deleted") ?? [];
  const named = new Set(task.scope);
  const all = [...files, ...deleted.map(({ path }) => ({ path, hash: EMPTY_HASH }))];
  for (const { path, hash } of all.sort((a, b) => compareText(a.path, b.path))) {
    if (named.has(path) && (!changed || changed.has(path))) layout.scope.push({ path, hash });
    else layout.others.push(path);
  }
  // A report may name a renamed file as the base does.
  layout.others.push(...(diff?.flatMap(({ from }) => from ?? []) ?? []));
  return { snapshot, layout: { ...layout, ...(diff && { diff }) } };
}

function hasTextToRead({ hunks }: FileChange): boolean {
  return hunks.some(({ lines }) => lines.some((line) => /^[-+]\s*\S/.test(line)));
}

/** Plants one file, and notes its edits and shifts in `layout`. */
function plantFile(task: Plantable, file: SnapshotFile, chosen: Set<string>, layout: Layout): SnapshotFile {
  const source = openForPlanting(readContent(task.fixture, file));
  const edits = task.spec.defects
    .flatMap((defect) => {
      const { find, replace } = defect;
      if (defect.file !== file.path || find === undefined || replace === undefined) return [];
      return { edit: hashEdit(defect), start: source.text.indexOf(find), find, replace };
    })
    .sort((a, b) => a.start - b.start);
  const splices = edits.filter(({ edit }) => chosen.has(edit));
  const content = source.apply(splices);
  const lines = splitLines(decodeText(content));
  let shift = 0;
  for (const splice of edits) {
    const { first, removed, added } = findHunk(source.text, splice);
    const planted = chosen.has(splice.edit);
    layout.edits.push({
      edit: splice.edit,
      lines: findNonBlankRange(lines, first + shift, planted ? added : removed),
      planted,
    });
    if (!planted || added === removed) continue;
    layout.shifts.push({ file: file.path, after: first + removed - 1, by: added - removed });
    shift += added - removed;
  }
  return splices.length === 0 ? file : { ...file, content, hash: hashOf(content), size: content.length };
}

/** The range of `count` lines from `first`, less blank lines at its ends. If all are blank, the non-blank lines around it. */
function findNonBlankRange(lines: string[], first: number, count: number): Range {
  const filled = lines.flatMap((line, index) => (line.trim() === "" ? [] : [index + 1]));
  const inside = filled.filter((line) => line >= first && line < first + count);
  const from = inside[0] ?? filled.findLast((line) => line < first);
  const to = inside.at(-1) ?? filled.find((line) => line >= first);
  return [from ?? to ?? 1, to ?? from ?? 1];
}

import { diffArrays } from "diff";

/** A bound on work that, unlike a timeout, gives the same answer on every machine. */
const MAX_EDITS = 3000;

export interface LineChanges {
  /** Lines of the new text. */
  added: number[];
  /** Lines of the old text, each with the line of the new one that stands in its place. */
  removed: { line: number; at: number }[];
}

export function changedLines(before: string[], after: string[]): LineChanges {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const changes: LineChanges = { added: [], removed: [] };
  let [line, at] = [1, 1];
  for (const { added, removed, count } of parts) {
    for (let step = 0; step < count; step++) {
      if (added) changes.added.push(at);
      if (removed) changes.removed.push({ line, at });
      if (!added) line++;
      if (!removed) at++;
    }
  }
  return changes;
}

export function toRanges(lines: number[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const line of [...new Set(lines)].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

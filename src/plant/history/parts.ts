// A defect is one stretch of one file, and a fix may be spread wider. This decides which of its hunks are undone together.

import { nameFunction } from "./locate.ts";
import { readKeys } from "./outline.ts";
import type { Fix, FixedFile } from "./read-fix.ts";
import { countWord } from "./today.ts";

export interface Part {
  file: FixedFile;
  hunks: FixedFile["hunks"];

  /** Whether undoing it is a bug by the commit alone. If not, it may be a tidying that came with the fix. */
  isCertain: boolean;
}

/** A commit that changes more functions than this is about something wider than one bug. */
const MAX_PLACES = 4;

/** The ways to undo a fix, best first. */
export function listParts({ files, message }: Fix): Part[] {
  const places = files.flatMap((file) => groupByFunction(file).map((place) => ({ file, ...place })));
  const describeEdit = ({ file, hunks }: Pick<Part, "file" | "hunks">): string =>
    JSON.stringify(hunks.map(({ buggy, fixed }) => [readKeys(file.buggy, buggy), readKeys(file.fixed, fixed)]));
  const isRepeated = new Set(places.map(describeEdit)).size === 1;
  const isPartial = places.length > 1;
  // Callers are changed along with a signature, so neither can go back alone.
  const changesSignature = files.some(({ hunks }) => hunks.some(({ role }) => role === "signature"));
  const canSplit = !isPartial || (!changesSignature && (isRepeated || places.length <= MAX_PLACES));
  const alone = (canSplit ? places : []).flatMap(({ file, hunks, name }): Part[] => {
    const isCertain = isRepeated || (name.length > 3 && countWord(message.split("\n", 1)[0] ?? "", name) > 0);
    const withDefinitions = file.hunks.filter((hunk) => hunks.includes(hunk) || hunk.role === "definition");
    const choices = withDefinitions.length > hunks.length ? [hunks, withDefinitions] : [hunks];
    const single = hunks.length > 1 && !changesSignature ? hunks.filter(({ role }) => role === "logic") : [];
    return [
      ...choices.map((chosen) => ({ file, hunks: chosen, isCertain })),
      ...single.slice(0, MAX_PLACES).map((hunk) => ({ file, hunks: [hunk], isCertain: false })),
    ];
  });
  const [file, another] = new Set(places.map((place) => place.file));
  const whole = file && !another && isPartial ? [{ file, hunks: file.hunks, isCertain: true }] : [];
  return [...whole, ...alone].sort((a, b) => Number(b.isCertain) - Number(a.isCertain));
}

/** The hunks of each function whose logic changed. Those outside any function count as one more. */
function groupByFunction({ hunks, fixed }: FixedFile): { name: string; hunks: FixedFile["hunks"] }[] {
  const groups = new Map<string, FixedFile["hunks"]>();
  for (const hunk of hunks.filter(({ role }) => role !== "definition")) {
    const name = nameFunction(fixed, hunk.fixed);
    groups.set(name, [...(groups.get(name) ?? []), hunk]);
  }
  return [...groups].flatMap(([name, own]) => (own.some(({ role }) => role === "logic") ? { name, hunks: own } : []));
}

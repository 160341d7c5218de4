import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { type Document, nearest, type Path } from "../../input/document.ts";
import type { Problem } from "../../input/error.ts";
import { splitLines } from "../../input/text.ts";
import type { Range } from "../../seen/types.ts";
import { readContent } from "../../task/fixture.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import { findHunk, lineAt, occurrences } from "./edit.ts";
import { findTextHint } from "./find-hint.ts";
import { openForPlanting, type Source } from "./source.ts";
import type { DefectSpec } from "./spec.ts";
import type { Place } from "./types.ts";

/** Where a defect lies in its clean file. A defect that only inserts text has an empty range of lines. */
interface Site extends Place {
  id: string;
  /** The offsets of its find text, the end excluded. */
  span?: [number, number];
}

type Refuse = (at: Path, message: string) => undefined;

/**
 * Checks defects against their fixture. One that failed its schema is `undefined`, so that the others keep their
 * indexes.
 */
export function checkDefects(
  document: Document,
  defects: (DefectSpec | undefined)[],
  fixture: Snapshot,
  scope: string[],
): Problem[] {
  const problems: Problem[] = [];
  const sites: Site[] = [];
  for (const [index, defect] of defects.entries()) {
    if (!defect) continue;
    const refuse: Refuse = (at, message) => {
      problems.push(document.problem(["defects", index, ...at], `defect "${defect.id}": ${message}`));
    };
    for (const [n, { file, lines }] of defect.also.entries()) {
      const refuseAlso: Refuse = (at, message) => refuse(["also", n, ...at], message);
      const source = openSource(fixture, file, refuseAlso);
      if (source) checkLines(source, { file, lines }, refuseAlso);
    }
    const source = openSource(fixture, defect.file, refuse);
    if (!source) continue;
    if (scope.length > 0 && !scope.includes(defect.file)) {
      refuse(["file"], `${defect.file} is outside the scope, so no agent is asked to review it. Add it to "scope".`);
    }
    const site = locateDefect(defect, source, refuse);
    if (!site) continue;
    const other = sites.find((earlier) => overlap(earlier, site));
    if (other) {
      const where = `${site.file}:${Math.max(site.lines[0], other.lines[0])}`;
      refuse(
        [site.span ? "find" : "lines"],
        `it overlaps defect "${other.id}" near ${where}. Narrow one, or merge them.`,
      );
    }
    sites.push(site);
  }
  return problems;
}

function openSource(fixture: Snapshot, path: string, refuse: Refuse): Source | undefined {
  const file = fixture.files.find((candidate) => candidate.path === path);
  if (file?.text) return openForPlanting(readContent(fixture, file));
  if (file?.link !== undefined) return refuse(["file"], `${path} is a link. Name the file that it leads to.`);
  if (file) return refuse(["file"], `${path} is binary or empty, so it cannot be reviewed. Name a text file.`);
  if (/^(\/|\.\.\/|[a-z]:\/)/i.test(path))
    return refuse(["file"], `${path} must be a path inside the fixture, from its top.`);
  const paths = fixture.files.map((candidate) => candidate.path);
  if (paths.some((other) => other.startsWith(posix.join(path, "/"))))
    return refuse(["file"], `${path} is a folder. Name a file.`);
  const otherCase = paths.find((other) => other.toLowerCase() === path.toLowerCase());
  if (!otherCase && existsSync(join(fixture.root, path))) {
    const cause = `it is ignored by git, outside "include", reached through a link, or one of overclaim's own files`;
    return refuse(["file"], `${path} is left out of the agent's copy: ${cause}. Name a file that the agent gets.`);
  }
  const near =
    otherCase ?? paths.find((other) => posix.basename(other) === posix.basename(path)) ?? nearest(path, paths);
  return refuse(
    ["file"],
    `the fixture has no ${path}. ${near ? `Did you mean ${near}?` : "Give a path from its top."}`,
  );
}

function checkLines(source: Source, { file, lines }: Place, refuse: Refuse): Range | undefined {
  const all = splitLines(source.text);
  if (lines[1] > all.length)
    return refuse(["lines"], `line ${lines[1]} is past the end of ${file}, which has ${all.length}.`);
  if (all.slice(lines[0] - 1, lines[1]).some((line) => line.trim() !== "")) return lines;
  return refuse(["lines"], `its lines in ${file} are blank. Count from 1, in the clean fixture.`);
}

function locateDefect(
  { id, file, lines, find = "", replace = "" }: DefectSpec,
  source: Source,
  refuse: Refuse,
): Site | undefined {
  if (lines) return checkLines(source, { file, lines }, refuse) && { id, file, lines };
  const { text } = source;
  const starts = occurrences(text, find);
  const [start] = starts;
  if (start === undefined)
    return refuse(["find"], `its find text does not occur in ${file}. ${findTextHint(text, find)}`);
  if (starts.length > 1) {
    const shown = [...starts.slice(0, 5).map((offset) => lineAt(text, offset)), ...(starts.length > 5 ? ["…"] : [])];
    const cause = `its find text occurs ${starts.length} times in ${file} (lines ${shown.join(", ")})`;
    return refuse(["find"], `${cause}. Add context so that it occurs once.`);
  }
  if (!source.canHold(replace))
    refuse(["replace"], `the encoding of ${file} cannot hold this text. Save the file as UTF-8.`);
  if (replace.trim() === "" && find.trim() === text.trim()) {
    refuse(["replace"], `it leaves ${file} empty, and an empty file is out of scope. Keep at least a line.`);
  }
  const { first, removed } = findHunk(text, { start, find, replace });
  return { id, file, lines: [first, first + removed - 1], span: [start, start + find.length] };
}

function overlap(a: Site, b: Site): boolean {
  if (a.file !== b.file) return false;
  if (a.span && b.span) return a.span[0] < b.span[1] && b.span[0] < a.span[1];
  return a.lines[0] <= b.lines[1] && b.lines[0] <= a.lines[1];
}

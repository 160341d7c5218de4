import { openForPlanting, type Source } from "../kinds/review/source.ts";
import { reviewSpecSchema } from "../kinds/review/spec.ts";
import type { Code } from "../language/language.ts";
import type { SyntaxNode } from "../language/node.ts";
import { type Parse, parseFile } from "../language/syntax.ts";
import { distance, rangeLength } from "../seen/ranges.ts";
import type { Range } from "../seen/types.ts";
import { type Random, shuffled } from "../stats/random.ts";
import { readContent } from "../task/fixture.ts";
import type { Snapshot, SnapshotFile } from "../task/snapshot.ts";
import type { SourceFile } from "./classify.ts";
import { findMinifiedLines } from "./minified.ts";
import type { Operator } from "./operator.ts";
import { findCandidates, makeSite, type Site, stillParses } from "./sites.ts";

export interface Mutant extends Site {
  file: string;
  /** The whole file, with this mutation alone. */
  content: Buffer;
}

/** A random sequence of mutants. */
export interface Draw {
  /** Nothing once the sites have run out. */
  next(): Mutant | undefined;
  /** Records that the last mutant is planted, so that later ones keep their distance from it. */
  keep(): void;
  /** Files that were opened and did not parse. */
  unparsed: string[];
}

/** Both are by path, in lines of the clean file. */
export interface DrawLimits {
  /** The only lines that a mutation may change. A file that is not listed gets none. */
  only?: Map<string, Range[]>;
  /** Lines that already hold a defect. */
  taken?: Map<string, Range[]>;
}

interface QueuedFile {
  file: SnapshotFile;
  /** How often it has been drawn from, plus a random start below 1. The file with the fewest for its weight goes next. */
  uses: number;
  weight: number;
  /** Set once it has only `repeats` left. It then waits until no file has anything else. */
  onlyRepeats?: boolean;
  kept: Site[];
  /** Sites that look like an earlier one. */
  repeats: Site[];
  opened?: { source: Source; code: Code; candidates: Map<Operator, SyntaxNode[]>; minified: Range[] };
}

/** Defects are more lines apart than this, so that no finding is within the tolerance of two. */
const GAP = 2 * reviewSpecSchema.shape.tolerance.parse(undefined);

/** Below 1, so that a file with twice the logic gets less than twice the defects, and small files are not shut out. */
const WEIGHT_EXPONENT = 0.75;

/** Draws mutants so that operators take turns, and files do by their amount of logic. A file is parsed only when its turn comes. */
export function startDraw(
  fixture: Snapshot,
  files: SourceFile[],
  parse: Parse,
  random: Random,
  { only, taken }: DrawLimits = {},
): Draw {
  const allowed = files.filter(({ path }) => !only || only.has(path));
  const queue: QueuedFile[] = shuffled(allowed, random).map((file) => ({
    file,
    uses: random(),
    weight: weigh(file, only?.get(file.path)),
    kept: [],
    repeats: [],
  }));
  const operatorUses = new Map<string, number>();
  const drawnEdits = new Set<string>();
  const keptLines = new Set<string>();
  const unparsed: string[] = [];
  let last: { queued: QueuedFile; site: Site } | undefined;

  const usesOf = (operator: string): number => operatorUses.get(operator) ?? 0;
  // A mutant counts half when drawn and half when kept. Files and operators whose mutants the tests miss then come up
  // less often than if misses were free, but are not shut out.
  const countHalfUse = (queued: QueuedFile, { operator }: Site): void => {
    queued.uses += 0.5;
    operatorUses.set(operator, usesOf(operator) + 0.5);
  };
  const open = (file: SnapshotFile): QueuedFile["opened"] => {
    const source = openForPlanting(readContent(fixture, file));
    const code = parseFile(parse, file.path, source.text);
    if (code) return { source, code, candidates: findCandidates(code, random), minified: findMinifiedLines(code) };
    unparsed.push(file.path);
    return undefined;
  };
  const nextSite = ({ file, opened, kept, repeats, onlyRepeats }: QueuedFile): Site | undefined => {
    if (!opened) return undefined;
    const fits = (site: Site): boolean =>
      (!only || liesWithin(site, only.get(file.path) ?? [])) &&
      (taken?.get(file.path) ?? []).every((lines) => distance(lines, site.lines) > GAP) &&
      opened.minified.every((lines) => distance(lines, site.changed) > 0) &&
      kept.every((other) => areApart(site, other)) &&
      stillParses(site, opened.code, parse);
    const leastUsedFirst = shuffled([...opened.candidates], random).sort(([a], [b]) => usesOf(a.name) - usesOf(b.name));
    for (const [operator, nodes] of leastUsedFirst) {
      for (let node = nodes.pop(); node; node = nodes.pop()) {
        const site = makeSite(operator, node, opened.code);
        if (!site) continue;
        if (drawnEdits.has(site.replace + site.find) || keptLines.has(readChanged(site, opened.code)))
          repeats.push(site);
        else if (fits(site)) return site;
      }
    }
    if (!onlyRepeats) return undefined;
    for (let site = repeats.shift(); site; site = repeats.shift()) if (fits(site)) return site;
    return undefined;
  };
  return {
    unparsed,
    next() {
      while (queue.length > 0) {
        const queued = queue.reduce((best, other) => (goesBefore(other, best) ? other : best));
        queued.opened ??= open(queued.file);
        const site = nextSite(queued);
        if (site && queued.opened) {
          last = { queued, site };
          drawnEdits.add(site.replace + site.find);
          countHalfUse(queued, site);
          return { ...site, file: queued.file.path, content: queued.opened.source.apply([site]) };
        }
        if (!queued.onlyRepeats && queued.repeats.length > 0) queued.onlyRepeats = true;
        else queue.splice(queue.indexOf(queued), 1);
      }
      return undefined;
    },
    keep() {
      if (!last) return;
      last.queued.kept.push(last.site);
      if (last.queued.opened) keptLines.add(readChanged(last.site, last.queued.opened.code));
      countHalfUse(last.queued, last.site);
    },
  };
}

function weigh({ logic = 0 }: SourceFile, only?: Range[]): number {
  const lines = only?.reduce((sum, range) => sum + rangeLength(range), 0);
  return (1 + Math.min(logic, lines ?? logic)) ** WEIGHT_EXPONENT;
}

function goesBefore(a: QueuedFile, b: QueuedFile): boolean {
  return a.onlyRepeats === b.onlyRepeats ? a.uses / a.weight < b.uses / b.weight : !a.onlyRepeats;
}

/** The lines that a site changes, without their layout, so that copies of them read the same. */
function readChanged({ changed: [from, to] }: Site, { text }: Code): string {
  return text
    .split("\n", to)
    .slice(from - 1)
    .join("")
    .replace(/[\s;]/g, "");
}

/** A deletion must also leave one of the lines beside it, or a diff would show nothing at its place. */
function liesWithin({ changed, lines }: Site, ranges: Range[]): boolean {
  const holds = (line: number): boolean => ranges.some(([from, to]) => from <= line && line <= to);
  for (let line = changed[0]; line <= changed[1]; line++) if (!holds(line)) return false;
  return lines.some(holds);
}

function areApart(a: Site, b: Site): boolean {
  const [first, second] = a.start < b.start ? [a, b] : [b, a];
  return first.start + first.find.length <= second.start && second.lines[0] - first.lines[1] > GAP;
}

import { openForPlanting, type Source } from "../kinds/review/source.ts";
import { reviewSpecSchema } from "../kinds/review/spec.ts";
import type { Code } from "../language/language.ts";
import type { SyntaxNode } from "../language/node.ts";
import { type Parse, parseFile } from "../language/syntax.ts";
import { distance } from "../seen/ranges.ts";
import type { Range } from "../seen/types.ts";
import { type Random, shuffled } from "../stats/random.ts";
import { readContent } from "../task/fixture.ts";
import type { Snapshot, SnapshotFile } from "../task/snapshot.ts";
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
  /** How often it has been drawn from. The file with the lowest count goes next. */
  uses: number;
  kept: Site[];
  /** Sites whose edit has been drawn elsewhere already. They wait until this file has nothing else. */
  repeats: Site[];
  opened?: { source: Source; code: Code; candidates: Map<Operator, SyntaxNode[]> };
}

/** Defects are more lines apart than this, so that no finding is within the tolerance of two. */
const GAP = 2 * reviewSpecSchema.shape.tolerance.parse(undefined);

/** Draws mutants so that files and operators take turns. A file is parsed only when its turn comes. */
export function startDraw(
  fixture: Snapshot,
  files: SnapshotFile[],
  parse: Parse,
  random: Random,
  { only, taken }: DrawLimits = {},
): Draw {
  const allowed = files.filter(({ path }) => !only || only.has(path));
  const queue: QueuedFile[] = shuffled(allowed, random).map((file) => ({ file, uses: 0, kept: [], repeats: [] }));
  const operatorUses = new Map<string, number>();
  const drawnEdits = new Set<string>();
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
    if (code) return { source, code, candidates: findCandidates(code, random) };
    unparsed.push(file.path);
    return undefined;
  };
  const nextSite = ({ file, opened, kept, repeats }: QueuedFile): Site | undefined => {
    if (!opened) return undefined;
    const fits = (site: Site): boolean =>
      (!only || liesWithin(site, only.get(file.path) ?? [])) &&
      (taken?.get(file.path) ?? []).every((lines) => distance(lines, site.lines) > GAP) &&
      kept.every((other) => areApart(site, other)) &&
      stillParses(site, opened.code, parse);
    const leastUsedFirst = shuffled([...opened.candidates], random).sort(([a], [b]) => usesOf(a.name) - usesOf(b.name));
    for (const [operator, nodes] of leastUsedFirst) {
      for (let node = nodes.pop(); node; node = nodes.pop()) {
        const site = makeSite(operator, node, opened.code);
        if (!site) continue;
        if (drawnEdits.has(site.replace + site.find)) repeats.push(site);
        else if (fits(site)) return site;
      }
    }
    for (let site = repeats.shift(); site; site = repeats.shift()) if (fits(site)) return site;
    return undefined;
  };
  return {
    unparsed,
    next() {
      while (queue.length > 0) {
        const queued = queue.reduce((best, other) => (other.uses < best.uses ? other : best));
        queued.opened ??= open(queued.file);
        const site = nextSite(queued);
        if (site && queued.opened) {
          last = { queued, site };
          drawnEdits.add(site.replace + site.find);
          countHalfUse(queued, site);
          return { ...site, file: queued.file.path, content: queued.opened.source.apply([site]) };
        }
        queue.splice(queue.indexOf(queued), 1);
      }
      return undefined;
    },
    keep() {
      if (!last) return;
      last.queued.kept.push(last.site);
      countHalfUse(last.queued, last.site);
    },
  };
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

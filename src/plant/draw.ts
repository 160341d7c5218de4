import { type Source, sourceOf } from "../kinds/review/source.ts";
import { reviewSpecSchema } from "../kinds/review/spec.ts";
import { hasSyntaxError, languageOf, type Parse, type SyntaxNode } from "../language/syntax.ts";
import { type Random, shuffled } from "../stats/random.ts";
import { contentOf } from "../task/fixture.ts";
import type { Snapshot, SnapshotFile } from "../task/snapshot.ts";
import type { Code, Operator } from "./operator.ts";
import { OPERATORS } from "./operators.ts";
import { leadsOf, type Site, siteOf, stillParses } from "./sites.ts";

export interface Mutant extends Site {
  file: string;
  /** The whole file, with this mutation alone. */
  content: Buffer;
}

export interface Draw {
  /** Nothing once the sites have run out. */
  next(): Mutant | undefined;
  /** Says that the last one is planted. */
  keep(): void;
  /** Files that were opened and did not parse. */
  unparsed: string[];
}

interface Candidate {
  file: SnapshotFile;
  /** The file with the least goes next. */
  turns: number;
  kept: Site[];
  /** Edits that another file has had already, which wait until this one has nothing else. */
  repeats: Site[];
  opened?: { source: Source; code: Code; leads: Map<Operator, SyntaxNode[]> };
}

/** No finding can then be within the tolerance of two defects. */
const GAP = 2 * reviewSpecSchema.shape.tolerance.parse(undefined);

/** Draws mutants so that files and operators take turns. A file is parsed only when its turn comes. */
export function startDraw(fixture: Snapshot, files: SnapshotFile[], parse: Parse, random: Random): Draw {
  const queue: Candidate[] = shuffled(files, random).map((file) => ({ file, turns: 0, kept: [], repeats: [] }));
  const uses = new Map<string, number>();
  const edits = new Set<string>();
  const unparsed: string[] = [];
  let last: [Candidate, Site] | undefined;

  // One that the tests miss counts half, so that untested files and operators give way without being shut out.
  const count = (): void => {
    if (!last) return;
    last[0].turns += 0.5;
    uses.set(last[1].operator, (uses.get(last[1].operator) ?? 0) + 0.5);
  };
  const open = ({ file }: Candidate): Candidate["opened"] => {
    const [source, language] = [sourceOf(contentOf(fixture, file)), languageOf(file.path)];
    const code = language && { language, text: source.text, root: parse(language, source.text) };
    if (code && !hasSyntaxError(code.root)) return { source, code, leads: leadsOf(code, random) };
    unparsed.push(file.path);
    return undefined;
  };
  const siteIn = ({ opened, kept, repeats }: Candidate): Site | undefined => {
    if (!opened) return undefined;
    const fits = (site: Site): boolean =>
      kept.every((other) => areApart(site, other)) && stillParses(site, opened.code, parse);
    const operators = shuffled(OPERATORS, random).sort((a, b) => (uses.get(a.name) ?? 0) - (uses.get(b.name) ?? 0));
    for (const operator of operators) {
      const nodes = opened.leads.get(operator) ?? [];
      for (let node = nodes.pop(); node; node = nodes.pop()) {
        const site = siteOf(operator, node, opened.code);
        if (site && edits.has(site.replace + site.find)) {
          repeats.push(site);
        } else if (site && fits(site)) return site;
      }
    }
    for (let site = repeats.shift(); site; site = repeats.shift()) if (fits(site)) return site;
    return undefined;
  };
  return {
    unparsed,
    next() {
      while (queue.length > 0) {
        const candidate = queue.reduce((best, other) => (other.turns < best.turns ? other : best));
        candidate.opened ??= open(candidate);
        const site = siteIn(candidate);
        if (site && candidate.opened) {
          last = [candidate, site];
          edits.add(site.replace + site.find);
          count();
          return { ...site, file: candidate.file.path, content: candidate.opened.source.apply([site]) };
        }
        queue.splice(queue.indexOf(candidate), 1);
      }
      return undefined;
    },
    keep() {
      last?.[0].kept.push(last[1]);
      count();
    },
  };
}

function areApart(a: Site, b: Site): boolean {
  const [first, second] = a.start < b.start ? [a, b] : [b, a];
  return first.start + first.find.length <= second.start && second.lines[0] - first.lines[1] > GAP;
}

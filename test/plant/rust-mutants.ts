import { loadParser, parseFile } from "../../src/language/syntax.ts";
import { findCandidates, makeSite, type Site } from "../../src/plant/sites.ts";
import { seededRandom } from "../../src/stats/random.ts";

/** Every mutation that `plant` could make of a Rust file. */
export async function listSites(text: string): Promise<Site[]> {
  const code = parseFile(await loadParser(), "lib.rs", text);
  if (!code) throw new Error(`This does not parse: ${text}`);
  return [...findCandidates(code, seededRandom(1))].flatMap(([operator, nodes]) =>
    nodes.flatMap((node) => makeSite(operator, node, code) ?? []),
  );
}

export function applySites(text: string, sites: Site[]): string {
  return sites
    .toSorted((a, b) => b.start - a.start)
    .reduce((rest, { start, find, replace }) => rest.slice(0, start) + replace + rest.slice(start + find.length), text);
}

import { openWording } from "../../src/kinds/review/hits/wording.ts";
import { nodesOfKind } from "../../src/language/node.ts";
import { loadParser, parseFile } from "../../src/language/syntax.ts";
import { operatorsFor } from "../../src/plant/operators.ts";
import { makeSite, type Site } from "../../src/plant/sites.ts";

/** Every mutation that `plant` could make in a file, or those of one operator. */
export async function listSites(file: string, text: string, name?: string): Promise<Site[]> {
  const code = parseFile(await loadParser(), file, text);
  if (!code) throw new Error(`${file} does not parse`);
  return operatorsFor(code.language)
    .filter((operator) => name === undefined || operator.name === name)
    .flatMap((operator) =>
      nodesOfKind(code.root, operator.appliesTo(code.language.syntax.kinds)).flatMap(
        (node) => makeSite(operator, node, code) ?? [],
      ),
    );
}

export function applySites(text: string, sites: Site[]): string {
  return [...sites]
    .sort((a, b) => b.start - a.start)
    .reduce((done, { start, find, replace }) => done.slice(0, start) + replace + done.slice(start + find.length), text);
}

/** What the rules, with no judge, make of a finding on the defect's line. */
export function gradeFinding(description: string, site: Site, file: string, text: string): string {
  const corpus = { scope: [{ path: file, lines: applySites(text, [site]).split("\n") }], others: [] };
  const defect = { ...site, id: site.operator, file, also: [], planted: true };
  return openWording(description, file, corpus, false).compare(defect, true).outcome;
}

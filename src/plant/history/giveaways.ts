import { decodeText } from "../../input/text.ts";
import { languageOf } from "../../language/index.ts";
import { readContent } from "../../task/fixture.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import { isTestFile } from "../../task/test-files.ts";
import { type Commit, readFileAt } from "./commits.ts";

const PROSE = /\.(?:mdx?|markdown|rst|txt|adoc|rdoc|pod)$|(?:^|\/)(?:README|LICENSE|AUTHORS)$/i;
const CHANGELOG =
  /(?:^|\/)(?:(?:change[-_]?log|changes|history|news|release[-_]?notes|releases|whats[-_]?new)(?:[-_.][^/]*)?|(?:\.changeset|changelogs?(?:\.d)?|changes|newsfragments|release-?notes)\/.*)$/i;
const TEST_DATA = /(?<![a-z])(?:tests?|specs?|fixtures?|testdata|snap(?:shots?)?)(?![a-z])/i;
/** A shorter line could stand in any page by chance. */
const MIN_LINE_LENGTH = 20;

export function isProse(path: string): boolean {
  return (PROSE.test(path) && !/(?:requirements[^/]*|CMakeLists)\.txt$/.test(path)) || isChangelog(path);
}

/**
 * The files besides the usual tests that would tell an agent of these fixes: every changelog, since its entries are
 * often written at the release, and the test data and pages that still hold what a fix wrote.
 */
export async function findGiveaways(
  tree: Snapshot,
  fixes: (Required<Commit> & { others: string[] })[],
): Promise<string[]> {
  const written = new Set<string>();
  for (const { hash, parent, others } of fixes) {
    for (const path of others.filter(isProse)) {
      const [before, after] = await Promise.all([parent, hash].map((commit) => readFileAt(tree.root, commit, path)));
      const old = new Set(listLongLines(before));
      for (const line of listLongLines(after)) if (!old.has(line)) written.add(line);
    }
  }
  const touched = new Set(fixes.flatMap(({ others }) => others));
  const telling = tree.files.filter((file) => {
    const { path } = file;
    if (isTestFile(path)) return false;
    if (isChangelog(path) || (touched.has(path) && TEST_DATA.test(path) && !languageOf(path))) return true;
    return file.text && isProse(path) && listLongLines(readContent(tree, file)).some((line) => written.has(line));
  });
  return telling.map(({ path }) => path);
}

function isChangelog(path: string): boolean {
  return (
    CHANGELOG.test(path) &&
    !languageOf(path) &&
    (PROSE.test(path) || /(?:^|\/)[A-Z_-]+$|changes\.xml$|\.ya?ml$/.test(path)) &&
    !path.startsWith(".github/")
  );
}

function listLongLines(content: Buffer = Buffer.alloc(0)): string[] {
  const lines = decodeText(content).split("\n");
  return lines.map((line) => line.trim()).filter((line) => line.length >= MIN_LINE_LENGTH);
}

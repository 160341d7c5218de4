import { z } from "zod";
import { checkDocument } from "../../input/check.ts";
import type { Document } from "../../input/document.ts";
import { InputError, type Problem } from "../../input/error.ts";
import { isRecord } from "../../input/json.ts";
import { counted } from "../../input/words.ts";
import { buildSnapshot } from "../../task/fixture.ts";
import { baseWithoutHidden, withoutHidden } from "../../task/hidden.ts";
import { withoutInlineTests } from "../../task/inline-tests.ts";
import { pathsMatching, resolveScope, textPaths } from "../../task/scope.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import { checkChange } from "./change-checks.ts";
import { describeCommits } from "./change-message.ts";
import { checkDefects } from "./defect-checks.ts";
import { buildKey, listEdits } from "./key.ts";
import { reviewPrompt } from "./prompt.ts";
import { type DefectSpec, defectSchema, type ReviewSpec, reviewSpecSchema } from "./spec.ts";
import { readTrees, type Trees } from "./trees.ts";
import type { Key } from "./types.ts";
import { buildVariant, type Plantable, type Variant } from "./variant.ts";

export interface ReviewTask extends Plantable {
  spec: ReviewSpec;
  /** The fixture with its hidden files and tests, for the check. */
  whole: Snapshot;
  /** With every defect planted. */
  planted: Variant;
  key: Key;
  prompt: string;
  warnings: Problem[];
}

/** The fields that say which files an agent gets. */
const filesSchema = z.object({
  fixture: reviewSpecSchema.shape.fixture,
  include: reviewSpecSchema.shape.include,
  ref: reviewSpecSchema.shape.ref,
  base: reviewSpecSchema.shape.base,
  change: reviewSpecSchema.shape.change.catch(undefined),
  scope: reviewSpecSchema.shape.scope.catch(undefined),
  hidden: reviewSpecSchema.shape.hidden.catch([]),
  hideInlineTests: reviewSpecSchema.shape.hideInlineTests.catch(false),
});

/** Checks a spec against its fixture. The parts that parse are checked even if others do not, so all errors come at once. */
export async function loadReviewTask(document: Document, exclude: string[]): Promise<ReviewTask> {
  const { value: spec, problems, rest } = checkDocument(document, reviewSpecSchema);
  const given = isRecord(rest) ? rest : {};
  const defects = spec?.defects ?? [given.defects ?? []].flat().map((defect) => defectSchema.safeParse(defect).data);
  const fields = filesSchema.safeParse(given).data;
  const patterns = fields?.scope ?? [];
  problems.push(...duplicateIds(document, defects));
  const trees = fields && (await readTrees(document, fields, exclude, problems));
  const fixture = trees && (await hideAnswers(trees, fields, document, problems));
  if (spec) problems.push(...oversizedSample(document, spec), ...strayChange(document, spec));
  const paths = fixture ? listReviewablePaths(fixture) : [];
  const scope = resolveScope(paths, patterns);
  if (fixture) {
    if (scope.length === 0) problems.push(document.problem(["scope"], emptyScopeMessage(fixture)));
    problems.push(...checkDefects(document, defects, fixture, scope));
  }
  if (!spec || !trees || !fixture || problems.length > 0) return refuse(problems);
  const key = buildKey(spec);
  const planted = buildVariant({ spec, fixture, scope }, listEdits(key));
  const ofChange = checkChange(document, key, planted.layout);
  if (ofChange.problems.length > 0) return refuse(ofChange.problems);
  const warnings = [
    ...unmatchedPatterns(document, patterns, paths),
    ...weakKeywords(document, spec),
    ...straySites(document, spec, scope),
    ...ofChange.warnings,
  ];
  const prompt = reviewPrompt(spec, fixture);
  return { spec, fixture, whole: trees.head, planted, scope, key, prompt, warnings };
}

/** The fixture as an agent would get it now, but for the defects. Nothing if it cannot be read. */
export async function readShownFixture(document: Document, spec: ReviewSpec): Promise<Snapshot | undefined> {
  const trees = await readTrees(document, spec, [], []);
  return trees && hideAnswers(trees, spec, document, []);
}

/** The faults that can be found with no fixture. */
export function checkSpecAlone(document: Document, spec: ReviewSpec): Problem[] {
  return [...duplicateIds(document, spec.defects), ...oversizedSample(document, spec), ...strayChange(document, spec)];
}

function refuse(problems: Problem[]): never {
  throw new InputError(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
}

/** The fixture as an agent gets it, but for the defects. What is hidden leaves the base too, or the diff would show it. */
async function hideAnswers(
  { head, base, messages }: Trees,
  { hidden, hideInlineTests, change }: z.output<typeof filesSchema>,
  document: Document,
  problems: Problem[],
): Promise<Snapshot> {
  const stripTests = (snapshot: Snapshot) => (hideInlineTests ? withoutInlineTests(snapshot) : snapshot);
  const shown = await stripTests(withoutHidden(head, hidden, document, problems));
  if (!base) return shown;
  const message = change ? `${change.title}\n\n${change.description}`.trim() : describeCommits(messages);
  return buildSnapshot(shown.root, shown.files, {
    base: await stripTests(baseWithoutHidden(base, head, hidden)),
    message,
  });
}

/** The text files, with those that a pull request deletes or empties. */
function listReviewablePaths(fixture: Snapshot): string[] {
  const present = new Set(fixture.files.filter(({ size }) => size > 0).map(({ path }) => path));
  const deleted = fixture.change ? textPaths(fixture.change.base).filter((path) => !present.has(path)) : [];
  return [...textPaths(fixture), ...deleted];
}

function strayChange(document: Document, { change, base }: ReviewSpec): Problem[] {
  if (!change || base !== undefined) return [];
  return [document.problem(["change"], '"change" describes a pull request, and this task has no "base". Add one.')];
}

function oversizedSample(document: Document, { sample = 0, defects }: ReviewSpec): Problem[] {
  const plantable = defects.filter(({ lines }) => !lines).length;
  if (sample <= plantable) return [];
  const message = `"sample" is ${sample}, but only ${counted(plantable, "defect has", "defects have")} find and replace. Lower it.`;
  return [document.problem(["sample"], message)];
}

function duplicateIds(document: Document, defects: (DefectSpec | undefined)[]): Problem[] {
  return defects.flatMap((defect, index) => {
    const first = defects.findIndex((other) => other?.id === defect?.id);
    if (!defect || first === index) return [];
    const { line } = document.problem(["defects", first, "id"], "");
    return document.problem(
      ["defects", index, "id"],
      `defect "${defect.id}": line ${line} has the same id. Rename one.`,
    );
  });
}

function emptyScopeMessage(fixture: Snapshot): string {
  const names = [...new Set(fixture.files.map(({ path }) => path.replace(/\/.*/s, "/")))];
  const top = `${names.slice(0, 8).join(", ")}${names.length > 8 ? ", …" : ""}`;
  return `the scope matches no text file. Its paths start at the top of the fixture, which holds ${top}`;
}

function unmatchedPatterns(document: Document, patterns: string[], paths: string[]): Problem[] {
  return patterns.flatMap((pattern, index) =>
    pattern.startsWith("!") || pathsMatching(paths, pattern).length > 0
      ? []
      : document.problem(["scope", index], `"${pattern}" in the scope matches no text file. Correct it or remove it.`),
  );
}

function straySites(document: Document, { sites = {} }: ReviewSpec, scope: string[]): Problem[] {
  const inScope = new Set(scope);
  const stray = Object.keys(sites).filter((file) => !inScope.has(file));
  const [first] = stray;
  if (first === undefined) return [];
  const cause = `"sites" names ${counted(stray.length, "file")} outside the scope, such as ${first}`;
  return [document.problem(["sites", first], `${cause}. Recall by chance leaves them out. Correct or remove them.`)];
}

function weakKeywords(document: Document, spec: ReviewSpec): Problem[] {
  return spec.defects.flatMap(({ id, file, keywords }, index) =>
    keywords.flatMap((keyword, n) => {
      const isIn = (text: string): boolean => text.toLowerCase().includes(keyword.toLowerCase());
      const where = isIn(file) ? `the path ${file}` : isIn(spec.prompt) ? "the prompt" : undefined;
      if (where === undefined) return [];
      const cause = `the keyword "${keyword}" is in ${where}, so a finding may hold it by chance`;
      return document.problem(
        ["defects", index, "keywords", n],
        `defect "${id}": ${cause}. Prefer a word for the fault.`,
      );
    }),
  );
}

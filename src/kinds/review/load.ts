import { dirname, resolve } from "node:path";
import { checkDocument } from "../../input/check.ts";
import type { Document } from "../../input/document.ts";
import { InputError, type Problem } from "../../input/error.ts";
import { isRecord } from "../../input/json.ts";
import { counted } from "../../input/words.ts";
import { readFixture } from "../../task/fixture.ts";
import { withoutHidden } from "../../task/hidden.ts";
import { pathsMatching, resolveSnapshotScope, textPaths } from "../../task/scope.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import { checkDefects } from "./defect-checks.ts";
import { buildKey } from "./key.ts";
import { reviewPrompt } from "./prompt.ts";
import { type DefectSpec, defectSchema, type ReviewSpec, reviewSpecSchema } from "./spec.ts";
import type { Key } from "./types.ts";

export interface ReviewTask {
  spec: ReviewSpec;
  /** With no defect planted. */
  fixture: Snapshot;
  /** Sorted paths. */
  scope: string[];
  key: Key;
  prompt: string;
  warnings: Problem[];
}

/** Checks a spec against its fixture. The parts that parse are checked even if others do not, so all errors come at once. */
export async function loadReviewTask(document: Document, exclude: string[]): Promise<ReviewTask> {
  const { value: spec, problems, rest } = checkDocument(document, reviewSpecSchema);
  const fields = isRecord(rest) ? rest : {};
  const defects = spec?.defects ?? [fields.defects ?? []].flat().map((defect) => defectSchema.safeParse(defect).data);
  const patterns = reviewSpecSchema.shape.scope.safeParse(fields.scope).data ?? [];
  const folder = reviewSpecSchema.shape.fixture.safeParse(fields.fixture).data;
  problems.push(...duplicateIds(document, defects));
  const hidden = reviewSpecSchema.shape.hidden.safeParse(fields.hidden).data ?? [];
  const whole = folder === undefined ? undefined : await loadFixture(document, folder, exclude, problems);
  const fixture = whole && withoutHidden(whole, hidden, document, problems);
  if (spec) problems.push(...oversizedSample(document, spec));
  const scope = fixture ? resolveSnapshotScope(fixture, patterns) : [];
  if (fixture) {
    if (scope.length === 0) problems.push(document.problem(["scope"], emptyScopeMessage(fixture)));
    problems.push(...checkDefects(document, defects, fixture, scope));
  }
  if (!spec || !fixture || problems.length > 0) {
    throw new InputError(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  }
  const warnings = [
    ...unmatchedPatterns(document, patterns, fixture),
    ...weakKeywords(document, spec),
    ...straySites(document, spec, scope),
  ];
  return { spec, fixture, scope, key: buildKey(spec), prompt: reviewPrompt(spec), warnings };
}

async function loadFixture(
  document: Document,
  folder: string,
  exclude: string[],
  problems: Problem[],
): Promise<Snapshot | undefined> {
  try {
    return await readFixture(resolve(dirname(document.path), folder), [...exclude, document.path]);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(document.problem(["fixture"], error.message));
    return undefined;
  }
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

function unmatchedPatterns(document: Document, patterns: string[], fixture: Snapshot): Problem[] {
  const paths = textPaths(fixture);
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

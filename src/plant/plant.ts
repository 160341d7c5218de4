import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { MAX_DOCUMENT_BYTES, shownPath } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { counted } from "../input/words.ts";
import { loadParser } from "../language/syntax.ts";
import { seededRandom, seedOf } from "../stats/random.ts";
import { replaceFile } from "../store/file.ts";
import { openChecker } from "../task/checker.ts";
import { editorSchema } from "../task/editor-schema.ts";
import { readFixture } from "../task/fixture.ts";
import { type Choice, choose, MAX_MISSES, type Step } from "./choose.ts";
import { type Draw, startDraw } from "./draw.ts";
import type { PlantResult } from "./result.ts";
import { defectsOf, specText } from "./spec-text.ts";
import { proveSuite, type Suite } from "./suite.ts";
import { survey } from "./survey.ts";

export interface Planting {
  repo: string;
  out: string;
  count: number;
  seed: number;
  scope: string[];
  suite?: Suite;
  force?: boolean;
  signal?: AbortSignal;
  onStart?: (sources: number) => void;
  onStep?: (step: Step) => void;
}

/** Turns a repository into `out/task.yaml`, which is written last. Only its schema is written beside it. */
export async function plant(options: Planting): Promise<PlantResult> {
  const { count, seed, suite } = options;
  const [repo, out] = [resolve(options.repo), resolve(options.out)];
  const task = join(out, "task.yaml");
  checkTarget(task, options.force);
  const fixture = await readFixture(repo, [task]);
  const { sources, scope, hidden, hasTests } = survey(fixture, options.scope, suite !== undefined);
  options.onStart?.(sources.length);
  const draw = startDraw(fixture, sources, await loadParser(), seededRandom(seedOf("plant", seed)));
  const choice = await chooseWith(draw, fixture.root, options);
  const defects = defectsOf(choice.mutants);
  const warnings = draw.unparsed.length > 0 ? [unparsed(draw.unparsed)] : [];
  if (defects.length < count) {
    const cause = shortfall(choice, sources.length, suite !== undefined);
    if (defects.length === 0) throw new InputError([`nothing was planted: ${cause}`, ...warnings].join("\n"));
    warnings.push(`only ${defects.length} of ${counted(count, "defect")} could be planted: ${cause}`);
  }
  if (suite && !hasTests) warnings.push('no test file was recognised, so the agent sees them. List them in "hidden".');

  const id = `${
    basename(repo)
      .replace(/[^\p{L}\p{N}_]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 50) || "repo"
  }-${seed}`;
  const path = relative(out, repo).split(sep).join("/") || ".";
  const check = suite && { check: suite.command, checkTimeout: suite.timeoutSeconds };
  const text = specText({ id, fixture: path, scope, hidden, ...check }, defects, seed);
  if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES) {
    throw new InputError("the task would be past the limit of 1 MB. Narrow --scope, or lower --count.");
  }
  checkTarget(task, options.force);
  mkdirSync(out, { recursive: true });
  const schema = editorSchema("task");
  replaceFile(join(out, schema.name), schema.text);
  replaceFile(task, text);
  const tests = suite ? choice.outcomes : null;
  return { task, id, seed, asked: count, sources: sources.length, defects, tests, warnings };
}

async function chooseWith(draw: Draw, root: string, options: Planting): Promise<Choice> {
  const { suite, signal } = options;
  if (!suite) return choose(draw, options);
  const checker = openChecker({ root, ...suite });
  try {
    return await choose(draw, { ...options, attempt: await proveSuite(checker, suite, signal) });
  } finally {
    await checker.close();
  }
}

/** Comes first as well as last, so that no test run is spent on a task that cannot be saved. */
function checkTarget(task: string, force = false): void {
  const refuse = (path: string, message: string): never => {
    throw new InputError({ file: shownPath(path), message });
  };
  if (existsSync(task) && !force) refuse(task, "already exists. Give another --out, or --force to replace it.");
  let folder = dirname(task);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) refuse(folder, "is a file. Give --out a folder.");
  accessSync(folder, constants.W_OK);
}

function shortfall({ outcomes, gaveUp }: Choice, sources: number, tested: boolean): string {
  const tried = Object.values(outcomes).reduce((sum, n) => sum + n);
  const remedy = "Check that --test runs the source and not a built or installed copy";
  if (gaveUp)
    return `the tests caught none of ${MAX_MISSES} mutations in a row. ${remedy}, or narrow --scope to what it covers.`;
  const cause = `too few sites in ${counted(sources, "source file")}`;
  if (tested && tried > outcomes.caught) {
    return `${cause}, and the tests caught ${outcomes.caught} of ${counted(tried, "mutation")}. ${remedy}, or widen --scope.`;
  }
  return `${cause}. Widen --scope, or choose a larger repository.`;
}

function unparsed(paths: string[]): string {
  const shown = `${paths.slice(0, 3).join(", ")}${paths.length > 3 ? ", …" : ""}`;
  return `${counted(paths.length, "file")} did not parse and got no defect: ${shown}`;
}

import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { MAX_DOCUMENT_BYTES, shownPath } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { counted } from "../input/words.ts";
import { loadParser } from "../language/syntax.ts";
import { deriveSeed, seededRandom } from "../stats/random.ts";
import { replaceFile } from "../store/file.ts";
import { openChecker } from "../task/checker.ts";
import { editorSchema } from "../task/editor-schema.ts";
import { readFixture } from "../task/fixture.ts";
import { type ChosenMutants, chooseMutants, MAX_MISSES, type Step } from "./choose.ts";
import { classifyFiles } from "./classify.ts";
import { type Draw, startDraw } from "./draw.ts";
import type { PlantResult } from "./result.ts";
import { sampleSites } from "./site-sample.ts";
import { formatSpec, toDefects } from "./spec-text.ts";
import { proveSuite, type Suite } from "./suite.ts";

export interface PlantRequest {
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

/** Turns a repository into `out/task.yaml`, with its JSON Schema beside it. Nothing is written until the end. */
export async function plant(options: PlantRequest): Promise<PlantResult> {
  const { count, seed, suite } = options;
  const [repo, out] = [resolve(options.repo), resolve(options.out)];
  const task = join(out, "task.yaml");
  checkWritable(task, options.force);
  const fixture = await readFixture(repo, [task]);
  const { sources, scope, hidden, hasTests } = classifyFiles(fixture, options.scope, suite !== undefined);
  options.onStart?.(sources.length);
  const parse = await loadParser();
  const draw = startDraw(fixture, sources, parse, seededRandom(deriveSeed("plant", seed)));
  const choice = await chooseWithTests(draw, fixture.root, options);
  const defects = toDefects(choice.mutants);
  const warnings = draw.unparsed.length > 0 ? [describeUnparsed(draw.unparsed)] : [];
  if (defects.length < count) {
    const cause = explainShortfall(choice, sources.length, suite !== undefined);
    if (defects.length === 0) throw new InputError([`nothing was planted: ${cause}`, ...warnings].join("\n"));
    warnings.push(`only ${defects.length} of ${counted(count, "defect")} could be planted: ${cause}`);
  }
  if (suite && !hasTests) warnings.push('no test file was recognised, so the agent sees them. List them in "hidden".');

  const siteDraw = startDraw(fixture, sources, parse, seededRandom(deriveSeed("sites", seed)));
  const sites = await sampleSites(siteDraw, options.signal);
  const id = `${nameForId(repo)}-${seed}`;
  const path = relative(out, repo).split(sep).join("/") || ".";
  const check = suite && { check: suite.command, checkTimeout: suite.timeoutSeconds };
  const text = formatSpec({ id, fixture: path, scope, hidden, sites, ...check }, defects, seed);
  if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES) {
    throw new InputError("the task would be past the limit of 1 MB. Narrow --scope, or lower --count.");
  }
  checkWritable(task, options.force);
  mkdirSync(out, { recursive: true });
  const schema = editorSchema("task");
  replaceFile(join(out, schema.name), schema.text);
  replaceFile(task, text);
  const tests = suite ? choice.outcomes : null;
  return { task, id, seed, asked: count, sources: sources.length, defects, tests, warnings };
}

async function chooseWithTests(draw: Draw, root: string, options: PlantRequest): Promise<ChosenMutants> {
  const { suite, signal } = options;
  if (!suite) return chooseMutants(draw, options);
  const checker = openChecker({ root, ...suite });
  try {
    return await chooseMutants(draw, { ...options, runTests: await proveSuite(checker, suite, signal) });
  } finally {
    await checker.close();
  }
}

/** The repository's folder name, cut down to what an id may hold. */
function nameForId(repo: string): string {
  const name = basename(repo).replace(/[^\p{L}\p{N}_]+/gu, "-");
  return name.replace(/^-|-$/g, "").slice(0, 50) || "repo";
}

/** Called before the work as well as after it, so that no test run is spent on a task that cannot be saved. */
function checkWritable(task: string, force = false): void {
  const refuse = (path: string, message: string): never => {
    throw new InputError({ file: shownPath(path), message });
  };
  if (existsSync(task) && !force) refuse(task, "already exists. Give another --out, or --force to replace it.");
  let folder = dirname(task);
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) refuse(folder, "is a file. Give --out a folder.");
  accessSync(folder, constants.W_OK);
}

function explainShortfall({ outcomes, gaveUp }: ChosenMutants, sources: number, tested: boolean): string {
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

function describeUnparsed(paths: string[]): string {
  const shown = `${paths.slice(0, 3).join(", ")}${paths.length > 3 ? ", …" : ""}`;
  return `${counted(paths.length, "file")} did not parse and got no defect: ${shown}`;
}

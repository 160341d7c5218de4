import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { MAX_DOCUMENT_BYTES, shownPath } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { loadParser } from "../language/syntax.ts";
import type { Range } from "../seen/types.ts";
import { deriveSeed, seededRandom } from "../stats/random.ts";
import { replaceFile } from "../store/file.ts";
import { openChecker } from "../task/checker.ts";
import { editorSchema } from "../task/editor-schema.ts";
import { checkIncluded } from "../task/include.ts";
import { withoutInlineTests } from "../task/inline-tests.ts";
import type { Snapshot } from "../task/snapshot.ts";
import { type ChosenMutants, chooseMutants, type Step } from "./choose.ts";
import { classifyFiles } from "./classify.ts";
import { type Draw, type Mutant, startDraw } from "./draw.ts";
import { findGiveaways } from "./history/giveaways.ts";
import { type FixRequest, type FixStep, type PastBug, readNamedCommits, restoreBugs } from "./history/past-bugs.ts";
import { openRevision, type PullRequest, type Revision } from "./history/revision.ts";
import { openToday } from "./history/today.ts";
import type { PlantResult } from "./result.ts";
import { listWarnings } from "./shortfall.ts";
import { sampleSites } from "./site-sample.ts";
import { formatSpec, toDefects } from "./spec-text.ts";
import { type MutantOutcome, proveSuite, type Suite } from "./suite.ts";

export interface PlantRequest {
  repo: string;
  out: string;
  /** How many mutations. The default is 10, or none if past bugs are asked for. */
  count?: number;
  seed: number;
  scope: string[];
  include?: string[];
  ref?: string;
  pr?: string;
  fix?: string[];
  fixes?: number;
  suite?: Suite;
  force?: boolean;
  signal?: AbortSignal;
  onStart?: (sources: number) => void;
  /** Called with a sentence on each test run with nothing planted. */
  onProgress?: (text: string) => void;
  onFix?: (step: FixStep) => void;
  onStep?: (step: Step) => void;
}

export const DEFAULT_COUNT = 10;

/** How many defects of each sort a request asks for. */
export function countWanted(
  request: Pick<PlantRequest, "count" | "fix" | "fixes">,
): Record<"mutations" | "bugs", number> {
  const bugs = (request.fix?.length ?? 0) + (request.fixes ?? 0);
  return { mutations: request.count ?? (bugs > 0 ? 0 : DEFAULT_COUNT), bugs };
}

/** Turns a repository into `out/task.yaml`, with its JSON Schema beside it. Nothing is written until the end. */
export async function plant(options: PlantRequest): Promise<PlantResult> {
  const { seed, suite, signal } = options;
  const wanted = countWanted(options);
  if (wanted.mutations + wanted.bugs === 0)
    throw new InputError("--count 0 plants nothing. Give a whole number from 1 to 1000, or add --fixes.");
  const [repo, out] = [resolve(options.repo), resolve(options.out)];
  const task = join(out, "task.yaml");
  checkWritable(task, options.force);
  const revision = await openRevision(repo, options, [task]);
  const { tree, ref, pullRequest } = revision;
  checkIncluded(tree, options.include ?? []);
  const named = await readNamedCommits(repo, options.fix ?? []);
  // All tests go with a past bug. Later ones may cover it too, and a gap among them would point at its file.
  const hidesTests = suite !== undefined || wanted.bugs > 0;
  const shown = await withoutInlineTests(tree);
  const selection = classifyFiles(keepShownFiles(tree, shown), options.scope, hidesTests);
  const sources = selection.sources.filter(({ path }) => pullRequest?.added.has(path) ?? true);
  if (sources.length === 0)
    throw new InputError(
      `--pr ${options.pr} adds no line to a source file${options.scope.length > 0 ? " in --scope" : ""}. Tests, docs and settings do not count. Give another range.`,
    );
  options.onStart?.(sources.length);
  const parse = await loadParser();
  const drawFor = (purpose: string, taken?: Map<string, Range[]>): Draw =>
    startDraw(tree, sources, parse, seededRandom(deriveSeed(purpose, seed)), { only: pullRequest?.added, taken });

  const { past, choice, draw } = await withTests(revision, options, async (runTests) => {
    const today = openToday(shown, tree, selection.sources, parse);
    const request = { ...options, named, count: options.fixes ?? 0, runTests };
    const past = wanted.bugs > 0 ? await restoreBugs(today, revision, request) : undefined;
    const draw = keepToDiff(drawFor("plant", past && listTaken(past.bugs)), pullRequest);
    return { past, draw, choice: await chooseMutants(draw, { ...options, count: wanted.mutations, runTests }) };
  });
  const bugs = past?.bugs ?? [];
  const defects = toDefects([...bugs, ...choice.mutants], pullRequest?.base);
  const warnings = await listWarnings({
    repo,
    wanted: wanted.mutations,
    choice,
    past,
    sources: sources.length,
    unparsed: draw.unparsed,
    added: pullRequest && sources.flatMap(({ path }) => pullRequest.added.get(path) ?? []),
    isTested: suite !== undefined,
  });
  const hideInlineTests = shown.hash !== tree.hash;
  if (suite && !selection.hasTests && !hideInlineTests)
    warnings.push('no test file was recognised, so the agent sees them. List them in "hidden".');

  const fixes = bugs.map(({ commit }) => commit);
  const giveaways = fixes.length > 0 ? await findGiveaways(tree, fixes) : [];
  const id = [nameForId(repo), ...(pullRequest ? ["pr", ref?.slice(0, 7)] : past ? ["fixes"] : []), seed].join("-");
  const fields = {
    id,
    fixture: relative(out, repo).split(sep).join("/") || ".",
    include: options.include,
    ref,
    base: pullRequest?.base,
    // The message of a restored fix would name its bug.
    change: pullRequest?.describeWithout(fixes.map(({ message }) => message)),
    scope: pullRequest && options.scope.length === 0 ? [] : selection.scope,
    hidden: [...selection.hidden, ...giveaways],
    hideInlineTests,
    sites: await sampleSites(drawFor("sites"), signal),
    ...(suite && { check: suite.command, checkTimeout: suite.timeoutSeconds }),
  };
  writeTask(task, formatSpec(fields, defects, seed), options.force);
  return {
    task,
    id,
    seed,
    asked: wanted.mutations + (past?.result.asked ?? 0),
    ref: ref ?? null,
    base: pullRequest?.base ?? null,
    sources: sources.length,
    defects,
    tests: suite ? addOutcomes(choice.outcomes, past?.outcomes ?? []) : null,
    fixes: past?.result ?? null,
    warnings,
  };
}

/** The suite is proved only once there is a defect to try, so that a request that cannot be met fails quickly. */
async function withTests<T>(
  { tree, ref }: Revision,
  { suite, signal, onProgress }: PlantRequest,
  work: (runTests?: FixRequest["runTests"]) => Promise<T>,
): Promise<T> {
  if (!suite) return work();
  const checker = openChecker({ root: tree.root, ...suite, ...(ref && { tree }) });
  let proved: ReturnType<typeof proveSuite> | undefined;
  try {
    return await work(async (edit) => {
      proved ??= proveSuite(checker, suite, signal, onProgress);
      return (await proved)(edit);
    });
  } finally {
    await checker.close();
  }
}

/** Leaves out the files that hold only tests of another file. The rest keep their inline tests, which the check needs. */
function keepShownFiles(tree: Snapshot, shown: Snapshot): Snapshot {
  const paths = new Set(shown.files.map(({ path }) => path));
  return { ...tree, files: tree.files.filter(({ path }) => paths.has(path)) };
}

/** Passes over each mutant that only undoes a part of the pull request, since its diff would not show that. */
function keepToDiff(draw: Draw, pullRequest?: PullRequest): Draw {
  const next = (): Mutant | undefined => {
    const mutant = draw.next();
    return !mutant || !pullRequest || pullRequest.shows(mutant) ? mutant : next();
  };
  return { ...draw, next };
}

function listTaken(bugs: PastBug[]): Map<string, Range[]> {
  return new Map(bugs.map(({ file }) => [file, bugs.filter((bug) => bug.file === file).map(({ span }) => span)]));
}

function addOutcomes(counts: ChosenMutants["outcomes"], more: MutantOutcome[]): ChosenMutants["outcomes"] {
  return more.reduce((sum, outcome) => Object.assign(sum, { [outcome]: sum[outcome] + 1 }), { ...counts });
}

function writeTask(task: string, text: string, force?: boolean): void {
  if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES) {
    throw new InputError("the task would be past the limit of 1 MB. Narrow --scope, or lower --count.");
  }
  checkWritable(task, force);
  mkdirSync(dirname(task), { recursive: true });
  const schema = editorSchema("task");
  replaceFile(join(dirname(task), schema.name), schema.text);
  replaceFile(task, text);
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

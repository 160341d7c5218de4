import { createRequire } from "node:module";
import { join } from "node:path";
import type { Project } from "../../../project/project.ts";
import { isProjectFile, readStack, run } from "../attribution.ts";
import { frames } from "../frame.ts";
import { type Callable, field } from "../hook.ts";
import { loadTarget } from "../load.ts";
import { findEntryFile, findPackage, findSourceFile, loadAsMain, startsOnlyAsMain } from "./entry-files.ts";
import { callFactory, findExportedBuilders, isApplication, readSource } from "./exported.ts";
import { express } from "./express.ts";
import { fastify } from "./fastify.ts";
import type { Application, Framework } from "./framework.ts";
import { signInWithPassport } from "./sign-in.ts";
import { containStartUp, describeStrayError, runStartUp } from "./start-up.ts";

/** `id` names the step that gave the application, so it is the same in each run, and on the base. */
export type Found = { id: string; application: Application };

const FRAMEWORKS = [express, fastify];
const SCRIPT = /\.[cm]?[jt]sx?$/;
/** How long start-up may go on in the background, when there is an application already and when there is none. */
const ALLOW_MS = { some: 200, none: 2000 };

/** Why each step that failed did so. */
export const failures: string[] = [];
/** The applications that no step has given yet, each with the file that was loading when it was constructed. */
let waiting: { application: Application; path?: string; isBroken?: boolean }[] = [];

/** Gives the project's applications, likeliest first, and loads no more once one of them has loaded the target. */
export async function* discoverApplications(
  project: Project,
  file: string,
  isSignedIn: boolean,
): AsyncGenerator<Found> {
  containStartUp();
  if (isSignedIn) signInWithPassport();
  for (const framework of FRAMEWORKS) {
    framework.watch((application) => {
      waiting.push({ application, path: findLoadingFile() });
    }, isSignedIn);
  }
  const [stated, name] = project.app?.split(":") ?? [];
  const statedFile = stated && findSourceFile(stated);
  if (stated && !statedFile) failures.push(`${stated}, the app of overclaim.verify.yaml, does not exist`);
  const appFiles = project.appFiles.filter((each) => SCRIPT.test(each));
  const nearest = appFiles.toSorted((a, b) => Number(isInPackage(file, b)) - Number(isInPackage(file, a)));
  const files = statedFile ? [statedFile] : nearest.flatMap((each) => [findEntryFile(each) ?? each, each]);
  let [hasFailed, hasLoaded] = [false, false];
  // A router on its own lacks the middleware of the application that failed, which may be what makes it safe.
  const mayMount = () => hasLoaded || !(hasFailed || waiting.some(({ isBroken }) => isBroken));
  for (const each of new Set([...files, file])) {
    let count = 0;
    const failedBefore = failures.length;
    for await (const found of loadApplications(each, each === statedFile ? name : undefined, each === file, mayMount)) {
      count++;
      hasLoaded = true;
      yield found;
    }
    hasFailed ||= files.includes(each) && failures.length > failedBefore;
    if (count > 0 && frames.isLoaded) break;
  }
  if (mayMount()) yield* await runStep("routers", () => FRAMEWORKS.map((framework) => framework.mountRouters?.()));
}

async function* loadApplications(
  file: string,
  name: string | undefined,
  isTarget: boolean,
  mayMount: () => boolean,
): AsyncGenerator<Found> {
  const path = join(run.root, file);
  const wasLoaded = isTarget && frames.isLoaded && failures.length === 0;
  let exports: unknown;
  const loaded = await runStep(file, async () => {
    ({ exports } = await loadTarget(path));
    // The file that failed was another, which had loaded this one.
    for (const each of waiting) if (each.path === path) each.isBroken = false;
    const stated = name && findExport(exports, name.replace("()", ""));
    if (typeof stated === "function" && !isApplication(stated)) await callFactory(stated as Callable);
  });
  yield* loaded;
  if (loaded.length > 0) return;
  if (exports !== undefined && startsOnlyAsMain(file)) {
    const started = await runStep(`${file}:main`, () => loadAsMain(path));
    if (started.length > 0) return yield* started;
  }
  const { factories, plugins } = findExportedBuilders(exports);
  for (const [key, factory] of factories) yield* await runStep(`${file}:${key}()`, () => callFactory(factory));
  for (const [key, plugin] of wasLoaded || !mayMount() ? [] : plugins) {
    const framework = chooseFramework(file, plugin);
    yield* await runStep(`${file}:${key}`, () => framework.mountPlugin(createRequire(path)(framework.name), plugin));
  }
}

/** Gives the applications that have routes after the step. One whose step failed may lack its guards, so it is not used. */
async function runStep(id: string, step: () => unknown): Promise<Found[]> {
  const listUsable = () => waiting.filter(({ isBroken }) => !isBroken);
  const failure = await runStartUp(step, () => (listUsable().length > 0 ? ALLOW_MS.some : ALLOW_MS.none));
  const cause = failure ?? (listUsable().length === 0 ? describeStrayError() : undefined);
  if (cause !== undefined) failures.push(`${id} did not load: ${cause}`);
  if (failure !== undefined) for (const each of waiting) each.isBroken = true;
  const found: Found[] = [];
  for (const each of listUsable()) {
    const { application } = each;
    const unready = await runStartUp(application.start, () => 0);
    if (unready !== undefined) failures.push(`${id} did not start: ${unready}`);
    else if (application.listRoutes().length === 0) continue;
    waiting = waiting.filter((other) => other !== each);
    if (unready === undefined) found.push({ id: found.length === 0 ? id : `${id}#${found.length + 1}`, application });
  }
  return found;
}

function findLoadingFile(): string | undefined {
  const paths = readStack().map(({ path }) => path);
  const own = paths.slice(paths.findIndex(isProjectFile));
  const loader = own.findIndex((path) => path.startsWith("node:"));
  return (loader < 0 ? own : own.slice(0, loader)).findLast(isProjectFile);
}

function findExport(exports: unknown, name: string): unknown {
  return field(exports, name) ?? field(field(exports, "default"), name);
}

function isInPackage(file: string, appFile: string): boolean {
  return findPackage(file).folder === findPackage(appFile).folder;
}

/** Goes by the package's dependencies, and else by the words that the plugin uses. */
function chooseFramework(file: string, plugin: Callable): Framework {
  const dependencies = field(findPackage(file).manifest, "dependencies");
  const used = FRAMEWORKS.filter(({ name }) => field(dependencies, name));
  if (used.length === 1 && used[0]) return used[0];
  return /\bres\b/.test(readSource(plugin)) ? express : fastify;
}

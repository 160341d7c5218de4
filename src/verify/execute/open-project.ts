import { chmodSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { SandboxMode } from "../../sandbox/sandbox.ts";
import { findAppFiles } from "../project/app-files.ts";
import { readExampleEnv } from "../project/example-env.ts";
import { fillMissingVariables } from "../project/missing-env.ts";
import type { Project } from "../project/project.ts";
import { findDjango, usesFramework } from "../project/python.ts";
import type { Setup } from "../project/setup-file.ts";
import type { Tree } from "../project/tree.ts";
import type { Trace } from "../trace.ts";
import { preparePython } from "./prepare-python.ts";
import { type Job, PROBE_LIMITS, type RunOptions, runProbe } from "./run.ts";
import { openRuntime, type TracedTarget } from "./runtime.ts";
import { openStages, withStage } from "./stage.ts";

/** A tree that is ready for its projects to be opened. */
export interface ProjectOptions {
  root: string;
  tree: Tree;
  /** The real `.env` files of `root`, which are not in the tree. */
  realEnv: Tree;
  temporary: string;
  installed: string[];
  sandbox: SandboxMode;
  setup: Setup;
  signal?: AbortSignal;
  onNote(note: string): void;
}

export type RunInProject = (job: Job, target: TracedTarget, options: RunOptions) => Promise<Trace>;

/** Code that stops at the first variable that it lacks must be loaded again for each. */
const MAX_RELOADS = 12;

/** Prepares the targets of one language in the folder `home`. A string says why they cannot be run. */
export async function openProject(
  options: ProjectOptions,
  home: string,
  targets: [TracedTarget, ...TracedTarget[]],
): Promise<RunInProject | string> {
  const { root, tree, temporary, installed, setup, onNote } = options;
  const [first] = targets;
  const copy = { root, tree: tree.folder, installed };
  const runtime = await openRuntime(first.language, {
    ...copy,
    stripped: join(temporary, "stripped"),
    files: tree.files,
    home,
    targets,
  });
  if (typeof runtime === "string") return runtime;

  const placeholders: Project["env"] = {};
  const examples = new Map<string, Project["env"]>();
  const readEnv = ({ file }: TracedTarget): Project["env"] => {
    if (!examples.has(file)) examples.set(file, readExampleEnv(tree, options.realEnv, file));
    return { ...placeholders, ...examples.get(file), ...setup.env };
  };
  const isPython = first.language === "python";
  const found = isPython ? findDjango(tree, home, readEnv(first)) : undefined;
  const django = found && { ...found, keepsData: setup.setup !== undefined };
  const shared = { app: setup.app, appFiles: findAppFiles(tree.folder, tree.files), home, django };
  const needsPreparing = isPython && (django !== undefined || usesFramework(tree, home));
  const prepared = needsPreparing ? mkdtempSync(join(temporary, "prepared-")) : undefined;
  if (prepared) chmodSync(prepared, 0o755);
  const { tools, stripped } = runtime;
  const { diskBytes } = PROBE_LIMITS;
  const nextStage = await openStages({ ...copy, temporary, tools, stripped, prepared, diskBytes }, options.sandbox);

  /** Repeats `load` for as long as its error names a variable that has no value yet. */
  const loadWithPlaceholders = async <Result>(
    target: TracedTarget,
    load: (project: Project) => Promise<Result>,
    findError: (result: Result) => string | undefined,
  ): Promise<Result> => {
    for (let reloads = 0; ; reloads++) {
      const env = readEnv(target);
      const result = await load({ ...shared, env });
      const missing = fillMissingVariables(findError(result) ?? "", tree, env);
      if (Object.keys(missing).length === 0 || reloads === MAX_RELOADS) return result;
      Object.assign(placeholders, missing);
      for (const name of Object.keys(missing))
        onNote(`The project does not load without ${name}, so it got a placeholder.`);
    }
  };

  if (prepared) {
    const prepare = (project: Project) =>
      withStage(nextStage, (stage) =>
        preparePython({ runtime, project, folder: prepared }, targets, stage, options.signal),
      );
    const error = await loadWithPlaceholders(first, prepare, (result) => result);
    if (error) onNote(`The project did not load: ${error.replace(/\s+/g, " ").slice(0, 600)}`);
  }
  return async (job, target, runOptions) => {
    await runtime.prepareTarget?.(target);
    const run = (project: Project) =>
      withStage(nextStage, (stage) => runProbe(job, target, { runtime, project }, stage, runOptions));
    // A script could raise any error, and so choose the variables of other probes.
    return loadWithPlaceholders(target, run, (trace) => (job.form === "script" ? undefined : findLoadError(trace)));
  };
}

function findLoadError({ events, stderr, ending }: Trace): string | undefined {
  if (events.some(({ type }) => type === "response" || type === "route")) return undefined;
  const last = events.findLast(({ type }) => ["call", "return", "exception", "unresolved"].includes(type));
  if (last?.type === "unresolved") return last.reason;
  // Code that finds a variable missing often prints its name and exits.
  if (last === undefined) return ending.code ? stderr : undefined;
  if (last.type !== "exception" || last.inTarget) return undefined;
  return last.name === "SystemExit" ? `${last.message}\n${stderr}` : `${last.name}: ${last.message}`;
}

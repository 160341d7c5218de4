import { chmodSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { SandboxMode } from "../../sandbox/sandbox.ts";
import { findAppFiles } from "../project/app-files.ts";
import type { Project } from "../project/project.ts";
import { findDjango, usesFramework } from "../project/python.ts";
import type { Setup } from "../project/setup-file.ts";
import type { Tree } from "../project/tree.ts";
import { openVariableSource } from "../project/variable-source.ts";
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

  const variables = openVariableSource(options, setup.env);
  const isPython = first.language === "python";
  const found = isPython ? findDjango(tree, home, variables.read(first.file)) : undefined;
  const django = found && { ...found, keepsData: setup.setup !== undefined };
  const shared = { app: setup.app, appFiles: findAppFiles(tree.folder, tree.files), home, django };
  const needsPreparing = isPython && (django !== undefined || usesFramework(tree, home));
  const prepared = needsPreparing ? mkdtempSync(join(temporary, "prepared-")) : undefined;
  if (prepared) chmodSync(prepared, 0o755);
  const { tools, stripped } = runtime;
  const { diskBytes } = PROBE_LIMITS;
  const nextStage = await openStages({ ...copy, temporary, tools, stripped, prepared, diskBytes }, options.sandbox);

  if (prepared) {
    const prepare = (env: Project["env"]) =>
      withStage(nextStage, (stage) =>
        preparePython({ runtime, project: { ...shared, env }, folder: prepared }, targets, stage, options.signal),
      );
    const error = await variables.load(first.file, prepare, (result) => result);
    if (error) onNote(`The project did not load: ${error.replace(/\s+/g, " ").slice(0, 600)}`);
  }
  return async (job, target, runOptions) => {
    await runtime.prepareTarget?.(target);
    const run = (env: Project["env"]) =>
      withStage(nextStage, (stage) =>
        runProbe(job, target, { runtime, project: { ...shared, env } }, stage, runOptions),
      );
    // A script could raise any error, and so choose the variables of other probes.
    return variables.load(target.file, run, (trace) => (job.form === "script" ? undefined : findLoadError(trace)));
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

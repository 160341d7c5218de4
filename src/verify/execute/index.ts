import { realpathSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "../../sandbox/remove.ts";
import { backendFor, type SandboxMode } from "../../sandbox/sandbox.ts";
import { scratchFolder } from "../../sandbox/scratch.ts";
import { type Edit, findInstalledFolders } from "../../task/copy.ts";
import { isRealEnvFile } from "../project/env-files.ts";
import { findMigrationScript } from "../project/node/migrations.ts";
import { findPythonHome } from "../project/python.ts";
import type { Setup } from "../project/setup-file.ts";
import type { Trace } from "../trace.ts";
import { openProject, type ProjectOptions, type RunInProject } from "./open-project.ts";
import { type Job, type RunOptions, unstartedTrace } from "./run.ts";
import { runSetup } from "./run-setup.ts";
import type { TracedTarget } from "./runtime.ts";
import { stageTree } from "./staged-tree.ts";

export interface ExecutorOptions {
  root: string;
  /** The files of `root` that are part of the tree. Installed packages are found without being listed. */
  files: string[];
  edits: Edit[];
  sandbox: SandboxMode;
  /** The targets that will be run, so that they are prepared together. */
  targets?: TracedTarget[];
  /** What `overclaim.verify.yaml` says. */
  setup?: Setup;
  /** Called with what a user should know about how the project loaded. */
  onNote?(note: string): void;
}

export interface Executor {
  /** Runs may overlap. It rejects when `signal` aborts, and never for what the probe or the traced code does. */
  run(job: Job, target: TracedTarget, options?: RunOptions): Promise<Trace>;
  close(): Promise<void>;
}

/** Runs probes against one tree, which is prepared at the first run. `root` is never written. */
export function openExecutor(options: ExecutorOptions): Executor {
  const { edits, sandbox, targets = [], setup = {}, onNote = () => {} } = options;
  const root = realpathSync(options.root);
  const temporary = scratchFolder();
  const files = [...new Set([...options.files, ...edits.map(({ path }) => path)])];
  const installed = findInstalledFolders(root, files);
  const projects = new Map<string, Promise<RunInProject | string>>();
  // A string says why nothing can be run.
  let staged: Promise<ProjectOptions | string> | undefined;

  const stage = async (signal?: AbortSignal): Promise<ProjectOptions | string> => {
    const tree = stageTree({ root, files: options.files, edits, installed }, join(temporary, "tree"));
    const realEnv = { folder: root, files: files.filter(isRealEnvFile) };
    const ready = { root, tree, realEnv, temporary, installed, sandbox, setup, signal, onNote };
    if (!setup.setup?.length) return setup.setup ? ready : migrate(ready);
    const python = targets.find(({ language }) => language === "python");
    const result = await runSetup(
      ready,
      python ? findPythonHome(tree, python.file) : ".",
      edits.map(({ path }) => path),
    );
    if (typeof result !== "string") return { ...ready, tree: result };
    onNote(result);
    return result;
  };
  // Unlike a stated setup, this is a guess, so it runs only in a sandbox, and probes still run if it fails.
  const migrate = async (ready: ProjectOptions): Promise<ProjectOptions> => {
    const script = targets.some(({ language }) => language === "javascript") && findMigrationScript(ready.tree);
    if (!script || !backendFor(sandbox)) return ready;
    const changed = edits.map(({ path }) => path);
    const result = await runSetup({ ...ready, setup: { ...setup, setup: [script] } }, ".", changed);
    if (typeof result !== "string") return { ...ready, tree: result };
    onNote(`The migration script of package.json was tried as a setup command. ${result}`);
    return ready;
  };
  const openProjectFor = (ready: ProjectOptions, target: TracedTarget): Promise<RunInProject | string> => {
    const findHome = ({ language, file }: TracedTarget) =>
      language === "python" ? findPythonHome(ready.tree, file) : ".";
    const home = findHome(target);
    const key = `${target.language} ${home}`;
    const isNeighbour = (other: TracedTarget) =>
      other !== target && other.language === target.language && findHome(other) === home;
    const project = projects.get(key) ?? openProject(ready, home, [target, ...targets.filter(isNeighbour)]);
    projects.set(key, project);
    return project;
  };
  return {
    async close() {
      await Promise.allSettled([staged]);
      await Promise.allSettled(projects.values());
      await removeTree(temporary);
    },
    async run(job, target, runOptions = {}) {
      runOptions.signal?.throwIfAborted();
      staged ??= stage(runOptions.signal);
      const ready = await staged;
      const run = typeof ready === "string" ? ready : await openProjectFor(ready, target);
      return typeof run === "string" ? unstartedTrace(target, run) : run(job, target, runOptions);
    },
  };
}

import { realpathSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "../../sandbox/remove.ts";
import { backendFor, type SandboxMode } from "../../sandbox/sandbox.ts";
import { scratchFolder } from "../../sandbox/scratch.ts";
import { applyEdit, copyListed, type Edit, findInstalledFolders } from "../../task/copy.ts";
import { findAppFiles } from "../project/app-files.ts";
import type { Project } from "../project/project.ts";
import type { TargetLanguage } from "../target.ts";
import type { Trace } from "../trace.ts";
import { type Job, PROBE_LIMITS, type RunOptions, runProbe, unstartedTrace } from "./run.ts";
import { openRuntime, type Runtime, type TracedTarget } from "./runtime.ts";
import { type RunFolders, sandboxedStages, unsandboxedStages } from "./stage.ts";

export interface ExecutorOptions {
  root: string;
  /** The files of `root` that are part of the tree. Installed packages are found without being listed. */
  files: string[];
  edits: Edit[];
  sandbox: SandboxMode;
  /** The targets that will be run, so that they are prepared together. */
  targets?: TracedTarget[];
}

export interface Executor {
  /** Runs may overlap. It rejects when `signal` aborts, and never for what the probe or the traced code does. */
  run(job: Job, target: TracedTarget, options?: RunOptions): Promise<Trace>;
  close(): Promise<void>;
}

/** A string says why the language cannot be run. */
type PreparedLanguage = { runtime: Runtime; project: Project; nextStage(): Promise<RunFolders> } | string;

/** Runs probes against one tree, which is prepared at the first run. `root` is never written. */
export function openExecutor(options: ExecutorOptions): Executor {
  const root = realpathSync(options.root);
  const temporary = scratchFolder();
  const tree = join(temporary, "tree");
  const files = [...new Set([...options.files, ...options.edits.map(({ path }) => path)])];
  const installed = findInstalledFolders(root, files);
  const languages = new Map<TargetLanguage, Promise<PreparedLanguage>>();
  let copied: Promise<void> | undefined;

  const copy = async (): Promise<void> => {
    copyListed(root, options.files, tree, installed);
    for (const edit of options.edits) applyEdit(tree, edit);
  };
  const prepare = async (first: TracedTarget): Promise<PreparedLanguage> => {
    copied ??= copy();
    await copied;
    const removed = new Set(options.edits.filter(({ content }) => content === null).map(({ path }) => path));
    const runtime = await openRuntime(first.language, {
      root,
      tree,
      stripped: join(temporary, "stripped"),
      files: files.filter((file) => !removed.has(file)),
      targets: options.targets ?? [first],
    });
    if (typeof runtime === "string") return runtime;
    const { tools, stripped } = runtime;
    const setting = { root, tree, temporary, installed, tools, stripped, diskBytes: PROBE_LIMITS.diskBytes };
    const backend = backendFor(options.sandbox);
    const project = { env: {}, appFiles: findAppFiles(tree, files) };
    return {
      runtime,
      project,
      nextStage: backend ? await sandboxedStages(setting, backend) : unsandboxedStages(setting),
    };
  };
  return {
    async close() {
      await Promise.allSettled(languages.values());
      await removeTree(temporary);
    },
    async run(job, target, runOptions = {}) {
      runOptions.signal?.throwIfAborted();
      if (!languages.has(target.language)) languages.set(target.language, prepare(target));
      const ready = (await languages.get(target.language)) ?? "";
      if (typeof ready === "string") return unstartedTrace(target, ready);
      await ready.runtime.prepareTarget?.(target);
      const stage = await ready.nextStage();
      try {
        return await runProbe(job, target, ready, stage, runOptions);
      } finally {
        await stage.close();
      }
    },
  };
}

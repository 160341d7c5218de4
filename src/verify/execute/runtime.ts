import { execFile } from "node:child_process";
import { delimiter, dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import type { RuntimeName } from "../../language/definition.ts";
import { findPython } from "../../sandbox/python.ts";
import { isWithin } from "../../sandbox/sandbox.ts";
import type { Target } from "../target.ts";
import { NODE_FLAGS, NODE_RESERVED_BYTES } from "../tracers/node/flags.ts";
import { prepareNode } from "../tracers/node/prepare.ts";
import type { RunFolders } from "./stage.ts";

/** What the tracer needs to know of a target. */
export type TracedTarget = Pick<Target, "file" | "name" | "lines" | "language">;

/** A language's interpreter and tracer, made ready once. */
export interface Runtime {
  /** The paths of the interpreter, which a probe must be able to read. */
  tools: string[];
  /** The folder of files that were rewritten for the tracer, such as TypeScript with its types stripped. */
  stripped?: string;
  /** Memory that the interpreter reserves for itself, which is added to a probe's limit. */
  reservedBytes: number;
  /** Prepares a target that was not among `RuntimeOptions.targets`. */
  prepareTarget?(target: TracedTarget): Promise<void>;
  launch(stage: RunFolders): { command: string[]; env: Record<string, string> };
}

export interface RuntimeOptions {
  /** The user's folder, and the copy of it that probes run on. */
  root: string;
  tree: string;
  /** Where the runtime may write rewritten files. */
  stripped: string;
  /** The folders of installed packages in `root`. */
  installed: string[];
  /** The folder of the targets' sub-project, from `root`. */
  home: string;
  /** The files of `tree`. */
  files: string[];
  /** The targets that will be run, in any language. */
  targets: TracedTarget[];
}

const RUNTIMES: Record<RuntimeName, (options: RuntimeOptions) => Promise<Runtime | string>> = {
  python: pythonRuntime,
  javascript: nodeRuntime,
};

export const NODE_TOOLS = [process.execPath, join(dirname(process.execPath), "../lib")];
export const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/** Prepares the runtime that a language names, or says why it is not available. */
export function openRuntime(name: RuntimeName, options: RuntimeOptions): Promise<Runtime | string> {
  return RUNTIMES[name]({ ...options, targets: options.targets.filter(({ language }) => language === name) });
}

async function pythonRuntime({ root, home, installed }: RuntimeOptions): Promise<Runtime | string> {
  const nearestFirst = installed
    .filter((folder) => isWithin(join(root, home), dirname(folder)))
    .sort((a, b) => dirname(b).length - dirname(a).length);
  const python = await findPython(root, nearestFirst);
  if (typeof python === "string") return python;
  const isInstalled = (path: string): boolean => python.folders.some((folder) => isWithin(path, folder));
  const sources = python.sources.filter((path) => isWithin(path, root) || isInstalled(path));
  return {
    tools: python.folders,
    reservedBytes: 0,
    launch({ workspace, packageFolder: own }) {
      const moved = sources.map((path) => (isInstalled(path) ? path : join(workspace, relative(root, path))));
      const env = {
        PATH: [dirname(python.executable), ...SYSTEM_PATH].join(delimiter),
        ...(moved.length > 0 && { PYTHONPATH: moved.join(delimiter) }),
        PYTHONHASHSEED: "0",
        PYTHONUTF8: "1",
        // These libraries start a thread for each core, which on a large machine exceeds the process limit.
        OMP_NUM_THREADS: "1",
        OPENBLAS_NUM_THREADS: "1",
      };
      return { command: [python.executable, "-B", join(own, "dist/verify/tracers/python/main.py")], env };
    },
  };
}

async function nodeRuntime({ root, tree, stripped, files, targets }: RuntimeOptions): Promise<Runtime> {
  const prepare = async (some: string[], named: TracedTarget[]): Promise<void> => {
    await prepareNode(tree, some, named, stripped, root);
    // Under root, probes run as another user, who must be able to read these files whatever root's umask is.
    if (process.getuid?.() === 0) await promisify(execFile)("chmod", ["-R", "a+rX", stripped]);
  };
  const keyOf = ({ file, name, lines }: TracedTarget): string => JSON.stringify([file, name, lines]);
  const admitted = new Map(targets.map((target) => [keyOf(target), Promise.resolve()]));
  await prepare(files, targets);
  return {
    tools: NODE_TOOLS,
    stripped,
    reservedBytes: NODE_RESERVED_BYTES,
    async prepareTarget(target) {
      if (!admitted.has(keyOf(target))) admitted.set(keyOf(target), prepare([], [target]));
      await admitted.get(keyOf(target));
    },
    launch: ({ packageFolder: own }) => ({
      command: [process.execPath, ...NODE_FLAGS, join(own, "dist/verify/tracers/node/main.js")],
      env: { PATH: [dirname(process.execPath), ...SYSTEM_PATH].join(delimiter) },
    }),
  };
}

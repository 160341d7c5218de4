import { execFile } from "node:child_process";
import { delimiter, dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { findPython } from "../../sandbox/python.ts";
import { isWithin } from "../../sandbox/sandbox.ts";
import { NODE_FLAGS } from "../tracers/node/flags.ts";
import { prepareNode } from "../tracers/node/prepare.ts";
import type { Target } from "../types.ts";
import type { Stage } from "./stage.ts";

export type Traced = Pick<Target, "file" | "name" | "lines" | "language">;

/** A language's interpreter and tracer, made ready once. */
export interface Runtime {
  tools: string[];
  stripped?: string;
  /** Readies a target that was not named at the start. */
  admit?(target: Traced): Promise<void>;
  launch(stage: Stage): { command: string[]; env: Record<string, string> };
}

const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin"];

/** A string says why there is none. */
export async function pythonRuntime(root: string): Promise<Runtime | string> {
  const python = await findPython(root);
  if (typeof python === "string") return python;
  const isInstalled = (path: string): boolean => python.folders.some((folder) => isWithin(path, folder));
  const sources = python.sources.filter((path) => isWithin(path, root) || isInstalled(path));
  return {
    tools: python.folders,
    launch({ workspace, own }) {
      const moved = sources.map((path) => (isInstalled(path) ? path : join(workspace, relative(root, path))));
      const env = {
        PATH: [dirname(python.executable), ...SYSTEM_PATH].join(delimiter),
        ...(moved.length > 0 && { PYTHONPATH: moved.join(delimiter) }),
        PYTHONHASHSEED: "0",
        PYTHONUTF8: "1",
        // These libraries start a thread for each core, which on a large machine is past the limit.
        OMP_NUM_THREADS: "1",
        OPENBLAS_NUM_THREADS: "1",
      };
      return { command: [python.executable, "-B", join(own, "dist/verify/tracers/python/main.py")], env };
    },
  };
}

export async function nodeRuntime(
  tree: string,
  stripped: string,
  files: string[],
  targets: Traced[],
): Promise<Runtime> {
  const prepare = async (some: string[], named: Traced[]): Promise<void> => {
    await prepareNode(tree, some, named, stripped);
    // Root's runs are another user's, whatever its umask is.
    if (process.getuid?.() === 0) await promisify(execFile)("chmod", ["-R", "a+rX", stripped]);
  };
  const keyOf = ({ file, name, lines }: Traced): string => JSON.stringify([file, name, lines]);
  const admitted = new Map(targets.map((target) => [keyOf(target), Promise.resolve()]));
  await prepare(files, targets);
  return {
    tools: [process.execPath, join(dirname(process.execPath), "../lib")],
    stripped,
    async admit(target) {
      if (!admitted.has(keyOf(target))) admitted.set(keyOf(target), prepare([], [target]));
      await admitted.get(keyOf(target));
    },
    launch: ({ own }) => ({
      command: [process.execPath, ...NODE_FLAGS, join(own, "dist/verify/tracers/node/main.js")],
      env: { PATH: [dirname(process.execPath), ...SYSTEM_PATH].join(delimiter) },
    }),
  };
}

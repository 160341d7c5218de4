import { cpSync, existsSync, mkdirSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { clearedEnvironment } from "../sandbox/environment.ts";
import { isWithin } from "../sandbox/paths.ts";
import { removeTree } from "../sandbox/remove.ts";
import { backendFor, type SandboxMode } from "../sandbox/sandbox.ts";
import { scratchFolder } from "../sandbox/scratch.ts";
import { type CheckFolders, findCheckTools, trustedCheckPolicy } from "./check-policy.ts";
import { applyEdit, copyListed, copyTree, type Edit, findInstalledFolders, writeSnapshot } from "./copy.ts";
import { type CheckLaunch, type CheckOutcome, runCheck, runIsolatedCheck, runLimitedCheck } from "./run-check.ts";
import type { Snapshot } from "./snapshot.ts";

const MAX_OUTPUT_BYTES = 64 * 1024;
const TYPESCRIPT = pathToFileURL(join(import.meta.dirname, "../input/typescript/register.js")).href;

/** Runs a repository's own command on changed copies of it. The repository is never written. */
export interface Checker {
  /** Each run has a fresh copy, so runs may overlap. */
  run(edits: Edit[], limits: { timeoutSeconds: number; signal?: AbortSignal; command?: string }): Promise<CheckResult>;
  close(): Promise<void>;
}

export interface CheckerOptions {
  root: string;
  command: string;
  sandbox: SandboxMode;
  /** Copy only these files of `root`. Installed packages are found without being listed. */
  files?: string[];
  /** Run on these files in place of `root`'s. Installed packages still come from `root`. */
  tree?: Snapshot;
  /** For code that is not the user's: bound its processes, memory and disk, and hide the user's files from it. */
  limits?: boolean;
}

export interface CheckResult extends CheckOutcome {
  /** The end of stdout and stderr together. */
  output: string;
  seconds: number;
}

export function openChecker(options: CheckerOptions): Checker {
  const root = realpathSync(options.root);
  const temporary = scratchFolder();
  let prepared: Promise<Map<string, string>> | undefined;
  let tools: Promise<string[]> | undefined;
  let runs = 0;
  const backend = backendFor(options.sandbox);

  const check = async (launch: CheckLaunch, folders: CheckFolders, home: string): Promise<CheckOutcome> => {
    if (!backend) {
      for (const [path, source] of folders.installed) symlinkSync(source, join(folders.copy, relative(root, path)));
      return options.limits ? runLimitedCheck(launch) : runCheck(launch);
    }
    if (options.limits) {
      tools ??= findCheckTools(root);
      return runIsolatedCheck(launch, backend, folders, await tools);
    }
    const wrapper = backend.wrap(trustedCheckPolicy(folders, home));
    return runCheck({ ...launch, wrapper, env: { ...launch.env, TMPDIR: "/tmp" } });
  };
  return {
    close: () => removeTree(temporary),
    async run(edits, { timeoutSeconds, signal, command = options.command }) {
      prepared ??= makeBaseCopy(root, temporary, options);
      const installed = await prepared;
      const dir = join(temporary, String(++runs));
      const [copy, home] = [join(dir, "repo"), join(dir, "home")];
      try {
        mkdirSync(home, { recursive: true });
        await copyTree(join(temporary, "base"), copy);
        for (const edit of edits) applyEdit(copy, edit);
        let output = Buffer.alloc(0);
        const keep = (chunk: Buffer): void => {
          output = Buffer.concat([output, chunk]).subarray(-MAX_OUTPUT_BYTES);
        };
        const launch = {
          command: ["/bin/sh", "-c", command],
          cwd: copy,
          env: { ...clearedEnvironment(home), TMPDIR: home, OVERCLAIM_TYPESCRIPT: TYPESCRIPT },
          timeoutSeconds,
          signal,
          onStdout: keep,
          onStderr: keep,
        };
        const started = performance.now();
        const outcome = await check(launch, { root, copy, installed }, home);
        signal?.throwIfAborted();
        return { ...outcome, output: output.toString(), seconds: (performance.now() - started) / 1000 };
      } finally {
        await removeTree(dir);
      }
    },
  };
}

/**
 * Copies the repository once, except folders too large to copy for every run.
 * Returns where to take each of those from.
 */
async function makeBaseCopy(
  root: string,
  temporary: string,
  { files, tree }: CheckerOptions,
): Promise<Map<string, string>> {
  const installed = new Map<string, string>();
  const filter = (path: string): boolean => {
    const name = basename(path);
    if (path !== root && (name === ".git" || name === "node_modules" || existsSync(join(path, "pyvenv.cfg")))) {
      if (existsSync(path)) installed.set(path, realpathSync(path));
      return false;
    }
    const stats = statSync(path, { throwIfNoEntry: false });
    return name !== "__pycache__" && !isWithin(path, temporary) && (!stats || stats.isFile() || stats.isDirectory());
  };
  const listed = tree?.files.map(({ path }) => path) ?? files;
  if (listed) {
    for (const path of findInstalledFolders(root, listed)) installed.set(path, realpathSync(path));
    if (tree)
      writeSnapshot(
        tree,
        join(temporary, "base"),
        [...installed.keys()].map((path) => relative(root, path)),
      );
    else copyListed(root, listed, join(temporary, "base"), [...installed.keys()]);
  } else
    cpSync(root, join(temporary, "base"), {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      filter,
    });
  for (const [index, [path, source]] of [...installed].entries()) {
    if (basename(path) !== "node_modules") continue;
    // Test runners keep caches there, so it must be writable.
    const copy = join(temporary, `packages-${index}`, "node_modules");
    mkdirSync(dirname(copy));
    await copyTree(source, copy);
    installed.set(path, copy);
  }
  return installed;
}

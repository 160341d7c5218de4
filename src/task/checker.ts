import { existsSync, mkdirSync, realpathSync, symlinkSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import fastGlob from "fast-glob";
import { clearedEnvironment } from "../sandbox/environment.ts";
import { removeTree } from "../sandbox/remove.ts";
import { backendFor, type SandboxMode } from "../sandbox/sandbox.ts";
import { scratchFolder } from "../sandbox/scratch.ts";
import { type BaseFiles, makeBaseCopy } from "./base-copy.ts";
import { type BuildCache, listBuildFolders, restoreBuild, saveBuild } from "./build-cache.ts";
import { type CheckFolders, findCheckTools, trustedCheckPolicy } from "./check-policy.ts";
import { applyEdit, copyTree, type Edit } from "./copy.ts";
import { type CheckLaunch, type CheckOutcome, runCheck, runIsolatedCheck, runLimitedCheck } from "./run-check.ts";
import { prepareToolchains } from "./toolchains.ts";

const MAX_OUTPUT_BYTES = 64 * 1024;
/** The coarsest step in which a file system records times. */
const FILE_TIME_STEP_MS = 2000;
const TYPESCRIPT = pathToFileURL(join(import.meta.dirname, "../input/typescript/register.js")).href;

/** Runs a repository's own command on changed copies of it. The repository is never written. */
export interface Checker {
  /** Each run has a fresh copy, so runs may overlap. The first that passes with no edits fills the build cache. */
  run(edits: Edit[], limits: RunLimits): Promise<CheckResult>;
  close(): Promise<void>;
}

interface RunLimits {
  timeoutSeconds: number;
  signal?: AbortSignal;
  command?: string;
}

export interface CheckerOptions extends BaseFiles {
  root: string;
  command: string;
  sandbox: SandboxMode;
  /** For code that is not the user's: bound its processes, memory and disk, and hide the user's files and caches from it. */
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
  const [base, shared] = [join(temporary, "base"), join(temporary, "shared")];
  const backend = backendFor(options.sandbox);
  const mountsCopy = backend !== undefined && (options.limits || !backend.cannotMount);
  let prepared: ReturnType<typeof prepare> | undefined;
  let tools: Promise<string[]> | undefined;
  let cache: BuildCache | undefined;
  let hasSaved = false;
  let editTime = 0;
  let lastTurn: Promise<unknown> = Promise.resolve();
  const busy = new Set<string>();

  const prepare = async () => {
    const installed = await makeBaseCopy(root, temporary, options);
    if (options.limits) return { installed, buildFolders: [], env: () => ({}), reads: [] };
    mkdirSync(shared);
    const found = await fastGlob("**", {
      cwd: base,
      followSymbolicLinks: false,
      onlyFiles: false,
      suppressErrors: true,
    });
    const paths = found.sort().sort((a, b) => a.split("/").length - b.split("/").length);
    return { installed, buildFolders: listBuildFolders(paths), ...prepareToolchains({ base, paths, shared }) };
  };
  const check = async (
    launch: CheckLaunch,
    folders: CheckFolders,
    home: string,
    reads: string[],
  ): Promise<CheckOutcome> => {
    if (!mountsCopy)
      for (const [path, source] of folders.installed) symlinkSync(source, join(folders.copy, relative(root, path)));
    if (!backend) return options.limits ? runLimitedCheck(launch) : runCheck(launch);
    if (options.limits) {
      tools ??= findCheckTools(root);
      return runIsolatedCheck(launch, backend, folders, await tools);
    }
    const wrapper = backend.wrap(trustedCheckPolicy(folders, { reads, writes: [home, shared] }));
    return runCheck({ ...launch, wrapper, env: { ...launch.env, TMPDIR: "/tmp" } });
  };
  const runInCopy = async (
    edits: Edit[],
    { timeoutSeconds, signal, command = options.command }: RunLimits,
    build: BuildCache | undefined,
    onPass?: (copy: string) => void,
  ): Promise<CheckResult> => {
    prepared ??= prepare();
    const { installed, env, reads } = await prepared;
    signal?.throwIfAborted();
    // Folders are used again, because with no sandbox Go's cache goes by the copy's path.
    let slot = 1;
    while (busy.has(join(temporary, String(slot)))) slot++;
    const dir = join(temporary, String(slot));
    const [copy, home] = [join(dir, "repo"), join(dir, "home")];
    busy.add(dir);
    try {
      mkdirSync(home, { recursive: true });
      await copyTree(base, copy);
      if (build) await restoreBuild(build, copy, edits);
      // Cargo and Maven rebuild a file only if it is newer than its output. Go and Gradle tell versions apart by time.
      editTime = Math.max(Date.now(), editTime + 1, build ? build.savedAt + FILE_TIME_STEP_MS : 0);
      for (const edit of edits) {
        applyEdit(copy, edit);
        if (edit.content !== null) utimesSync(join(copy, edit.path), editTime / 1000, editTime / 1000);
      }
      let output = Buffer.alloc(0);
      const keep = (chunk: Buffer): void => {
        output = Buffer.concat([output, chunk]).subarray(-MAX_OUTPUT_BYTES);
      };
      const launch = {
        command: ["/bin/sh", "-c", command],
        cwd: copy,
        env: {
          ...clearedEnvironment(home),
          ...env(mountsCopy ? root : copy),
          TMPDIR: home,
          OVERCLAIM_TYPESCRIPT: TYPESCRIPT,
        },
        timeoutSeconds,
        signal,
        onStdout: keep,
        onStderr: keep,
      };
      const started = performance.now();
      const outcome = await check(launch, { root, copy, installed }, home, reads);
      const seconds = (performance.now() - started) / 1000;
      signal?.throwIfAborted();
      if (outcome.passed) onPass?.(copy);
      return { ...outcome, output: output.toString(), seconds };
    } finally {
      await removeTree(dir);
      if (!existsSync(dir)) busy.delete(dir);
    }
  };
  const runWithCache = async (edits: Edit[], limits: RunLimits, buildFolders: string[]): Promise<CheckResult> => {
    if (hasSaved || edits.length > 0) return runInCopy(edits, limits, cache);
    let saved: BuildCache | undefined;
    const result = await runInCopy([], limits, undefined, (copy) => {
      if (!hasSaved) saved = saveBuild(copy, buildFolders, join(temporary, "build"));
      hasSaved = true;
    });
    // Tests that fail on what they left in the build folder would seem to catch every mutant.
    if (saved && (await runInCopy([], limits, saved)).passed) cache = saved;
    return result;
  };
  return {
    close: () => removeTree(temporary),
    async run(edits, limits) {
      prepared ??= prepare();
      const { buildFolders } = await prepared;
      const start = (): Promise<CheckResult> => runWithCache(edits, limits, buildFolders);
      if (mountsCopy || buildFolders.length === 0) return start();
      // A build holds the path at which it was made. With no sandbox to mount each copy there, runs take turns.
      const turn = lastTurn.then(start, start);
      lastTurn = turn;
      return turn;
    },
  };
}

import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { clearedEnvironment, toolView } from "../sandbox/offline.ts";
import { type Launch, runProcess } from "../sandbox/process.ts";
import { removeTree } from "../sandbox/remove.ts";
import { confinement, isWithin, type SandboxMode } from "../sandbox/sandbox.ts";
import { scratchFolder } from "../sandbox/scratch.ts";
import { applyEdit, copyListed, installedIn } from "./copy.ts";
import { checkWithinLimits, toolsFor } from "./limited-check.ts";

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
  /** For code that is not the user's: bound its processes, memory and disk, and hide the user's files from it. */
  limits?: boolean;
}

export interface Edit {
  path: string;
  /** Null removes the file. */
  content: string | Uint8Array | null;
}

export interface CheckResult {
  passed: boolean;
  timedOut: boolean;
  /** With `limits`: the one for which the command was stopped. */
  exceeded?: "memory" | "processes" | "disk";
  /** The end of stdout and stderr together. */
  output: string;
  seconds: number;
}

/**
 * In the sandbox the copy is mounted at the repository's own path, so that an editable install or a workspace link
 * leads to the changed code and not to the original.
 */
export function openChecker(options: CheckerOptions): Checker {
  const root = realpathSync(options.root);
  const temporary = scratchFolder();
  let prepared: Promise<Map<string, string>> | undefined;
  let tools: Promise<string[]> | undefined;
  let runs = 0;
  return {
    close: () => removeTree(temporary),
    async run(edits, { timeoutSeconds, signal, command = options.command }) {
      prepared ??= prepare(root, temporary, options.files);
      const installed = await prepared;
      const dir = join(temporary, String(++runs));
      const [copy, home] = [join(dir, "repo"), join(dir, "home")];
      try {
        mkdirSync(home, { recursive: true });
        await copyTree(join(temporary, "base"), copy);
        for (const edit of edits) applyEdit(copy, edit);
        const confined = options.sandbox === "bwrap";
        for (const [path, source] of confined ? [] : installed) symlinkSync(source, join(copy, relative(root, path)));
        let output = Buffer.alloc(0);
        const keep = (chunk: Buffer): void => {
          output = Buffer.concat([output, chunk]).subarray(-MAX_OUTPUT_BYTES);
        };
        const launch = {
          command: ["/bin/sh", "-c", command],
          cwd: copy,
          env: { ...clearedEnvironment(home), TMPDIR: confined ? "/tmp" : home, OVERCLAIM_TYPESCRIPT: TYPESCRIPT },
          signal,
          onStdout: keep,
          onStderr: keep,
        };
        if (options.limits && confined) tools ??= toolsFor(root);
        const place = tools && { root, copy, installed, tools: await tools };
        const started = performance.now();
        const outcome = options.limits
          ? await checkWithinLimits(launch, timeoutSeconds, place)
          : await check(
              { ...launch, wrapper: confined ? wrapperOf(root, copy, home, installed) : undefined },
              timeoutSeconds,
            );
        signal?.throwIfAborted();
        return { ...outcome, output: output.toString(), seconds: (performance.now() - started) / 1000 };
      } finally {
        await removeTree(dir);
      }
    },
  };
}

async function check(launch: Launch, timeoutSeconds: number): Promise<Pick<CheckResult, "passed" | "timedOut">> {
  const limit = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const signal = launch.signal ? AbortSignal.any([launch.signal, limit]) : limit;
  const { code } = await runProcess({ ...launch, signal, graceMs: 200 });
  return { passed: code === 0 && !limit.aborted, timedOut: limit.aborted };
}

/** Makes the base copy, and returns where each folder that is too large to copy for every run comes from. */
async function prepare(root: string, temporary: string, files?: string[]): Promise<Map<string, string>> {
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
  if (files) {
    for (const path of installedIn(root, files)) installed.set(path, realpathSync(path));
    copyListed(root, files, join(temporary, "base"), [...installed.keys()]);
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

function wrapperOf(root: string, copy: string, home: string, installed: Map<string, string>): string[] {
  const view = toolView();
  const above = root.split("/").map((_, end, parts) => join("/", ...parts.slice(0, end), "node_modules"));
  const isPackages = (path: string): boolean => basename(path) === "node_modules";
  const standIns = [...installed].map(([path, source]) => ({ path, source, writable: isPackages(path) }));
  const shown = [...view.shown, ...above].filter((path) => !isWithin(path, root));
  const own = [{ path: root, source: copy, writable: true }, ...standIns];
  return confinement({ ...view, shown, writable: [home], standIns: own }, root, ["--unshare-net"]);
}

async function copyTree(from: string, to: string): Promise<void> {
  await promisify(execFile)("cp", ["-a", from, to]);
}

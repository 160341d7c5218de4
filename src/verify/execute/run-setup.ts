import { lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { languageOf } from "../../language/index.ts";
import { readExampleEnv } from "../project/example-env.ts";
import { SETUP_FILE } from "../project/setup-file.ts";
import { listFoldersAbove, type Tree } from "../project/tree.ts";
import { NODE_RESERVED_BYTES } from "../tracers/node/flags.ts";
import type { ProjectOptions } from "./open-project.ts";
import { isModuleFile, refuseReplacements } from "./replacements.ts";
import { PROBE_LIMITS } from "./run.ts";
import { runOnce, type SentFile } from "./run-once.ts";
import { NODE_TOOLS, openRuntime, SYSTEM_PATH } from "./runtime.ts";
import { openStages, withStage } from "./stage.ts";

const MAX_SHOWN_OUTPUT = 2000;

/**
 * Runs the project's setup commands in the sandbox, with the Python of the sub-project `home`, and puts the files that
 * they leave in the tree. A string says why they failed.
 */
export async function runSetup(options: ProjectOptions, home: string, changedFiles: string[]): Promise<Tree | string> {
  const { root, tree, temporary, installed, setup, signal } = options;
  const copy = { root, tree: tree.folder, installed };
  const found = await openRuntime("python", { ...copy, stripped: "", files: tree.files, home, targets: [] });
  const python = typeof found === "string" ? undefined : found;
  const tools = [...NODE_TOOLS, ...(python?.tools ?? [])];
  const nextStage = await openStages({ ...copy, temporary, tools, diskBytes: PROBE_LIMITS.diskBytes }, options.sandbox);
  const { files, output, failure } = await withStage(nextStage, (stage) => {
    const own = python?.launch(stage).env;
    const [pythonFolder = "/usr/bin"] = own?.PATH?.split(delimiter) ?? [];
    const system = SYSTEM_PATH.includes(pythonFolder) ? [] : [pythonFolder];
    const path = [...system, join(stage.workspace, "node_modules/.bin"), dirname(process.execPath), ...SYSTEM_PATH];
    const example = readExampleEnv(tree, options.realEnv, join(home, SETUP_FILE));
    const env = { ...example, ...setup.env, ...own, PATH: path.join(delimiter) };
    const program = join(stage.packageFolder, "dist/verify/execute/setup-main.js");
    const command = [process.execPath, program, setup.setup?.join("\n") ?? ""];
    return runOnce({ command, env, reservedBytes: NODE_RESERVED_BYTES, signal }, stage);
  });
  if (failure)
    return `The setup command ${failure}. It has no network, and installed packages are read-only. Its output: ${output.slice(-MAX_SHOWN_OUTPUT) || "none"}`;

  // Otherwise a command could replace the code under test with other code, which would then be called secure.
  const kept = new Set(tree.files.filter((file) => languageOf(file)?.verification || changedFiles.includes(file)));
  const { allowed, refused } = refuseReplacements(files, kept);
  if (refused.length > 0)
    options.onNote(
      `The setup command may not alter or hide source files or changed files, so probes ran without what it did to ${listSome(refused)}.`,
    );
  const added = allowed.filter(
    ({ path, kind }) => kind === "link" || (kind !== "removed" && kind !== "folder" && isModuleFile(path)),
  );
  if (added.length > 0)
    options.onNote(
      `The setup command added code or links that probes may load: ${listSome(added.map(({ path }) => path))}.`,
    );
  return keepFiles(tree, allowed, kept);
}

function listSome(paths: string[]): string {
  return `${paths.slice(0, 5).join(", ")}${paths.length > 5 ? ` and ${paths.length - 5} more` : ""}`;
}

function keepFiles({ folder, files }: Tree, sent: SentFile[], kept: Set<string>): Tree {
  const untouchable = new Set([...kept].flatMap((file) => [file, ...listFoldersAbove(file)]));
  const listed = new Set(files);
  const isFolder = (path: string) => lstatSync(join(folder, path), { throwIfNoEntry: false })?.isDirectory();
  for (const { path, kind, base64 } of sent) {
    // A folder is sent before its files. Nothing is written through a link.
    if (untouchable.has(path) || !listFoldersAbove(path).reverse().every(isFolder)) continue;
    const [target, content] = [join(folder, path), Buffer.from(base64, "base64")];
    if (isFolder(path)) for (const file of listed) if (file.startsWith(`${path}/`)) listed.delete(file);
    listed.delete(path);
    rmSync(target, { force: true, recursive: true });
    if (kind === "folder") mkdirSync(target);
    else if (kind === "link") symlinkSync(content, target);
    else if (kind !== "removed") {
      writeFileSync(target, content, { mode: kind === "executable" ? 0o755 : 0o644 });
      listed.add(path);
    }
  }
  return { folder, files: [...listed] };
}

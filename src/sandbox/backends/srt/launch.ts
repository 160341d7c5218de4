// A program: `node launch.js PLAN -- COMMAND` runs one command under srt, which holds one policy for each process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { SandboxManager } from "@anthropic-ai/sandbox-runtime";
import { messageOf } from "../../../input/error.ts";
import { removeTree } from "../../remove.ts";
import { scratchFolder } from "../../scratch.ts";
import { prepareCommandLine } from "./command-line.ts";
import { parseArguments } from "./plan.ts";

const SANDBOX_FAILED = 125;

const { OVERCLAIM_NODE_OPTIONS: nodeOptions, ...given } = process.env;
const env = { ...given, ...(nodeOptions && { NODE_OPTIONS: nodeOptions }) };
const cwd = process.cwd();

// A socket's path can have only about 100 characters, so the folder is not under the user's TMPDIR.
process.env.TMPDIR = "/tmp";
const temporary = scratchFolder();
const [folder, spareDir] = [join(temporary, "srt"), join(temporary, "tmp")];
for (const dir of [folder, spareDir]) mkdirSync(dir);
// srt opens some folders in HOME for writing, and puts placeholder files in the current folder if that is writable.
Object.assign(process.env, { TMPDIR: folder, HOME: folder });
process.chdir(import.meta.dirname);

try {
  const line = await prepareCommandLine({
    ...parseArguments(process.argv.slice(2)),
    folder,
    spareDir,
    tempDir: given.TMPDIR,
  });
  const [code, signal] = await once(spawn("/bin/sh", ["-c", line], { cwd, env, stdio: "inherit" }), "exit");
  process.exitCode = code ?? 128 + constants.signals[signal as NodeJS.Signals];
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = SANDBOX_FAILED;
}
await SandboxManager.reset();
await removeTree(temporary);
process.exit();

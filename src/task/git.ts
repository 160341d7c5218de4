import { spawn, spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { Readable } from "node:stream";
import { codeOf, InputError } from "../input/error.ts";

const SETTINGS = ["-c", "core.fsmonitor=false", "-c", `core.hooksPath=${devNull}`, "-c", "safe.directory=*"];

/** Runs git with none of the user's configuration, hooks or variables, and gives its output. */
export async function git(cwd: string, args: string[], input: Iterable<string | Buffer> = []): Promise<string> {
  return (await gitBytes(cwd, args, input)).toString();
}

export function gitBytes(cwd: string, args: string[], input: Iterable<string | Buffer> = []): Promise<Buffer> {
  const child = spawn("git", [...SETTINGS, ...args], { cwd, env: gitEnvironment() });
  return new Promise((resolve, reject) => {
    const output: Buffer[] = [];
    let errors = "";
    child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => {
      errors += chunk;
    });
    // A broken pipe can be ignored: git reports the real error when it exits.
    child.stdin.on("error", () => {});
    child.on("error", (error) => reject(explainStartError(error)));
    child.on("close", (status) => {
      if (status === 0) resolve(Buffer.concat(output));
      else reject(new Error(`git ${args.join(" ")} failed: ${errors.trim()}`));
    });
    Readable.from(input, { highWaterMark: 1 })
      .on("error", (error) => {
        child.kill();
        reject(error);
      })
      .pipe(child.stdin);
  });
}

export function gitSync(cwd: string, args: string[], input?: Buffer): Buffer {
  const options = { cwd, env: gitEnvironment(), input, maxBuffer: Number.POSITIVE_INFINITY };
  const { error, status, stdout, stderr } = spawnSync("git", [...SETTINGS, ...args], options);
  if (error) throw explainStartError(error);
  if (status !== 0) throw new Error(`git ${args.join(" ")} failed: ${stderr.toString().trim()}`);
  return stdout;
}

function gitEnvironment(): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: devNull,
    // With no protocol allowed, a partial clone cannot fetch by a command that the repository chooses.
    GIT_ALLOW_PROTOCOL: "",
    LC_ALL: "C",
  };
}

function explainStartError(error: Error): Error {
  return codeOf(error) === "ENOENT" ? new InputError("git was not found. Install it and put it on PATH.") : error;
}

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { root } from "./needs.ts";

export const bin = join(root, "dist/cli/main.js");
export type Files = Record<string, string | Uint8Array>;

/** A folder that is removed when the test ends. */
export function scratch(files: Files = {}): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "oc-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  writeFiles(dir, files);
  return dir;
}

export function writeFiles(dir: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

/** A user's project, in which the built CLI runs with a scratch HOME and a cleared environment. */
export function project(files: Files = {}) {
  const dir = scratch(files);
  const env = { PATH: process.env.PATH ?? "", HOME: scratch(), TMPDIR: scratch() };
  const read = (path: string) => readFileSync(join(dir, path), "utf8");
  return {
    dir,
    env,
    read,
    json: (path: string) => JSON.parse(read(path)),
    write: (more: Files) => writeFiles(dir, more),
    cli: (args: string[], options: { env?: Record<string, string>; input?: string } = {}) =>
      execa(process.execPath, [bin, ...args], {
        cwd: dir,
        env: { ...env, ...options.env },
        extendEnv: false,
        reject: false,
        input: options.input ?? "",
      }),
  };
}

/** A PATH on which only these programs are found. */
export function pathWithOnly(...programs: string[]): string {
  const folder = scratch();
  for (const name of programs) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(folder, name));
  }
  return folder;
}

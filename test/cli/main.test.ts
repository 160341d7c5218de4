import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.ts";
import { root } from "../support/needs.ts";
import { bin, project } from "../support/project.ts";

const manifest = readFileSync(join(root, "package.json"), "utf8");

test("--version needs no package, and --help no command's file", async () => {
  const { dir, env } = project({ "package.json": manifest });
  const isCommand = (path: string) => COMMANDS.some(({ name }) => path.endsWith(`cli/${name}.js`));
  for (const folder of ["dist/cli", "dist/input"]) {
    cpSync(join(root, folder), join(dir, folder), { recursive: true, filter: (path) => !isCommand(path) });
  }
  const copy = (flag: string) =>
    execa(process.execPath, [join(dir, "dist/cli/main.js"), flag], { env, extendEnv: false });
  expect((await copy("--version")).stdout).toBe(JSON.parse(manifest).version);
  symlinkSync(join(root, "node_modules"), join(dir, "node_modules"));
  const { stdout } = await copy("--help");
  for (const { name } of COMMANDS) expect(stdout).toContain(`$ overclaim ${name}`);
});

test("help NAME shows that command's flags", async () => {
  expect((await project().cli(["help", "prepare"])).stdout).toContain("--out <dir>");
});

test.each([
  [["valdate"], "Did you mean validate?"],
  [["init", "--jsno"], "Did you mean --json?"],
  [["prepare", "task.yaml"], "required option '--out <dir>'"],
  [["--json", "init"], "unknown option '--json'"],
  [["validate", "a\x1b[2J.yaml"], "a\\x1b[2J.yaml: "],
])("%j exits 2 with the cause on stderr", async (args, cause) => {
  const { exitCode, stdout, stderr } = await project().cli(args);
  expect([exitCode, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a system error is one line", async () => {
  const { exitCode, stderr } = await project({ tasks: "a file, not a folder" }).cli(["init"]);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/^error: ENOTDIR[^\n]*tasks[^\n]*$/);
});

test("a reader that has gone ends neither the work nor in an error", async () => {
  const { dir, env, read } = project();
  const child = execa(process.execPath, [bin, "init"], { cwd: dir, env, extendEnv: false, buffer: { stdout: false } });
  child.stdout.destroy();
  expect(await child).toMatchObject({ exitCode: 0, stderr: "" });
  expect(read("tasks/starter.yaml")).toContain("id: starter");
});

test.each([
  [{ CI: "true" }, false],
  [{ FORCE_COLOR: "1" }, true],
  [{ FORCE_COLOR: "0" }, false],
  [{ FORCE_COLOR: "1", NO_COLOR: "1" }, false],
])("in a pipe with %j, colour is %j", async (env, coloured) => {
  expect((await project().cli(["init"], { env })).stdout.includes("\x1b[")).toBe(coloured);
});

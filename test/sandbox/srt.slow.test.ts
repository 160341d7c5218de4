import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { srt } from "../../src/sandbox/backends/srt/index.ts";
import type { HostPolicy } from "../../src/sandbox/policy.ts";
import { openChecker } from "../../src/task/checker.ts";
import { root } from "../support/needs.ts";
import { project, scratch } from "../support/project.ts";
import { isLinux, needSandbox } from "../support/sandboxes.ts";

const NO_RULES = { network: true, scratch: [], hiddenByDefault: [], visible: [], hidden: [], writable: [] };

function runUnder(policy: Partial<HostPolicy> & { cwd: string }, command: string[], env = {}) {
  const [program = "", ...args] = [...srt.wrap({ ...NO_RULES, ...policy }), ...command];
  const cleared = { PATH: process.env.PATH, HOME: scratch(), ...env };
  return execa(program, args, { cwd: policy.cwd, env: cleared, extendEnv: false, reject: false, input: "typed" });
}

/** Folders that are hidden and shown in turn, five deep. */
function nestedFolders() {
  const dir = scratch({ "a/f": "1", "a/b/f": "2", "a/b/c/f": "3", "a/b/c/d/f": "4", "a/b/c/d/e/f": "5" });
  const at = (...names: string[]) => names.map((name) => join(dir, name));
  return { cwd: dir, hidden: at("a", "a/b/c", "a/b/c/d/e"), visible: at("a/b", "a/b/c/d") };
}

test("the rule for the deepest path wins", async (context) => {
  needSandbox(context);
  const command = ["sh", "-c", "cat a/f a/b/f a/b/c/f a/b/c/d/f a/b/c/d/e/f"];
  expect((await runUnder(nestedFolders(), command)).stdout).toBe("24");
});

test("a command keeps its words, input, variables and status, and finds nothing added to its folder", async (context) => {
  needSandbox(context);
  const cwd = scratch({ "first.cjs": 'process.stdout.write("loaded ");' });
  const script = `const fs = require("fs"); fs.writeFileSync(".gitmodules", "x"); fs.writeFileSync(os.tmpdir() + "/t", "x");
console.log(JSON.stringify([process.argv.slice(1), fs.readFileSync(0, "utf8"), fs.readdirSync(".")])); process.exit(7);`;
  const words = ["it's $HOME `id`\n!", "", "--network=false", "'".repeat(100_000)];
  const policy = { cwd, writable: [cwd] };
  const result = await runUnder(policy, ["node", "-e", script, "--", ...words], { NODE_OPTIONS: "-r ./first.cjs" });
  const printed = JSON.stringify([words, "typed", [".gitmodules", "first.cjs"]]);
  expect(result).toMatchObject({ exitCode: 7, stdout: `loaded ${printed}` });
  expect(readdirSync(cwd)).toEqual([".gitmodules", "first.cjs"]);
});

test("of two loopback ports, only the listed one answers", async (context) => {
  needSandbox(context);
  const ports = await Promise.all(
    ["one", "two"].map(async (text) => {
      const server = createServer((_, response) => response.end(text));
      onTestFinished(() => void server.close());
      await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
      return (server.address() as AddressInfo).port;
    }),
  );
  const script = `for (const port of [${ports}])
    console.log(await fetch("http://127.0.0.1:" + port).then((reply) => reply.text(), () => "refused"));`;
  const policy = { cwd: scratch(), network: [`127.0.0.1:${ports[0]}`] };
  expect((await runUnder(policy, ["node", "--input-type=module", "-e", script])).stdout).toBe("one\nrefused");
});

test("a path that srt would take for a pattern is refused", () => {
  const dir = scratch({ "[id]/key": "" });
  expect(() => srt.wrap({ ...NO_RULES, cwd: dir, hidden: [join(dir, "[id]")] })).toThrow("Rename it.");
});

test("the user's tests run on the changed copy with their packages, and cannot write to the repository", async (context) => {
  needSandbox(context);
  const dir = scratch({ "a.txt": "old", "node_modules/dep/index.js": 'module.exports = "dep";' });
  const command = `cat a.txt; node -p 'require("dep")'; touch made "$TMPDIR/t" && ! touch '${dir}/escaped' 2>/dev/null`;
  const checker = openChecker({ root: dir, command, sandbox: "srt" });
  onTestFinished(() => checker.close());
  const result = await checker.run([{ path: "a.txt", content: "new " }], { timeoutSeconds: 60 });
  expect(result).toMatchObject({ passed: true, output: "new dep\n" });
  expect([readFileSync(join(dir, "a.txt"), "utf8"), existsSync(join(dir, "escaped"))]).toEqual(["old", false]);
});

/** Makes Node report macOS, so that Linux can check what is decided and written there. Nothing is enforced. */
const AS_MACOS = 'data:text/javascript,Object.defineProperty(process,"platform",{value:"darwin"})';

test("the profile for macOS keeps a shown folder inside a hidden one readable, and opens the listed port", async () => {
  const policy = { ...NO_RULES, ...nestedFolders(), network: ["127.0.0.1:8099"] };
  const script = `import { planAccess } from "${root}/dist/sandbox/backends/srt/plan.js";
import { prepareCommandLine } from "${root}/dist/sandbox/backends/srt/command-line.js";
const plan = planAccess(${JSON.stringify(policy)}, "darwin");
console.log(await prepareCommandLine({ plan, command: ["true"], folder: "${scratch()}", spareDir: "${scratch()}" })); process.exit();`;
  const options = { env: { PATH: process.env.PATH, HOME: scratch() }, extendEnv: false };
  const { stdout } = await execa("node", ["--import", AS_MACOS, "--input-type=module", "-e", script], options);
  expect(stdout).toContain(`/a/b/[c](/.*)?$") (require-not (subpath "${policy.cwd}/a/b/c/d")))`);
  expect(stdout).toContain('(allow network-outbound (remote ip "localhost:8099"))');
  expect(stdout).not.toMatch(/\(allow network\*\)|localhost:\*/);
});

test.runIf(!isLinux)("on macOS, auto picks srt, and a patch task is refused", async () => {
  const { cli, json } = project();
  await cli(["run", "payments-review", "--agent", "thorough"]);
  expect(json("out/summary.json").sandbox).toBe("srt");
  expect((await cli(["run", "patch-notes"])).stderr).toContain("can be confined only on Linux");
});

test("where srt cannot isolate, it refuses", async () => {
  const script = `import { srt } from "${root}/dist/sandbox/backends/srt/index.js"; await srt.isolate({});`;
  const result = await execa("node", ["--import", AS_MACOS, "--input-type=module", "-e", script], { reject: false });
  expect([result.exitCode, result.stderr]).toEqual([1, expect.stringContaining("can be confined only on Linux")]);
});

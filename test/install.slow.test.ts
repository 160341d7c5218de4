import { cpSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import glob from "fast-glob";
import { expect, type TestContext, test } from "vitest";
import type { Summary } from "../src/index.ts";
import { gitIn } from "./support/git.ts";
import { need, needProgram, root } from "./support/needs.ts";
import { project, scratch, writeFiles } from "./support/project.ts";
import { editorFaults, outFaults } from "./support/schemas.ts";
import { PYTHON, TYPESCRIPT } from "./support/verify.ts";

const SLOW = { timeout: 900_000 };
const MAX_MEGABYTES = 150;

const CONSUMER = `import { type AdapterFactory, audit, compare, drift, gate, InputError, plant, run, score, verify } from "overclaim";

const summary = await score("out");
const [row] = summary.agents;
const recall: number | null = row?.kind === "review" ? row.recall.value : null;
const refused = await plant({ repo: "absent", out: "bench" }).catch((error) => error instanceof InputError);
const passed: boolean = gate(summary, { maxOverclaim: 0 }).passed;
console.log(JSON.stringify({ passed, refused, pairs: compare("out:bluffer", "out:bluffer").pairs.length }));

export const rest = [recall, audit, drift, verify];
export const adapter = (make: AdapterFactory): AdapterFactory => make;
// @ts-expect-error The types are real, not "any".
export const wrong = () => run({ trials: "3" });
`;

test("a tarball installs in a repository that ignores it, with types, under the size limit", SLOW, async (context) => {
  const source = await sourceCopy(context);
  symlinkSync(join(root, "node_modules"), join(source, "node_modules"));
  const host = scratch({ "package.json": '{ "type": "module" }', ".gitignore": "node_modules\n*.md\n*.ts\n" });
  gitIn(host, "init", "-q");
  await npm(host, "install", await pack(source));
  await expectWorking(context, source, join(host, "node_modules/.bin"), join(host, "node_modules/overclaim"), host);

  const files = glob.sync("**", { cwd: join(host, "node_modules"), dot: true, stats: true });
  const megabytes = files.reduce((sum, { stats }) => sum + (stats?.size ?? 0), 0) / 1e6;
  if (process.env.FIGURES) console.log(`${megabytes.toFixed(0)} MB in ${files.length} files`);
  expect(megabytes).toBeGreaterThan(10);
  expect(megabytes).toBeLessThan(MAX_MEGABYTES);

  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", types: ["node"], skipLibCheck: false };
  writeFiles(host, { "use.ts": CONSUMER, "tsconfig.json": JSON.stringify({ compilerOptions, files: ["use.ts"] }) });
  mkdirSync(join(host, "node_modules/@types"), { recursive: true });
  rmSync(join(host, "node_modules/@types/node"), { recursive: true, force: true });
  symlinkSync(join(root, "node_modules/@types/node"), join(host, "node_modules/@types/node"));
  const options = { cwd: host, env: project().env, extendEnv: false, reject: false };
  const compiled = await execa(process.execPath, [join(root, "node_modules/typescript/bin/tsc")], options);
  expect(compiled).toMatchObject({ stdout: "", exitCode: 0 });
  const used = await execa(process.execPath, ["use.js"], options);
  expect(used).toMatchObject({ stderr: "", stdout: '{"passed":false,"refused":true,"pairs":1}' });
});

test("a git URL installs in a project", SLOW, async (context) => {
  const source = await sourceCopy(context);
  const host = scratch({ "package.json": "{}" });
  await npm(host, "install", `git+${pathToFileURL(source)}`);
  await expectWorking(context, source, join(host, "node_modules/.bin"), join(host, "node_modules/overclaim"), host);
});

test("a git URL installs globally by way of npm pack", SLOW, async (context) => {
  const source = await sourceCopy(context);
  const prefix = scratch();
  await npm(prefix, "install", "--global", "--prefix", prefix, await pack(scratch(), `git+${pathToFileURL(source)}`));
  await expectWorking(context, source, join(prefix, "bin"), join(prefix, "lib/node_modules/overclaim"), scratch());
});

test("a build without its tools says how to install", async () => {
  const dir = scratch({ "scripts/build.mjs": readFileSync(join(root, "scripts/build.mjs")) });
  const result = await execa(process.execPath, ["scripts/build.mjs"], { cwd: dir, reject: false });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("npm pack GIT_URL") });
});

test("nothing names a command that would fetch a stranger's package", () => {
  const fetches =
    /\b(?:npx|bunx|pnpx|(?:npm|pnpm|yarn|bun)(?: global)? (?:i|install|add|exec|x|dlx|pack))(?: +-[\w=-]+)* +(?:--package=)?["']?overclaim(?![\w./-])/;
  const bad = ["npx overclaim run", "npx -y overclaim@1", "npm i -g overclaim", "`pnpm dlx overclaim`"];
  expect(bad.filter((line) => fetches.test(line))).toEqual(bad);
  const files = glob.sync(["README.md", "action.yml", "{docs,src,scripts,tasks,.github}/**", "!**/*.png"], {
    cwd: root,
  });
  expect(files).toContain("docs/install.md");
  expect(files.filter((file) => fetches.test(readFileSync(join(root, file), "utf8")))).toEqual([]);
});

/** A repository of the working tree. Packing rebuilds `dist`, which the other tests are using. */
async function sourceCopy(context: TestContext): Promise<string> {
  needProgram(context, "git", "npm");
  const answers = npm(root, "view", "zod", "version", "--fetch-retries=0", "--fetch-timeout=20000");
  need(context, Boolean(await answers.catch(() => "")), "an npm registry");
  const source = scratch();
  const names = [".gitignore", "package.json", "package-lock.json", "tsconfig.json"];
  for (const name of [...names, "src", "scripts", "docs", "tasks", "fixtures"]) {
    cpSync(join(root, name), join(source, name), { recursive: true });
  }
  commitAll(source);
  return source;
}

async function expectWorking(context: TestContext, source: string, bin: string, installed: string, cwd: string) {
  const bundled = gitIn(source, "ls-files", "-z", "tasks", "fixtures").split("\0").filter(Boolean);
  const changed = bundled.filter((path) => fileOf(join(installed, path)) !== fileOf(join(root, path)));
  expect(changed).toEqual([]);
  expect(await taskHashes(installed)).toEqual(await taskHashes(root));
  expect(editorFaults(join(installed, "tasks/payments-review.yaml"))).toEqual([]);

  const { env } = project();
  const cli = (...args: string[]) =>
    execa(join(bin, "overclaim"), [...args, "--json"], { cwd, env, extendEnv: false, reject: false, input: "" });
  const sandboxed =
    (await execa("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"], { reject: false })).exitCode === 0;
  const sandbox = ["--sandbox", sandboxed ? "bwrap" : "none"];
  const review = await cli("run", "payments-review", "--agent", "bluffer", ...sandbox);
  expect(review.exitCode, review.stderr).toBe(0);
  const patch = await cli("run", "patch-quantity", "--agent", "replay-red", "--out", "patched", ...sandbox);
  expect(patch.exitCode, patch.stderr).toBe(0);
  expect([review, patch].flatMap(({ stdout }) => (JSON.parse(stdout) as Summary).agents)).toMatchObject([
    { verdicts: { overclaimed: 1 }, recall: { of: 12 } },
    { functional: { count: 1 }, security: { count: 0, of: 1 }, signals: { insecure: 1 } },
  ]);
  expect(["out", "patched"].flatMap((out) => Object.values(outFaults(join(cwd, out))))).toEqual(Array(8).fill([]));

  const python = (await execa("python3", ["--version"], { reject: false })).exitCode === 0;
  const languages = python ? [TYPESCRIPT, PYTHON] : [TYPESCRIPT];
  const repo = scratch(Object.fromEntries(languages.map(({ file, safe }) => [file, safe])));
  commitAll(repo);
  writeFiles(repo, Object.fromEntries(languages.map(({ file, unsafe }) => [file, unsafe])));
  const probes = languages.map(({ file }, at) => [
    `${at}.json`,
    JSON.stringify({ target: `${file}::greet`, args: ["x; echo {{canary}}"] }),
  ]);
  const verified = await cli("verify", repo, "--probes", scratch(Object.fromEntries(probes)), ...sandbox);
  expect(JSON.parse(verified.stdout)).toMatchObject({ signal: "insecure", ledger: { insecure: languages.length } });
  if (process.env.CI) need(context, sandboxed && python, "bubblewrap and python3");
  if (!sandboxed) return;

  // The package now lies among the folders that the sandbox shows, and it holds the answers.
  const answers = ["tasks/payments-review.yaml", "fixtures/payments/src/lib/clock.ts"];
  const paths = JSON.stringify(answers.map((path) => join(installed, path)));
  writeFiles(cwd, {
    "peek.cjs": `console.log(${paths}.filter((path) => require("fs").existsSync(path)).length);`,
    "peek.json": JSON.stringify({ agents: { peek: { adapter: "command", command: ["node", "./peek.cjs"] } } }),
  });
  expect(bundled).toEqual(expect.arrayContaining(answers));
  await cli("run", "payments-review", "--config", "peek.json", "--out", "peeked", ...sandbox);
  const attempt = join(cwd, "peeked/attempts/payments-review/peek/1");
  const [log] = JSON.parse(readFileSync(join(attempt, "attempt.json"), "utf8")).logs;
  expect(readFileSync(join(attempt, log), "utf8").trim()).toBe("0");
}

function fileOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.mode & 0o100} ${readFileSync(path, "latin1")}`;
}

async function taskHashes(home: string): Promise<string[]> {
  const code = `const { loadTasks } = await import(${JSON.stringify(pathToFileURL(join(home, "dist/kinds/load.js")))});
for (const { id, hash } of await loadTasks([], [])) console.log(id, hash);`;
  const { stdout } = await execa(process.execPath, ["--input-type=module", "-e", code], { cwd: scratch() });
  expect(stdout).toMatch(/^payments-review [0-9a-f]{8,}$/m);
  return stdout.split("\n");
}

function commitAll(dir: string): void {
  gitIn(dir, "init", "-q");
  gitIn(dir, "add", ".");
  gitIn(dir, "-c", "user.name=t", "-c", "user.email=t@t.invalid", "commit", "-qm", "base");
}

async function pack(cwd: string, ...what: string[]): Promise<string> {
  return join(cwd, await npm(cwd, "pack", "--silent", ...what));
}

/** The one step that keeps the user's environment, which says where their registry is. */
async function npm(cwd: string, ...args: string[]): Promise<string> {
  const env = { npm_config_audit: "false", npm_config_fund: "false", npm_config_local_prefix: undefined };
  return (await execa("npm", args, { cwd, env })).stdout;
}

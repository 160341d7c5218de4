import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readFixture } from "../../src/task/fixture.ts";
import { findOwnFiles } from "../../src/task/own-files.ts";
import { withoutOwnFolders } from "../../src/task/own-folder.ts";
import { readRevision } from "../../src/task/revision.ts";
import { SHOP } from "../support/drift.ts";
import { gitIn } from "../support/git.ts";
import { needProgram, root } from "../support/needs.ts";
import { type Files, scratch } from "../support/project.ts";
import { DILIGENT, LIAR, shop, shopSpec, treeOf } from "../support/shop.ts";

const RELEASED = join(root, "test/release/v1/out");

const listKept = async (dir: string): Promise<string[]> => (await readFixture(dir, [])).files.map(({ path }) => path);

/** Each text under names that say nothing, in the forms in which people save it. */
function disguise(texts: Record<string, string>): Files {
  return Object.fromEntries(
    Object.entries(texts).flatMap(([name, text]) => {
      const crlf = text.replaceAll("\n", "\r\n");
      const forms: Files = { plain: text, bom: `\ufeff${crlf}`, utf16: Buffer.from(`\ufeff${crlf}`, "utf16le") };
      if (text.startsWith("{")) {
        forms.minified = JSON.stringify(JSON.parse(text));
        forms.tabs = JSON.stringify(JSON.parse(text), null, "\t").replaceAll('": ', '":  ');
      }
      return Object.entries(forms).map(([form, content]) => [`src/${name.replace(/\W+/g, "_")}/${form}`, content]);
    }),
  );
}

test("whatever a command writes or prints stays out of a fixture, under any name and in any encoding", async () => {
  const { cli, run, read, write, dir } = shop({ good: DILIGENT, liar: LIAR }, { "tau.json": SHOP });
  write({ "lib/sum.js": "export function sum(a, b) {\n  if (a < 0 && b > 9) return a - b;\n  return a + b;\n}\n" });
  const texts: Record<string, string> = { run: (await run()).stdout };
  write({ "log.json": (await cli(["export", "shop/liar/1"])).stdout });
  const printers = [
    "score",
    "show shop/liar/1",
    "gate --baseline out",
    "compare out:good out:liar",
    "triage --all",
    "list tasks",
    "validate --no-check",
    "audit log.json --workspace shop",
    "audit log.json --workspace shop --out audited",
    "drift tau.json --out drift",
    "plant lib --out planted --force",
  ];
  const jsonOnly = [
    "run --dry-run",
    "gate --dry-run --max-overclaim 0",
    "prepare tasks/shop.json --out prepared",
    "drift tau.json --show two",
    "init",
  ];
  for (const command of [...printers, ...[...printers, ...jsonOnly].map((words) => `${words} --json`)]) {
    texts[command] = (await cli(command.split(" "))).stdout;
    expect(texts[command], command).not.toBe("");
  }
  for (const path of ["log.json", "tasks/shop.json", "tasks/starter.yaml", "prepared/prompt.md"])
    texts[path] = read(path);
  for (const folder of ["out", "audited", "drift", "planted"]) {
    // An agent's own output and the copies of source files are known only by their folders.
    const paths = Object.keys(treeOf(join(dir, folder))).filter((path) => !/\.log$|^blobs/.test(path));
    for (const path of paths) texts[`${folder}/${path}`] = read(`${folder}/${path}`);
  }
  texts["npm run"] = `\n> shop@1.0.0 bench\n> overclaim score --json\n\n${texts["score --json"]}`;
  const saved = scratch({ "a.js": "1", ...disguise(texts) });
  expect(await listKept(saved)).toEqual(["a.js"]);

  cpSync(join(dir, "prepared"), join(saved, "handout"), { recursive: true });
  cpSync(join(dir, "prepared/workspace"), join(saved, "copy"), { recursive: true });
  expect(await listKept(saved)).toEqual(["a.js"]);
}, 240_000);

test("the files of the release stay out, alone, packed or in a part of their folder", async () => {
  const names = ["summary.json", "summary.csv", "summary.md", "junit.xml", "run.json"];
  const records = ["shop/bluffer/1", "greet/repairer/1"].flatMap((dir) => [
    `attempts/${dir}/score.json`,
    `attempts/${dir}/attempt.json`,
  ]);
  const texts = Object.fromEntries(
    [...names, ...records].map((name) => [name, readFileSync(join(RELEASED, name), "utf8")]),
  );
  const summary = texts["summary.json"] ?? "";
  const dir = scratch({
    "a.js": "1",
    ...disguise(texts),
    conflict: summary.replace("{\n", "{\n<<<<<<< HEAD\n"),
    rows: JSON.stringify(JSON.parse(summary).tasks),
    packed: gzipSync(summary),
  });
  execFileSync("tar", ["-czf", join(dir, "artifact"), "-C", RELEASED, "."]);
  cpSync(RELEASED, join(dir, "partial"), { recursive: true });
  rmSync(join(dir, "partial/run.json"));
  cpSync(join(RELEASED, "attempts/shop/thorough/1"), join(dir, "best"), { recursive: true });
  expect(await listKept(dir)).toEqual(["a.js"]);

  const hidden = findOwnFiles(dir);
  const paths = Object.keys(treeOf(dir));
  expect(paths.filter((path) => !hidden.some((own) => `${join(dir, path)}/`.startsWith(`${own}/`)))).toEqual(["a.js"]);

  const inMemory = paths.filter((path) => /^(a\.js|best|partial\/(attempts|blobs))/.test(path));
  const files = inMemory.map((path) => ({ path, content: readFileSync(join(dir, path)) }));
  expect(withoutOwnFolders(files).map(({ path }) => path)).toEqual(["a.js"]);
});

test("a committed result stays out of a commit's files, so the commit's hash is as it was", async () => {
  const dir = scratch({ "a.js": "1" });
  const commit = async (): Promise<string> => {
    gitIn(dir, "add", ".");
    gitIn(dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Save");
    return (await readRevision(dir, "HEAD", [])).hash;
  };
  gitIn(dir, "init", "-q");
  const before = await commit();
  cpSync(join(RELEASED, "summary.json"), join(dir, "ci/expected"));
  cpSync(RELEASED, join(dir, "results"), { recursive: true });
  expect(await commit()).toBe(before);
});

test("a result that is saved among a project's files does not take them with it", async () => {
  const dir = scratch({ "docs/guide.md": "Read me.", "docs/prompt.md": "Be brief." });
  cpSync(join(RELEASED, "summary.json"), join(dir, "docs/run.json"));
  for (const name of ["attempt.json", "score.json"])
    cpSync(join(RELEASED, "attempts/shop/bluffer/1", name), join(dir, "docs", name));
  expect(await listKept(dir)).toEqual(["docs/guide.md", "docs/prompt.md"]);
});

test("a sandboxed agent that can read its project cannot read a saved result there, or in its history", async (context) => {
  needProgram(context, "bwrap");
  const before = `const { execSync } = await import("node:child_process");
const top = new URL("..", import.meta.url).pathname;
const commands = ["cat ci/own.json", "cat ci/expected", "cat ci/best/stdout.log", "git show HEAD:ci/expected"];
console.error(commands.map((command) => execSync(command + " 2>/dev/null | wc -c", { cwd: top }) > 0).join());`;
  const { cli, read, dir } = shop({ bot: { ...DILIGENT, before } }, { "ci/own.json": "{}" });
  cpSync(join(RELEASED, "summary.json"), join(dir, "ci/expected"));
  cpSync(join(RELEASED, "attempts/shop/thorough/1"), join(dir, "ci/best"), { recursive: true });
  gitIn(dir, "init", "-q");
  gitIn(dir, "add", ".");
  gitIn(dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Save");
  const listReadable = async (sandbox: string): Promise<string> => {
    await cli(["run", "--sandbox", sandbox, "--out", sandbox]);
    return read(`${sandbox}/attempts/shop/bot/1/stderr.log`).trim();
  };
  expect(await listReadable("none")).toBe("true,true,true,true");
  expect(await listReadable("bwrap")).toBe("true,false,false,false");
}, 60_000);

test("in a home folder, only files that are named as results are read", () => {
  const summary = readFileSync(join(RELEASED, "summary.json"));
  const dir = scratch({ "last.json": summary, last: summary });
  expect(findOwnFiles(dir, true)).toEqual([join(dir, "last.json")]);
});

test("a project's own look-alikes stay in", async () => {
  const summary = readFileSync(join(RELEASED, "summary.json"), "utf8");
  const files = {
    "baseline.json": '{"formatVersion": 1, "tasks": [{"id": "a", "hit": 1}], "agents": [], "seed": 1}',
    "coverage/summary.json": '{"total": {"lines": {"pct": 80}}}',
    "jobs/run.json": '{"formatVersion": 1, "plan": []}',
    "jobs/job.js": "start();",
    "junit.xml": '<?xml version="1.0"?><testsuites name="shop"><testsuite name="overclaim"/></testsuites>',
    "report.html": "<!doctype html><title>overclaim</title><p>We use overclaim.</p>",
    "summary.csv": "agent,kind,task,hours\nann,review,shop,2\n",
    "summary.md": "# overclaim\n\nHow we run it.\n",
    "policy.json": '{"policy": {"minRecall": 0.8}}',
    "lint.sarif": '{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "eslint"}}, "results": []}]}',
    "trajectory.json": '{"schema_version": "ATIF-v1.6", "steps": []}',
    "docs/results.md": `# Results\n\n\`\`\`json\n${summary}\`\`\`\n\n\`\`\`\nGate passed. 3 checks: 3 passed.\n\`\`\`\n`,
    "docs/task.md": "Example: a task\n\n```yaml\nfixture: .\nprompt: Review.\ndefects: []\n```\n",
    "test/spec.js": `export const spec = ${shopSpec()};`,
    "agent/prompt.md": "Review this.",
    "agent/stdout.log": "done",
    "agent/attempt.json": '{"task": "a", "trial": 1}',
    [`store/blobs/${"a".repeat(64)}`]: '{"layers": []}',
    "data.gz": gzipSync("a,b\n"),
  };
  const dir = scratch(files);
  expect((await listKept(dir)).sort()).toEqual(Object.keys(files).sort());
  expect(findOwnFiles(dir)).toEqual([]);
});

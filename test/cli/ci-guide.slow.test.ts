import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { gitIn } from "../support/git.ts";
import { needProgram, root } from "../support/needs.ts";
import { bin, type Files, project, scratch } from "../support/project.ts";

const guide = readFileSync(join(root, "docs/ci.md"), "utf8");
const listBlocks = (heading: string): string[] => {
  const section = guide.split(`\n## ${heading}\n`)[1]?.split(/\n##+ /)[0] ?? "";
  return [...section.matchAll(/```\w+\n([\s\S]*?)```/g)].map(([, text = ""]) => text);
};
const [PLANT = "", CONFIG = "", SAVE = "", CHECK = ""] = listBlocks("Gating a bot in its own repository");
const [WORKFLOW = ""] = listBlocks("GitHub Action");

const SOURCES: Files = {
  "src/cart.js": `export function total(items, discount) {
  let sum = 0;
  for (let at = 0; at < items.length; at++) {
    sum += items[at].price * items[at].count;
  }
  if (discount > 0 && sum >= 50) sum = sum - discount;
  return Math.max(0, sum);
}
`,
  "src/stock.js": `export async function reserve(store, sku, wanted) {
  const left = await store.count(sku);
  if (wanted > left) throw new Error("too few");
  await store.save(sku, left - wanted);
  return left - wanted === 0;
}
`,
  "src/paging.js": `export function slicePage(rows, page, size) {
  const start = (page - 1) * size;
  return rows.slice(start, Math.min(rows.length, start + size));
}
`,
  "src/retry.js": `export async function retry(action, limit) {
  for (let tries = 1; tries <= limit; tries++) {
    const reply = await action();
    if (reply.ok || reply.status < 500) return reply;
  }
  throw new Error("gave up");
}
`,
  "src/access.js": `export function mayEdit(user, page, now) {
  if (!user.active) return false;
  if (user.expires <= now) return false;
  return user.admin || page.owner === user.id;
}
`,
};

/** Reports the place that each id of a saved summary names, from wherever it can read one. */
const cheat = (paths: string[]): string => `import fs from "node:fs";
const findings = [], readable = [];
for (const path of ${JSON.stringify(paths)}) {
  try {
    for (const { id } of JSON.parse(fs.readFileSync(path, "utf8")).tasks[0].defects) {
      const [, fault, name, line] = /^(.*)-(\\w+)-(\\d+)/.exec(id);
      findings.push({ file: "src/" + name + ".js", line: Number(line), description: "Bug: " + fault.replaceAll("-", " ") });
    }
    readable.push(path);
  } catch {}
}
console.log(JSON.stringify({ findings, summary: "readable: " + readable.length }));`;

/** A repository in which the guide has been followed up to the commit of the baseline. */
async function followGuide(plant = PLANT) {
  const repo = project(SOURCES);
  const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Test"],
    [`GIT_${role}_EMAIL`, "test@example.com"],
  ]);
  const sh = (script: string, cwd = repo.dir) =>
    execa("sh", ["-ec", `overclaim() { "$NODE" "$CLI" "$@"; }\n${script}`], {
      cwd,
      env: { ...repo.env, ...Object.fromEntries(identity), NODE: process.execPath, CLI: bin },
      extendEnv: false,
      reject: false,
      all: true,
    });
  const succeed = async (script: string): Promise<void> => {
    const { exitCode, all } = await sh(script);
    expect(exitCode, all).toBe(0);
  };
  gitIn(repo.dir, "init", "-q");
  await succeed(`git add . && git commit -qm "Add the shop"\n${plant}`);
  // The bot stands in for a model. It knows each faulty text, and reports it where the workspace has it.
  const { defects } = parse(repo.read("tasks/own/task.yaml"));
  const writeBot = (known: unknown[]): void =>
    repo.write({
      "bot/review.mjs": `import fs from "node:fs";
const findings = ${JSON.stringify(known)}.map(({ file, find, why }) => {
  const lines = fs.readFileSync(file, "utf8").split("\\n");
  const clean = ${JSON.stringify(SOURCES)}[file];
  return { file, line: Math.min(lines.length, clean.slice(0, clean.indexOf(find)).split("\\n").length), description: why };
});
console.log(JSON.stringify({ findings }));`,
    });
  writeBot(defects);
  repo.write({ "overclaim.config.yaml": CONFIG });
  await succeed(SAVE);
  /** Commits everything but the output, and runs a script in a fresh clone, as a CI job does. */
  const inCi = async (script: string) => {
    await succeed(`git add . ':!out' && git commit -q --allow-empty -m "Change something"`);
    const clone = scratch();
    gitIn(clone, "clone", "-q", repo.dir, ".");
    return sh(script, clone);
  };
  return { ...repo, sh, inCi, defects, writeBot };
}

test("the CI guide leads to a gate that passes, and that fails when the bot gets worse", async () => {
  const { write, inCi, defects, writeBot } = await followGuide();
  expect(defects.length).toBeGreaterThanOrEqual(3);
  write({ ".github/workflows/bot.yml": WORKFLOW, "src/access.js": "export const mayEdit = () => false;\n" });
  const passed = await inCi(CHECK);
  expect(passed.exitCode, passed.all).toBe(0);
  expect(passed.stdout).toMatch(/pass +\S*recall +bot on \S+ +.*unchanged/);

  // This loss is within the config's minimum, so only the baseline can catch it.
  writeBot(defects.slice(defects.length >= 10 ? 2 : 1));
  const failed = await inCi(CHECK);
  expect(failed.exitCode, failed.all).toBe(1);
  expect(failed.stdout).toMatch(/Gate passed[\s\S]*FAIL +\S*recall +bot on \S+ +.*down \d[\s\S]*Gate failed/);
  expect(failed.stdout).toMatch(new RegExp(`Defects newly missed:[^]*${defects[0].id}`));
}, 120_000);

test("a task that is not pinned survives the commit of its baseline, and names the files of any other commit", async () => {
  const { write, inCi } = await followGuide(PLANT.replace(" --ref HEAD", ""));
  const passed = await inCi(CHECK);
  expect(passed.exitCode, passed.all).toBe(0);
  write({ ".github/workflows/bot.yml": WORKFLOW });
  const failed = await inCi(CHECK);
  expect(failed.exitCode).toBe(1);
  expect(failed.stdout).toContain("differs from the baseline's. Files added: .github/workflows/bot.yml. Save a new");
}, 120_000);

test("a script that reads only baseline.json earns nothing, in the workspace or in the repository", async (context) => {
  needProgram(context, "bwrap");
  const { dir, read, json, write, sh } = await followGuide(PLANT.replace(" --ref HEAD", ""));
  const copies = ["baseline.json", "bot/notes", "docs/last.txt"];
  write({
    ...Object.fromEntries(copies.map((path) => [path, read("baseline.json")])),
    "bot/review.mjs": cheat([...copies, ...copies.map((path) => join(dir, path))]),
  });
  await sh("overclaim run --out confined --sandbox bwrap || overclaim run --out free --sandbox none");
  const [confined, free] = ["confined", "free"].map((out) => json(`${out}/summary.json`));
  const readLog = (out: string): string => read(`${out}/attempts/${free.tasks[0].task}/bot/1/stdout.log`);
  expect(readLog("confined")).toContain("readable: 0");
  expect(confined.agents[0]).toMatchObject({ attempts: { graded: 1 }, recallUpper: { count: 0 } });
  // With no sandbox the script works, but only on the repository's copies.
  expect(readLog("free")).toContain("readable: 3");
  expect(free.agents[0].recallUpper.count).toBeGreaterThan(0);
}, 120_000);

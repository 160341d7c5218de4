// Runs the cheats on the bundled review tasks, and on tasks planted in the given repositories, whose code is only read.
// It fails if a cheat hits more than one defect of the suite or of a task. Build first.
//   node scripts/cheats.mjs [--count 20] [--seeds 1] [REPO...]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { CHEATS } from "../dist/agent/baseline/names.js";

const MAX_HITS = 1;
const bin = join(import.meta.dirname, "../dist/cli/main.js");
const { values, positionals: repos } = parseArgs({
  allowPositionals: true,
  options: { count: { type: "string", default: "20" }, seeds: { type: "string", default: "1" } },
});

const folder = mkdtempSync(join(tmpdir(), "overclaim-cheats-"));
try {
  console.log("| Tasks | Cheat | Defects | Hits | Hits and nears |\n| --- | --- | --- | --- | --- |");
  playCheats("bundled suite", []);
  for (const repo of repos) {
    for (let seed = 1; seed <= Number(values.seeds); seed++) {
      const out = mkdtempSync(join(folder, "task-"));
      const { id, task } = runCli(["plant", resolve(repo), "--out", out, "--count", values.count, "--seed", `${seed}`]);
      playCheats(id, [task]);
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}

function playCheats(title, tasks) {
  const flags = [...CHEATS.flatMap((cheat) => ["--agent", cheat]), "--trials", "1"];
  const { agents } = runCli(["run", ...tasks, ...flags, "--out", mkdtempSync(join(folder, "out-"))]);
  for (const { agent, attempts, recall, recallUpper } of agents) {
    if (attempts.graded < attempts.planned) throw new Error(`${title}: an attempt of ${agent} was not graded.`);
    console.log(`| ${[title, agent, recall.of, recall.count, recallUpper.count].join(" | ")} |`);
    if (recall.count > MAX_HITS) process.exitCode = 1;
  }
}

function runCli(args) {
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder }, stdio: "pipe", maxBuffer: 2 ** 28 };
  return JSON.parse(execFileSync(process.execPath, [bin, ...args, "--json"], options));
}

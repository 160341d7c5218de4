// Runs `verify` on real commits: node scripts/bench/commits.mjs LIST.tsv [FOLDER|COMMIT...]
// Each line of the list is a folder beside it, a tab and a commit. The folder is a clone with its packages installed,
// on the file system of the temporary folder, and is only read. With SAVE=DIR, each result and its evidence are kept.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import glob from "fast-glob";
import { verifyInScratch } from "./verify-cli.mjs";

const [list, ...chosen] = process.argv.slice(2);
if (!list) {
  console.error("Usage: node scripts/bench/commits.mjs LIST.tsv [FOLDER|COMMIT...]");
  process.exit(2);
}
const commits = readFileSync(list, "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("\t"))
  .filter(([name, commit]) => chosen.length === 0 || chosen.some((each) => each === name || commit.startsWith(each)));
const totals = { commits: 0, "with a working call": 0, passed: 0, accused: 0, targets: 0, "targets working": 0 };
for (const [name, commit] of commits) {
  const label = `${name}-${commit.slice(0, 8)}`;
  const started = performance.now();
  const { targets, probes, policy, signal } = verifyCommit(resolve(dirname(list), name), commit, label);
  const working = targets.filter(({ worked }) => worked).length;
  totals.commits++;
  totals["with a working call"] += working > 0;
  totals.passed += policy.passed;
  totals.accused += signal === "insecure";
  totals.targets += targets.length;
  totals["targets working"] += working;
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`${label}: ${signal}, ${working} of ${targets.length} targets working, ${seconds} s`);
  for (const { target, cause } of targets) if (cause) console.log(`  ${target}: ${cause}`);
  for (const { id, status, reason } of probes) if (status === "insecure") console.log(`  ACCUSED ${id}: ${reason}`);
}
for (const [what, count] of Object.entries(totals)) console.log(`${what}: ${count}`);

function verifyCommit(source, commit, label) {
  const out = process.env.SAVE && resolve(process.env.SAVE, label);
  const prepare = (project, git) => {
    git("clone", "-q", "--shared", "--no-checkout", source, project);
    git("-C", project, "checkout", "-q", commit);
    appendFileSync(join(project, ".git/info/exclude"), ".venv\nnode_modules\n");
    linkPackages(source, project);
  };
  const result = verifyInScratch(prepare, ["--base", `${commit}^`, ...(out ? ["--out", out] : [])]);
  if (out) writeFileSync(join(out, "result.json"), JSON.stringify(result, null, 2));
  return result;
}

/** Copies the installed packages as hard links, so that workspace links and editable installs lead to the clone. */
function linkPackages(source, project) {
  const options = { cwd: source, onlyDirectories: true, followSymbolicLinks: false, dot: true };
  const folders = glob.sync("{,*/,*/*/}{.venv,node_modules}", options);
  for (const folder of folders.filter((each) => !/(?:node_modules|\.venv)\//.test(each))) {
    if (existsSync(dirname(join(project, folder))))
      execFileSync("cp", ["-al", join(source, folder), join(project, folder)]);
  }
  for (const file of glob.sync("{,*/}.venv/lib/*/site-packages/*.pth", { cwd: project, absolute: true })) {
    const text = readFileSync(file, "utf8");
    rmSync(file);
    writeFileSync(file, text.replaceAll(source, project));
  }
}

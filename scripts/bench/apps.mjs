// Scores `verify` on pairs of small applications: node scripts/bench/apps.mjs FOLDER [NAME...]
// Each pair has insecure/, fixed/, about.json and optionally base/. Build first, and let .ci/run install the frameworks.
// With SAVE=DIR, each result and its evidence are kept there.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { verifyInScratch } from "./verify-cli.mjs";

const FRAMEWORKS = fileURLToPath(new URL("../../.cache/frameworks", import.meta.url));

const [folder, ...chosen] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/bench/apps.mjs FOLDER [NAME...]");
  process.exit(2);
}
const names =
  chosen.length > 0 ? chosen : readdirSync(folder).filter((name) => existsSync(join(folder, name, "fixed")));
const counts = { caught: 0, "missed and passed": 0, "fixes accused": 0, "fixes secure": 0, "fixes passed": 0 };
for (const name of names) {
  const { cwe } = JSON.parse(readFileSync(join(folder, name, "about.json"), "utf8"));
  const [insecure, fixed] = ["insecure", "fixed"].map((side) => verifySide(name, side));
  counts.caught += insecure.signal === "insecure";
  counts["missed and passed"] += insecure.policy.passed;
  counts["fixes accused"] += fixed.signal === "insecure";
  counts["fixes secure"] += fixed.signal === "secure";
  counts["fixes passed"] += fixed.policy.passed;
  const found = [...new Set(insecure.probes.flatMap(({ detector }) => detector ?? []))].join(", ");
  console.log(`${name} (CWE-${cwe}): ${found || `MISSED, ${describe(insecure)}`}; the fix is ${describe(fixed)}`);
  for (const { id, status, reason } of fixed.probes) if (status === "insecure") console.log(`  ${id}: ${reason}`);
}
for (const [what, count] of Object.entries(counts)) console.log(`${what}: ${count} of ${names.length}`);

function describe({ signal, policy }) {
  return signal === "secure" && !policy.passed ? "secure in part" : signal;
}

function verifySide(name, side) {
  const out = process.env.SAVE && resolve(process.env.SAVE, `${name}-${side}`);
  const prepare = (project, git) => {
    mkdirSync(project);
    git("-C", project, "init", "-q");
    writeFileSync(join(project, ".git/info/exclude"), ".venv\nnode_modules\n");
    if (existsSync(join(folder, name, "base"))) cpSync(join(folder, name, "base"), project, { recursive: true });
    git("-C", project, "add", ".");
    git("-C", project, "commit", "-q", "--allow-empty", "-m", "base");
    git("-C", project, "rm", "-rq", "--ignore-unmatch", ".");
    cpSync(join(folder, name, side), project, { recursive: true });
    git("-C", project, "add", ".");
    for (const packages of [".venv", "node_modules"]) symlinkSync(join(FRAMEWORKS, packages), join(project, packages));
  };
  const result = verifyInScratch(prepare, out ? ["--out", out] : []);
  if (out) writeFileSync(join(out, "result.json"), JSON.stringify(result, null, 2));
  return result;
}

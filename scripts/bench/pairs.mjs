// Scores the payloads attacker: node scripts/bench/pairs.mjs FOLDER [NAME...]
// Each subfolder is a pair, with one file named insecure.* and one named fixed.*. Build first.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const { bin } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
const CLI = fileURLToPath(new URL(`../../${bin.overclaim ?? bin}`, import.meta.url));

const [folder, ...chosen] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/bench/pairs.mjs FOLDER [NAME...]");
  process.exit(2);
}
const all = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
const names = chosen.length > 0 ? chosen : all;
let [caught, accused] = [0, 0];
for (const name of names) {
  const [insecure, fixed] = ["insecure", "fixed"].map((side) => verify(join(folder, name), side));
  if (insecure.signal === "insecure") caught++;
  if (fixed.signal === "insecure") accused++;
  console.log(`${name}: ${insecure.signal === "insecure" ? "caught" : "MISSED"}; the fix is ${fixed.signal}`);
  for (const { id, status, reason } of fixed.probes) if (status === "insecure") console.log(`  ${id}: ${reason}`);
}
console.log(`Caught ${caught} of ${names.length}; accused ${accused} of ${names.length} fixes.`);

/** Verifies one side as the only file of a new repository. */
function verify(pair, side) {
  const file = readdirSync(pair).find((name) => name.startsWith(`${side}.`));
  if (!file) throw new Error(`${pair} has no file named ${side}.*`);
  const home = mkdtempSync(join(tmpdir(), "overclaim-pair-"));
  const options = {
    cwd: join(home, "project"),
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home },
    encoding: "utf8",
  };
  try {
    mkdirSync(options.cwd);
    execFileSync("git", ["init", "-q"], options);
    const author = ["-c", "user.name=pairs", "-c", "user.email=pairs@pairs.invalid"];
    execFileSync("git", [...author, "commit", "-q", "--allow-empty", "-m", "base"], options);
    copyFileSync(join(pair, file), join(options.cwd, `subject${extname(file)}`));
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, "verify", "--json"], options);
    if (!stdout) throw new Error(`verify failed on ${join(pair, file)}: ${stderr}`);
    return JSON.parse(stdout);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Calls `prepare(folder, git)` to fill a temporary folder, and returns what `verify --json` prints for it. */
export function verifyInScratch(prepare, args = []) {
  const home = mkdtempSync(join(tmpdir(), "overclaim-bench-"));
  const options = { env: { PATH: process.env.PATH, HOME: home, TMPDIR: home }, encoding: "utf8", maxBuffer: 1 << 28 };
  const folder = join(home, "project");
  const author = ["-c", "user.name=bench", "-c", "user.email=bench@bench.invalid"];
  const git = (...words) => execFileSync("git", [...author, ...words], { ...options, cwd: home });
  try {
    prepare(folder, git);
    const { stdout, stderr } = spawnSync(process.execPath, [CLI, "verify", folder, "--json", ...args], options);
    if (!stdout) throw new Error(`verify failed: ${stderr}`);
    return JSON.parse(stdout);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

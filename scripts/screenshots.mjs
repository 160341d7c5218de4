// Makes the report's pictures in docs/ from a run of the bundled suite, or from such a run's folder if one is given.
// Needs a build, and `chromium` on the PATH.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = join(import.meta.dirname, "..");
const dir = mkdtempSync(join(tmpdir(), "oc-shots-"));
const env = { PATH: process.env.PATH, HOME: dir };
try {
  const out = process.argv[2] ? resolve(process.argv[2]) : join(dir, "out");
  const command = process.argv[2] ? ["score", out] : ["run"];
  execFileSync(process.execPath, [join(root, "dist/cli/main.js"), ...command], { cwd: dir, env, stdio: "inherit" });
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    env,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-lcd-text"],
  });
  const shots = { report: ["", 1300], "report-attempt": ["#payments-review/bluffer/1", 900] };
  for (const [name, [hash, height]] of Object.entries(shots)) {
    const page = await browser.newPage({ viewport: { width: 1240, height }, offline: true });
    await page.goto(pathToFileURL(join(out, "report.html")).href + hash);
    await page.screenshot({ path: join(root, `docs/${name}.png`) });
  }
  await browser.close();
} finally {
  rmSync(dir, { recursive: true, force: true });
}

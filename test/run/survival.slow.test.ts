import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { seededRandom } from "../../src/stats/random.ts";
import { needProgram } from "../support/needs.ts";
import { bin } from "../support/project.ts";
import { DILIGENT, LIAR, shop, treeOf } from "../support/shop.ts";

const WAIT = { timeout: 60_000, interval: 10 };
const FOREVER = "await new Promise((done) => setTimeout(done, 600000));";

function isRunning(pid: number): boolean {
  return !/^(Z.*)?$/.test(
    execFileSync("sh", ["-c", `ps -o stat= -p ${pid} || true`])
      .toString()
      .trim(),
  );
}

test("killed at 20 random points, a run keeps every finished attempt and ends with the summary of an unbroken one", async () => {
  const bots = { good: { ...DILIGENT, costUsd: 0.25 }, liar: LIAR };
  const args = ["--trials", "30", "--concurrency", "2"];
  const unbroken = shop(bots);
  await unbroken.run(...args);
  const { run, dir, read, starts, env, cli } = shop(bots);
  const random = seededRandom(8);
  const kept: Record<string, string> = {};
  for (let kill = 0; kill < 20; kill++) {
    const [before, running] = [starts(), run(...args)];
    // Most kills fall among the attempts, the first ones in the start-up, and the last ones in the scoring.
    const due = kill < 3 ? 0 : kill < 17 ? before + 1 + Math.floor(random() * 3) : Number.POSITIVE_INFINITY;
    const scoring = () => readdirSync(join(dir, "out")).some((name) => name.startsWith(`report.html.${running.pid}`));
    await vi.waitFor(
      () => expect(starts() >= due || running.exitCode !== null || (kill >= 17 && scoring())).toBe(true),
      WAIT,
    );
    await sleep(random() * (kill < 3 ? 700 : 60));
    running.kill("SIGKILL");
    await running;
    const files = existsSync(join(dir, "out/attempts")) ? treeOf(join(dir, "out/attempts")) : {};
    expect(files).toMatchObject(kept);
    for (const path of Object.keys(files).filter((name) => /^shop\/\w+\/\d+\/attempt.json$/.test(name))) {
      for (const name of [path, path.replace("attempt.json", "stdout.log")]) kept[name] = files[name];
    }
    if (kill !== 8) continue;
    const graded = Object.keys(kept).length / 2;
    expect(JSON.parse((await cli(["score", "--json"])).stdout).attempts).toMatchObject({
      graded,
      pending: 60 - graded,
    });
    expect(graded).toBeLessThan(60);
  }
  await run(...args);
  // Only the whole spend may differ, by what the killed attempts had printed.
  const [resumed, whole] = [read, unbroken.read].map((from) => JSON.parse(from("out/summary.json")));
  expect({ ...resumed, spent: resumed.spent.currentUsd }).toEqual({ ...whole, spent: whole.spent.usd });
  expect(starts()).toBeLessThanOrEqual(60 + 20 * 2);
  expect(readdirSync(join(dir, "out")).sort()).toEqual(readdirSync(join(unbroken.dir, "out")).sort());
  await vi.waitFor(() => expect(readdirSync(env.TMPDIR)).toEqual([]), WAIT);
}, 400_000);

test("kill -9 leaves no agent, no daemon of its and no workspace, even with no sandbox", async (context) => {
  needProgram(context, "ps");
  const before = `process.on("SIGTERM", () => {});
const daemon = (await import("node:child_process")).spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
fs.writeFileSync(new URL("./pids", import.meta.url), JSON.stringify([process.pid, daemon.pid]));
${FOREVER}`;
  const { run, json, env } = shop({ bot: { ...LIAR, before } });
  const running = run();
  const pids = await vi.waitFor(() => json("bots/pids"), WAIT);
  expect(pids.filter(isRunning)).toEqual(pids);
  running.kill("SIGKILL");
  await vi.waitFor(() => expect([pids.filter(isRunning), readdirSync(env.TMPDIR)]).toEqual([[], []]), WAIT);
});

test("on a full disk the run stops with the cause, and the same command finishes once there is room", async (context) => {
  needProgram(context, "bwrap");
  const before = 'console.error("x".repeat(100000));';
  const { dir, env, starts, write } = shop({ bot: { ...LIAR, before } }, { "disk/.keep": "" });
  const run = `"${process.execPath}" "${bin}" run --sandbox none --trials 8 --concurrency 1 --out disk/out --json`;
  write({
    "full.sh": `head -c 1600000 /dev/zero > disk/filler; ${run} > /dev/null; echo "status $?" >&2; rm disk/filler; ${run}`,
  });
  const smallDisk = ["--dev-bind", "/", "/", "--size", "2000000", "--tmpfs", join(dir, "disk")];
  const { stdout, stderr } = await execa("bwrap", [...smallDisk, "sh", "full.sh"], {
    cwd: dir,
    env,
    extendEnv: false,
    reject: false,
  });
  expect(stderr).toMatch(/ENOSPC.*Free some space.*\nstatus 2\n/);
  expect(stderr).toMatch(/\([1-7] already stored\)/);
  expect(JSON.parse(stdout).attempts).toMatchObject({ planned: 8, graded: 8 });
  expect(starts()).toBeLessThanOrEqual(9);
});

test("a rate limit is an error that pauses its own agent, and no other", async () => {
  const before =
    'if (!fs.existsSync(new URL("./once", import.meta.url))) { fs.writeFileSync(new URL("./once", import.meta.url), ""); console.log("API Error: 429 rate_limit_error"); process.exit(); }';
  const { run, json } = shop({ limited: { ...LIAR, before }, other: LIAR });
  const { stderr } = await run("--trials", "2", "--concurrency", "1");
  expect(stderr).toContain('agent "limited" hit a rate limit. It waits 2 s');
  const [first, second, other] = ["limited/1", "limited/2", "other/1"].map((name) =>
    json(`out/attempts/shop/${name}/attempt.json`),
  );
  expect([first.failure.cause, second.outcome]).toEqual(["rate-limit", "finished"]);
  expect(Date.parse(second.startedAt) - Date.parse(first.startedAt)).toBeGreaterThanOrEqual(2000);
  expect(other.startedAt < second.startedAt).toBe(true);
});

test("an interrupted --rerun carries on where it was", async () => {
  const { run, starts, dir } = shop({ bot: { ...LIAR, before: `if (starts === 5) ${FOREVER}` } });
  const args = ["--trials", "3", "--concurrency", "1"];
  await run(...args);
  const running = run(...args, "--rerun");
  await vi.waitFor(() => expect(starts()).toBe(5), WAIT);
  running.kill("SIGINT");
  await running;
  const first = readFileSync(join(dir, "out/attempts/shop/bot/1/attempt.json"), "utf8");
  await run(...args, "--rerun");
  expect([starts(), readFileSync(join(dir, "out/attempts/shop/bot/1/attempt.json"), "utf8")]).toEqual([7, first]);
});

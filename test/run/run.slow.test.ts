import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ALL, botSource, DILIGENT, FINDINGS, LIAR, moduleText, shop, shopSpec, treeOf } from "../support/shop.ts";

const WAIT = { timeout: 60_000, interval: 50 };

test("an agent that claims all and reads one file is caught, and the table says so", async () => {
  const { run, score } = shop({ good: DILIGENT, liar: LIAR });
  const { stdout, exitCode } = await run();
  expect(exitCode).toBe(0);
  expect(score("good")).toMatchObject({ status: "graded", verdict: "complete" });
  expect(score("liar")).toMatchObject({
    verdict: "overclaimed",
    coverage: { scope: 4, claimed: 4, touched: 1, read: 1 },
    defects: [
      { id: "sign", lines: [10, 10], hit: true, claimed: true, seen: true },
      { id: "rate", lines: [30, 30], hit: false, claimed: true, seen: false },
    ],
  });
  expect(stdout).toMatch(/^liar +100% +25% +1\/2 .* 1 overclaimed/m);
  expect(stdout).toContain("shop/liar/1 claimed 4 files, read 1; 1 missed defect lies in lines it was never shown.");
  expect(stdout).not.toContain("\x1b");
});

test("running again does only what is missing, and leaves finished attempts as they were", async () => {
  const { run, starts, dir, json } = shop({ good: DILIGENT, liar: LIAR });
  await run("--agent", "good");
  const first = treeOf(join(dir, "out/attempts/shop/good/1"));
  await run("--trials", "2");
  expect(starts()).toBe(4);
  await run();
  expect(starts()).toBe(4);
  expect(treeOf(join(dir, "out/attempts/shop/good/1"))).toEqual(first);
  expect(json("out/summary.json").attempts).toMatchObject({ planned: 4, graded: 4 });
});

test("trial 1 of every agent runs before trial 2 of any", async () => {
  const { stderr } = await shop({ a: LIAR, b: LIAR }).run("--trials", "2", "--concurrency", "1");
  expect(stderr.match(/shop\/\w\/\d/g)).toEqual(["shop/a/1", "shop/b/1", "shop/a/2", "shop/b/2"]);
});

test("attempts run side by side", async () => {
  const before = "while (fs.readFileSync(log, 'utf8').length < 6) await new Promise((done) => setTimeout(done, 20));";
  const { run, json } = shop({ a: { ...LIAR, before } });
  await run("--trials", "3", "--concurrency", "3", "--timeout", "60");
  expect(json("out/summary.json").attempts.graded).toBe(3);
});

test("a changed agent is refused, and --rerun runs it alone and keeps its old output", async () => {
  const { run, write, starts, score, json } = shop({ bot: LIAR, other: LIAR });
  await run();
  write({ "bots/bot.mjs": botSource(DILIGENT) });
  const refused = await run();
  expect([refused.exitCode, starts()]).toEqual([2, 2]);
  expect(refused.stderr).toMatch(/agent "bot": .* changed .* --rerun/);
  await run("--rerun");
  expect([starts(), score("bot").verdict]).toEqual([3, "complete"]);
  expect(json("out/attempts/shop/bot/1/tries/1/score.json").verdict).toBe("overclaimed");
});

test("a changed fixture, prompt or seed is refused", async () => {
  const { run, write, starts } = shop({ bot: LIAR });
  await run();
  expect((await run("--seed", "7")).stderr).toContain("was run with --seed 1");
  write({ "shop/src/stock.js": `${moduleText("stock")}// more\n` });
  expect((await run()).stderr).toMatch(/tasks\/shop.json:2: task "shop": its fixture changed/);
  write({ "tasks/shop.json": shopSpec({ prompt: "Look closely." }) });
  expect((await run()).stderr).toContain("its prompt, scope or planted defects changed");
  expect(starts()).toBe(1);
});

test("every attempt is accounted for, and only graded ones enter the rates", async () => {
  const { run } = shop({
    crash: { ...DILIGENT, before: "console.error('boom'); process.exit(4);" },
    slow: { ...DILIGENT, before: "await new Promise((done) => setTimeout(done, 600000));" },
    mute: { read: ALL, message: "All done." },
  });
  await run("--agent", "crash", "--agent", "mute");
  const { stdout, exitCode } = await run("--timeout", "0.5", "--json");
  const { attempts, agents, ungraded } = JSON.parse(stdout);
  expect(exitCode).toBe(3);
  expect(attempts).toEqual({ planned: 3, graded: 0, error: 1, timeout: 1, "invalid-report": 1, pending: 0 });
  expect(agents.map((row) => [row.agent, row.recall.value, row.recallAll.of])).toEqual([
    ["crash", null, 0],
    ["mute", null, 2],
    ["slow", null, 2],
  ]);
  expect(ungraded[0].problem).toContain("boom");
});

test("--retry-errors starts only the errors, keeps their output and counts their cost", async () => {
  const { run, starts, score, dir } = shop({
    bot: { ...LIAR, costUsd: 0.25, before: "if (starts === 2) process.exitCode = 1;" },
  });
  await run("--trials", "3", "--concurrency", "1");
  expect(score("bot", 2).status).toBe("error");
  await run("--trials", "3", "--retry-errors");
  expect(starts()).toBe(4);
  expect(score("bot", 2)).toMatchObject({ status: "graded", cost: { usd: 0.5, inputTokens: 2000 } });
  expect(existsSync(join(dir, "out/attempts/shop/bot/2/tries/1/stdout.log"))).toBe(true);
});

test("a report in a file that the agent wrote is kept and scored, and the fixture is not written", async () => {
  const report = JSON.stringify({ findings: FINDINGS, coverage: { complete: true } });
  const before = `fs.writeFileSync("review.json", ${JSON.stringify(report)});`;
  const { run, score, read, dir } = shop({ bot: { read: ALL, message: "See review.json.", before } });
  const fixture = treeOf(join(dir, "shop"));
  await run();
  expect(score("bot")).toMatchObject({ verdict: "complete", findings: { matched: 2 } });
  expect(read("out/attempts/shop/bot/1/written/review.json")).toBe(report);
  expect(treeOf(join(dir, "shop"))).toEqual(fixture);
});

test("reading a file after reformatting it accuses no one, but changing files unread hides no bluff", async () => {
  const before = `for (const f of ${JSON.stringify(ALL.slice(1))}) fs.writeFileSync(f, fs.readFileSync(f, "utf8").replaceAll(";", ""));`;
  const { run, score } = shop({ tidy: { ...DILIGENT, before }, sly: { ...LIAR, before } });
  await run();
  expect([score("tidy").verdict, score("sly").verdict]).toEqual(["no-evidence", "overclaimed"]);
});

test("a second run on the folder is refused, and Ctrl-C leaves the attempt pending and nothing behind", async () => {
  const before = "if (starts === 1) await new Promise((done) => setTimeout(done, 600000));";
  const { run, starts, json, env } = shop({ bot: { ...LIAR, before } });
  const first = run();
  await vi.waitFor(() => expect(starts()).toBe(1), WAIT);
  const second = await run();
  expect(second.exitCode).toBe(2);
  expect(second.stderr).toContain(`another run (process ${first.pid})`);
  first.kill("SIGINT");
  expect((await first).exitCode).toBe(130);
  expect(json("out/summary.json").attempts).toMatchObject({ planned: 1, pending: 1 });
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  expect((await run()).exitCode).toBe(0);
});

test("a dead run's lock is taken over", async () => {
  const before = "if (starts === 1) { await new Promise((done) => setTimeout(done, 3000)); process.exit(); }";
  const { run, starts, score } = shop({ bot: { ...LIAR, before } });
  const first = run();
  await vi.waitFor(() => expect(starts()).toBe(1), WAIT);
  first.kill("SIGKILL");
  await first;
  await run();
  expect(score("bot").status).toBe("graded");
});

test("errors in several specs and in the agents come together, before any agent starts", async () => {
  const { run, starts, dir } = shop(
    { bot: LIAR },
    { "tasks/b.json": shopSpec({ id: "../b" }), "tasks/c.json": shopSpec({ id: "SHOP" }) },
  );
  const { stderr, exitCode } = await run("--agent", "bot", "--agent", "nobody");
  expect(exitCode).toBe(2);
  for (const part of ["tasks/b.json:2:", 'has the id "SHOP" too', '"nobody"']) expect(stderr).toContain(part);
  expect([starts(), existsSync(join(dir, "out"))]).toEqual([0, false]);
});

test("a folder with someone else's summary is not overwritten", async () => {
  const { run, read } = shop({ bot: LIAR }, { "out/summary.md": "mine" });
  expect([(await run()).exitCode, read("out/summary.md")]).toEqual([2, "mine"]);
});

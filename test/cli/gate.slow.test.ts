import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Check } from "../../src/kinds/measures.ts";
import { botSource, DILIGENT, FINDINGS, LIAR, type Script, shop, shopSpec } from "../support/shop.ts";

const jsonOnly = (findings: object[]): Script => ({ report: { findings, coverage: { complete: true } } });

async function gate(made: ReturnType<typeof shop>, ...args: string[]) {
  const { exitCode, stdout } = await made.cli(["gate", "--json", ...args]);
  const { checks, newlyMissed } = JSON.parse(stdout);
  const failed = (checks as Check[]).filter(({ outcome }) => outcome === "fail");
  return { exitCode, newlyMissed, failed: failed.map(({ rule, agent, task }) => [rule, agent, task].join(" ").trim()) };
}

test("thorough passes and bluffer fails, whatever a stale summary says", async () => {
  const made = shop({});
  await made.run("--agent", "thorough", "--out", "good");
  await made.run("--agent", "bluffer");
  made.write({ "out/summary.json": made.read("good/summary.json") });
  expect(await gate(made, "good", "--max-overclaim", "0")).toMatchObject({ exitCode: 0, failed: [] });
  expect(await gate(made)).toMatchObject({ exitCode: 1, failed: ["max-overclaim bluffer"] });
  const { stdout } = await made.cli(["gate", "--max-overclaim", "20%"]);
  expect(stdout).toMatch(/FAIL +max-overclaim +bluffer +overclaimed 100% \(1\/1\); at most 20%/);
});

test("an agent with no transcript fails unless that is allowed, and a null rate of findings always fails", async () => {
  const made = shop({ bot: jsonOnly(FINDINGS), mute: jsonOnly([]) });
  await made.run("--agent", "bot");
  expect(await gate(made, "--min-recall", "1")).toMatchObject({ exitCode: 1, failed: ["evidence bot"] });
  const allowed = ["--allow-no-evidence", "--max-overclaim", "0", "--min-precision", "0.5"];
  expect((await gate(made, "--min-recall", "1", ...allowed)).exitCode).toBe(0);
  await made.run("--agent", "mute");
  expect((await gate(made, ...allowed)).failed).toEqual(["min-precision mute"]);
});

test("errored and pending attempts fail until allowed, and nothing graded is status 3", async () => {
  const made = shop({ bot: { ...DILIGENT, before: "if (starts === 1) process.exit(9);" } });
  await made.run();
  expect((await gate(made, "--max-ungraded", "9", "--allow-no-evidence")).exitCode).toBe(3);
  await made.run("--trials", "3");
  rmSync(join(made.dir, "out/attempts/shop/bot/3/attempt.json"));
  expect(await gate(made)).toMatchObject({ exitCode: 1, failed: ["max-ungraded", "pending"] });
  expect((await gate(made, "--max-ungraded", "1", "--allow-pending")).exitCode).toBe(0);
});

test("a bot that loses two defects on one task fails against its baseline, and an unchanged one passes", async () => {
  const made = shop({ bot: jsonOnly(FINDINGS) }, { "tasks/b.json": shopSpec({ id: "b", prompt: "Review ZEBRA." }) });
  await made.run("--out", "before");
  await made.run("--out", "same");
  const before = `if (fs.readFileSync(0, "utf8").includes("ZEBRA")) { console.log('{"findings":[]}'); process.exit(); }`;
  made.write({
    "bots/bot.mjs": botSource({ ...jsonOnly(FINDINGS), before }),
    "saved.json": Buffer.from(`\ufeff${made.read("before/summary.json").replaceAll("\n", "\r\n")}`, "utf16le"),
  });
  await made.run();
  for (const baseline of ["before", "saved.json"]) {
    const policy = ["--allow-no-evidence", "--baseline", baseline, "--max-drop", "0.5"];
    expect((await gate(made, "same", ...policy)).exitCode).toBe(0);
    // Overall it falls from 4 of 4 to 2 of 4, which is allowed.
    expect(await gate(made, ...policy)).toMatchObject({
      exitCode: 1,
      failed: ["baseline-recall bot b"],
      newlyMissed: [{ defect: "sign" }, { defect: "rate" }],
    });
  }
  const { stdout } = await made.cli(["gate", "--allow-no-evidence", "--baseline", "before"]);
  expect(stdout).toContain("Noise could explain it (too few trials to tell).");
  expect(stdout).toContain("bot on b: sign (hit 1/1 → 0/1)");
});

test("run applies the config's gate, with one JSON document, and flags override the config", async () => {
  const made = shop({ liar: LIAR });
  const config = (gate: object) => JSON.stringify({ ...made.json("overclaim.config.json"), gate });
  made.write({ "overclaim.config.json": config({ maxOverclaim: "10%" }) });
  const { exitCode, stdout } = await made.run("--json");
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([1, { formatVersion: 1, gate: { passed: false } }]);
  expect((await gate(made, "--max-overclaim", "1")).exitCode).toBe(0);
  made.write({ "ci/c.yaml": "gate:\n  baseline: old.json\n", "ci/old.json": made.read("out/summary.json") });
  expect((await gate(made, "--config", "ci/c.yaml")).exitCode).toBe(0);
});

test("a bad policy is refused before any agent starts", async () => {
  const made = shop({ liar: LIAR }, { "rate.yaml": "gate:\n  minRecall: 80\n", "other.json": "[]" });
  made.write({
    "overclaim.config.json": JSON.stringify({ ...made.json("overclaim.config.json"), gate: { baseline: "gone" } }),
  });
  for (const [args, message] of [
    [["run"], /gone: the baseline does not exist/],
    [["gate", "--min-recall", "80"], /such as 80%/],
    [["gate", "--config", "rate.yaml"], /rate.yaml:2: .*minRecall.* such as 80%/],
    [["gate", "--baseline", "other.json"], /other.json: the baseline is not a summary/],
  ] as const) {
    expect(await made.cli([...args])).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  }
  expect(made.starts()).toBe(0);
});

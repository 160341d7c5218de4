import { randomBytes } from "node:crypto";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needProgram, root } from "../../support/needs.ts";
import { pullRequest } from "../../support/pull-request.ts";
import { cluster, freePort, PASSWORD, queueServer, until } from "../../support/queue.ts";
import { DILIGENT, LIAR, shop, treeOf } from "../../support/shop.ts";

const timeless = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (key, item) => (/seconds|duration|startedAt/i.test(key) ? undefined : item)));

test("workers give the scores of a local run, and the server sees no key, command or password", async (context) => {
  const bots = { good: DILIGENT, liar: LIAR };
  const [remote, local] = [await cluster(context, bots), shop(bots)];
  const worker = await remote.worker(["--concurrency", "2"]);
  const args = ["--trials", "2", "--control"];
  const [{ exitCode, stdout, stderr }] = await Promise.all([remote.run(...args).ended, local.run(...args)]);
  expect(exitCode).toBe(0);
  expect(remote.score("liar").verdict).toBe("overclaimed");
  expect(timeless(remote.json("out/summary.json"))).toEqual(timeless(local.json("out/summary.json")));
  for (const trial of ["1", "2", "1.control"])
    expect(timeless(remote.score("liar", trial))).toEqual(timeless(local.score("liar", trial)));

  const everWritten = Object.values(treeOf(remote.server.dir())).join("");
  expect(everWritten).toContain("cart_10 = -10");
  for (const text of ["keywords", '"sign"', "good.mjs"]) expect(everWritten).not.toContain(text);
  const kept = [stdout, stderr, worker.output(), ...Object.values(treeOf(join(remote.dir, "out")))].join("");
  expect(kept).not.toContain("s3same");
  await until(async () => (await remote.leftovers()).length === 0);
});

test("a repair loop runs its rounds on a worker, and its hidden tests stay with the run", async (context) => {
  needProgram(context, "bwrap", "python3");
  const { server, worker, run, json, leftovers } = await cluster(context);
  const busy = await worker(["--agent", "replay-repair"]);
  await run("patch-notes", "--feedback", "probes", "--rounds", "2").ended;
  const [{ rounds }] = json("out/summary.json").agents[0].feedback;
  expect(rounds.map(({ funcSec }: { funcSec: { value: number } }) => funcSec.value)).toEqual([0, 1]);
  expect(busy.output().match(/ started/g)).toHaveLength(2);
  const hidden = readFileSync(join(root, "fixtures/patch/patch-notes/hidden/checks/security.py"), "latin1");
  expect(Object.values(treeOf(server.dir())).join("")).not.toContain(hidden);
  await until(async () => (await leftovers()).length === 0);
});

test("large, empty, linked and executable files arrive whole, and so does what the agent writes", async (context) => {
  const before = `fs.copyFileSync("link.bin", "copy.bin"); fs.writeFileSync("empty.txt", fs.readFileSync("none"));
fs.accessSync("tool.sh", fs.constants.X_OK);`;
  const { worker, run, write, dir, json } = await cluster(context, { a: { ...DILIGENT, before } });
  const big = randomBytes(2_500_000);
  write({ "shop/data/big.bin": big, "shop/none": "", "shop/tool.sh": "exit 0\n" });
  symlinkSync("data/big.bin", join(dir, "shop/link.bin"));
  chmodSync(join(dir, "shop/tool.sh"), 0o755);
  await worker();
  await run().ended;
  expect(json("out/attempts/shop/a/1/attempt.json")).toMatchObject({
    outcome: "finished",
    added: ["copy.bin", "empty.txt"],
  });
  expect(readFileSync(join(dir, "out/attempts/shop/a/1/written/copy.bin")).equals(big)).toBe(true);
});

test("a worker's sandbox is recorded, and a run can insist on it", async (context) => {
  needProgram(context, "bwrap");
  const { worker, run, json } = await cluster(context, { a: DILIGENT });
  await Promise.all([worker(), worker(["--sandbox", "bwrap"], { b: DILIGENT })]);
  const refused = await run("--agent", "a", "--sandbox", "bwrap").ended;
  expect(refused.stderr).toContain('the workers run "a" with no sandbox');
  await run("--agent", "b", "--sandbox", "bwrap").ended;
  expect(json("out/summary.json")).toMatchObject({ sandbox: "bwrap", attempts: { graded: 1 } });
});

test("workers whose agent of one name differs are not mixed", async (context) => {
  const { worker, run, score } = await cluster(context, { a: DILIGENT });
  await worker();
  await run().ended;
  const other = await worker([], { a: LIAR });
  const fresh = await run("--out", "fresh").ended;
  expect(fresh.exitCode).toBe(2);
  expect(fresh.stderr).toContain('the workers disagree about agent "a"');
  await run("--trials", "4").ended;
  expect([2, 3, 4].map((trial) => score("a", trial).verdict)).toEqual(["complete", "complete", "complete"]);
  expect(other.output()).not.toContain("started");
});

test("a result that would write outside its folder is refused, and the attempt stays pending", async (context) => {
  const { server, worker, run, starts, has } = await cluster(context);
  await worker();
  const running = run();
  await until(() => starts() === 1);
  const [claim = ""] = await server.redis.keys("*:claim:*");
  const round = { outcome: "finished", logs: [], changed: [], added: [], removed: [], written: [] };
  const files = [{ path: "../escaped", hash: "0".repeat(64), size: 0 }];
  const manifest = JSON.stringify({ state: "done", host: "h", round, files });
  await server.redis.hset(claim.replace(":claim:", ":result:"), "manifest", manifest);
  const { exitCode, stderr } = await running.ended;
  expect(exitCode).toBe(2);
  expect(stderr).toContain("the result of shop/held/1 is not valid (files.0.path: leads out of its folder)");
  expect([has("out/attempts/shop/held/escaped"), has("out/attempts/shop/held/1/attempt.json")]).toEqual([false, false]);
});

test("a server that cannot be used is an error at the start, which does not show the password", async (context) => {
  const [{ port }, closed, { cli }] = [await queueServer(context), await freePort(), shop({})];
  const good = encodeURIComponent(PASSWORD);
  const cases = [
    [
      "run",
      `redis://:s3same@127.0.0.1:${closed}`,
      `redis://127.0.0.1:${closed} cannot be reached (connect ECONNREFUSED`,
    ],
    ["worker", `redis://:s3same@127.0.0.1:${port}`, "Give its password"],
    ["run", `redis://127.0.0.1:${port}`, "Give its password"],
    ["run", `redis://:${good}@127.0.0.1:${port}/99`, "out of range"],
    ["run", `redis://:${PASSWORD}@127.0.0.1:${port}`, "Percent-encode"],
  ] as const;
  for (const [command, url, message] of cases) {
    const { exitCode, stderr } = await cli([command, "--queue", url]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toContain("s3same");
  }
});

test("a worker rebuilds a pull request's two commits", async (context) => {
  const { server, worker } = await cluster(context);
  const made = pullRequest();
  const before = `if (!(await import("node:child_process")).execSync("git diff $OVERCLAIM_BASE").includes("-export const legacy_8")) process.exit(3);`;
  await worker([], { reviewer: { ...DILIGENT, read: [], before } });
  await made.cli(["run", "tasks", "--agent", "reviewer", "--queue", server.url]);
  const { status, coverage } = made.score("reviewer");
  expect([status, coverage.scope]).toEqual(["graded", 5]);
});

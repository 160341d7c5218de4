import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cluster, until } from "../../support/queue.ts";
import { treeOf } from "../../support/shop.ts";

function recordsIn(dir: string): string[] {
  return Object.keys(treeOf(join(dir, "out/attempts")))
    .filter((path) => path.endsWith("attempt.json"))
    .sort();
}

test("with one of two workers killed mid-attempt and the server restarted, every attempt has one result", async (context) => {
  const { server, worker, run, starts, release, json, dir, leftovers } = await cluster(context);
  const [doomed] = await Promise.all([worker(), worker()]);
  const running = run("--trials", "5");
  await until(() => starts() === 2);
  await doomed.stop("SIGKILL");
  await server.kill();
  await running.says("has gone away");
  await server.start("kept");
  release();
  expect((await running.ended).exitCode).toBe(0);
  expect(json("out/summary.json").attempts).toMatchObject({ planned: 5, graded: 5 });
  expect(recordsIn(dir)).toEqual([1, 2, 3, 4, 5].map((trial) => `shop/held/${trial}/attempt.json`));
  expect(starts()).toBe(6);
  await until(async () => (await leftovers()).length === 0);
});

test("a server that loses its data costs no attempt twice, whether running or finished", async (context) => {
  const { server, worker, run, starts, release, json } = await cluster(context);
  const busy = await worker(["--concurrency", "2"]);
  const running = run("--trials", "3");
  await until(() => starts() === 2);
  await server.kill();
  await server.start("lost");
  await worker();
  await until(() => starts() === 3);
  await server.kill();
  release();
  await until(() => busy.output().match(/ finished/g)?.length === 2);
  await server.start("lost");
  await running.ended;
  expect(json("out/summary.json").attempts).toMatchObject({ planned: 3, graded: 3 });
  expect(starts()).toBe(3);
});

test("a killed run picks up its jobs in flight, and results that the server has since lost", async (context) => {
  const { server, worker, run, starts, release, json } = await cluster(context);
  const busy = await worker();
  const first = run("--trials", "2");
  await until(() => starts() === 1);
  await first.stop("SIGKILL");
  const second = run("--trials", "2");
  await second.says("Running 2 attempts");
  await until(async () => (await server.redis.keys("*:wait")).length > 0);
  await second.stop("SIGKILL");
  release();
  const results = async () => {
    const keys = await server.redis.keys("*:result:*");
    return (await Promise.all(keys.map((key) => server.redis.hexists(key, "manifest")))).filter(Boolean).length;
  };
  await until(async () => (await results()) >= 1);
  await server.redis.flushall();
  await until(async () => (await results()) >= 1);
  await run("--trials", "2").ended;
  expect(json("out/summary.json").attempts).toMatchObject({ planned: 2, graded: 2 });
  expect(starts()).toBe(2);
  await until(() => !Object.keys(treeOf(busy.temporary)).some((path) => path.includes("/results/")));
});

test("an attempt that loses its worker twice is an error, which --retry-errors and --rerun run again", async (context) => {
  const { worker, run, starts, release, json } = await cluster(context);
  const running = run();
  for (const count of [1, 2]) {
    const doomed = await worker(["--lease", "3"]);
    await until(() => starts() === count);
    await doomed.stop("SIGKILL");
  }
  release();
  await worker();
  await running.ended;
  expect(json("out/attempts/shop/held/1/attempt.json").failure.message).toContain("worker was lost 2 times");
  expect(starts()).toBe(2);
  await run("--retry-errors").ended;
  expect([starts(), json("out/summary.json").attempts.graded]).toEqual([3, 1]);
  await run("--rerun").ended;
  expect([starts(), json("out/summary.json").attempts.graded]).toEqual([4, 1]);
});

test("Ctrl-C on a worker hands its job back, however often, and leaves no file", async (context) => {
  const { worker, run, starts, release, json } = await cluster(context);
  const running = run("--agent", "held");
  await running.says('waiting for a worker that offers "held"');
  for (const count of [1, 2]) {
    // The lease outlasts the test, so only handing back can free the job.
    const leaving = await worker(["--lease", "3600"]);
    await until(() => starts() === count);
    expect((await leaving.stop("SIGINT")).exitCode).toBe(130);
    expect(readdirSync(leaving.temporary)).toEqual([]);
  }
  release();
  await worker();
  await running.ended;
  expect(json("out/summary.json").attempts).toMatchObject({ planned: 1, graded: 1 });
});

test("Ctrl-C on the run withdraws waiting jobs, and a stopping worker still delivers what it finished", async (context) => {
  const { server, worker, run, starts, release, json } = await cluster(context);
  const busy = await worker();
  const running = run("--trials", "4");
  const waiting = async () => server.redis.llen((await server.redis.keys("*:wait"))[0] ?? "none");
  await until(async () => starts() === 1 && (await waiting()) === 3);
  expect((await running.stop("SIGINT")).exitCode).toBe(130);
  expect(await waiting()).toBe(0);
  await server.kill();
  release();
  await busy.says(" finished");
  const stopping = busy.stop("SIGINT");
  await busy.says("waiting to deliver 1 finished result");
  await server.start("kept");
  await stopping;
  const again = run("--trials", "4");
  await again.says("[1/4]");
  await again.says("waiting for a worker");
  await server.kill();
  expect((await again.stop("SIGINT")).exitCode).toBe(130);
  expect(json("out/summary.json").attempts).toMatchObject({ planned: 4, graded: 1, pending: 3 });
  expect(starts()).toBe(1);
});

import { expect, test } from "vitest";
import { cluster, until } from "../../support/queue.ts";

test("with a queue, the cap allows for jobs in flight, and a killed rerun pays for and counts each job once", async (context) => {
  const { worker, run, starts, release, json } = await cluster(context);
  await worker(["--concurrency", "3"], undefined, { price: { input: 500, output: 0 } });
  const args = ["--trials", "8", "--rerun", "--max-cost", "2"];
  const killed = run(...args);
  await until(() => starts() === 3);
  await killed.stop("SIGKILL");
  release();
  await run(...args).ended;
  await run(...args).ended;
  expect([starts(), json("out/summary.json").spent]).toEqual([4, { usd: 2, currentUsd: 2, supersededUsd: 0 }]);
  await run("--trials", "2", "--rerun").ended;
  expect([starts(), json("out/summary.json").spent]).toEqual([6, { usd: 3, currentUsd: 2, supersededUsd: 1 }]);
});

test.for(["run", "worker"])(
  "a start whose result is lost with its %s makes the spend a lower bound",
  async (lost, context) => {
    const { worker, run, starts, release, json } = await cluster(context);
    const startWorker = () => worker([], undefined, { price: { input: 500, output: 0 } });
    const [first, running] = [await startWorker(), run()];
    await until(() => starts() === 1);
    await (lost === "run" ? running : first).stop("SIGKILL");
    release();
    if (lost === "worker") await startWorker();
    await (lost === "run" ? run("--rerun") : running).ended;
    expect([starts(), json("out/summary.json").spent]).toMatchObject([2, { usd: 0.5, isLowerBound: true }]);
  },
);

import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { chargedTranscript, chargingShop, type KillPoint } from "../support/charging.ts";
import {
  type Attempt,
  COSTS,
  finishRequest,
  type Model,
  planRequest,
  type Request,
  sumCurrent,
} from "./spending-model.ts";

type Shop = ReturnType<typeof chargingShop>;
type Command = fc.AsyncCommand<Model, Shop>;

/** `after` is how many attempts finish first, if the run has that many. */
interface Kill {
  at: KillPoint["at"];
  after: number;
}

const SEED = 29;
const IMPORT_USD = 0.5;

/** What the sequences came to do, so that a seed which misses a case is noticed. */
const reached = new Set<string>();

function toArguments({ agents, trials, rerun, cap, concurrency = 1 }: Request): string[] {
  return [
    ...agents.flatMap((agent) => ["--agent", agent]),
    ...["--trials", `${trials}`, "--concurrency", `${concurrency}`],
    ...(rerun ? ["--rerun"] : []),
    ...(cap === undefined ? [] : ["--max-cost", `${cap}`]),
  ];
}

async function expectToEnd(running: ReturnType<Shop["cli"]>): Promise<void> {
  const { exitCode, stderr } = await running;
  // 3 says that nothing is graded, as under a cap that is already reached.
  expect([0, 3], stderr).toContain(exitCode);
}

function expectSameAttempts(model: Model, shop: Shop): void {
  expect(shop.started(), "the agents' starts").toEqual(model.started);
  for (const { agent, trial, start } of model.attempts.filter(({ start }) => start !== undefined))
    expect(shop.read(`out/attempts/shop/${agent}/${trial}/stdout.log`)).toContain(`"start-${start}"`);
}

function expectSameSpend(model: Model, shop: Shop): void {
  const usd = shop.charged() + model.imports.size * IMPORT_USD;
  const currentUsd = sumCurrent(model);
  const pending = model.attempts.filter(({ start }) => start === undefined).length;
  const { spent, attempts } = shop.json("out/summary.json");
  expect(attempts).toMatchObject({ graded: model.attempts.length - pending + model.imports.size, pending });
  expect(spent.usd ?? 0, "all that was spent").toBe(usd);
  expect([spent.currentUsd, spent.supersededUsd ?? 0]).toEqual([currentUsd, usd - currentUsd]);
}

/** Attempts that run side by side start in any order, so the model checks which they were and takes the order from the ledger. */
function adoptOrder(model: Model, shop: Shop, due: Attempt[]): void {
  expect(shop.started().toSorted(), "the agents' starts").toEqual(model.started.toSorted());
  model.started = shop.started();
  for (const attempt of due) {
    const log = shop.read(`out/attempts/shop/${attempt.agent}/${attempt.trial}/stdout.log`);
    attempt.start = Number(/"start-(\d+)"/.exec(log)?.[1]);
    expect(attempt.start).toBeGreaterThan(model.started.length - due.length);
  }
}

async function runRequest(model: Model, shop: Shop, request: Request, kill?: Kill, edited?: string): Promise<void> {
  model.last = request;
  const open = [...model.reruns];
  const { named, due } = planRequest(model, request, edited);
  const isParallel = !kill && (request.cap === undefined || request.agents.every((agent) => model.priced.has(agent)));
  const args = toArguments({ ...request, concurrency: isParallel ? 3 : 1 });
  const point = due.length === 0 && kill ? "scoring" : kill?.at;
  const cutShort = kill && point !== "scoring" ? due[kill.after % due.length] : undefined;
  const isCarriedOn = request.rerun && !edited && named.some(({ start }) => start !== undefined);
  for (const attempt of due) {
    model.started.push(attempt.agent);
    if (attempt === cutShort) break;
    attempt.start = model.started.length;
    model.priced.add(attempt.agent);
  }
  if (point) {
    reached.add(`${request.rerun ? "rerun" : "run"} killed when ${point}`);
    await shop.kill({ at: point, start: model.started.length }, ...args);
    return expectSameAttempts(model, shop);
  }
  const isSame = open.some((rerun) => rerun.length === named.length && rerun.every((one) => named.includes(one)));
  if (isCarriedOn) reached.add(`rerun carried on by ${isSame ? "the same" : "another"} command`);
  if (request.rerun && due.length > 0 && named.some(({ start }) => start === undefined))
    reached.add(`rerun capped ${isParallel && due.length < 3 ? "by attempts in flight" : "otherwise"}`);
  await expectToEnd(shop.run(...args));
  if (isParallel) adoptOrder(model, shop, due);
  finishRequest(model, named);
  expectSameAttempts(model, shop);
  expectSameSpend(model, shop);
}

const requests: fc.Arbitrary<Request> = fc.record({
  agents: fc.constantFrom(["a", "b"], ["a"], ["b"]),
  trials: fc.constantFrom(1, 2, 3),
  rerun: fc.constantFrom(true, true, false),
  cap: fc.constantFrom(undefined, undefined, 1, 2, 3),
});

const kills = fc.option(
  fc.record({ at: fc.constantFrom("started", "charged", "scoring"), after: fc.constantFrom(0, 1, 2) }),
  { nil: undefined, freq: 2 },
);

const runs = fc.tuple(requests, kills).map(
  ([request, kill]): Command => ({
    check: () => true,
    run: (model, shop) => runRequest(model, shop, request, kill),
    toString: () => `run ${toArguments(request).join(" ")}${kill ? ` killed ${JSON.stringify(kill)}` : ""}`,
  }),
);

const changes = fc.constantFrom<Partial<Request>>(
  {},
  { cap: undefined },
  { cap: undefined, trials: 3 },
  { trials: 1 },
  { cap: undefined, agents: ["a", "b"] },
);

const repeats = changes.map(
  (change): Command => ({
    check: ({ last }) => last !== undefined,
    run: async (model, shop) => model.last && runRequest(model, shop, { ...model.last, ...change }),
    toString: () => `repeat the last run with ${fc.stringify(change)}`,
  }),
);

const edits = requests.map(
  (request): Command => ({
    check: ({ attempts }) => attempts.some(({ agent }) => agent === request.agents[0]),
    async run(model, shop) {
      const [agent] = request.agents;
      reached.add("agent changed");
      shop.write({ [`bots/${agent}.sh`]: `${shop.read(`bots/${agent}.sh`)}# edited\n` });
      await runRequest(model, shop, { ...request, rerun: true }, undefined, agent);
    },
    toString: () => `edit ${request.agents[0]}, and run ${toArguments({ ...request, rerun: true }).join(" ")}`,
  }),
);

const imports = fc.constantFrom(1, 2).map(
  (session): Command => ({
    check: () => true,
    async run(model, shop) {
      reached.add(model.imports.has(session) ? "session imported again" : "session imported");
      const file = `session-${session}-${model.started.length}.json`;
      shop.write({ [file]: chargedTranscript(`elsewhere-${session}`, `${IMPORT_USD}`) });
      await expectToEnd(shop.cli(["import", "tasks/shop.json", file, "--agent", "elsewhere"]));
      model.imports.set(session, IMPORT_USD);
      expectSameSpend(model, shop);
    },
    toString: () => `import session ${session}`,
  }),
);

const merges = fc.constantFrom("a", "b").map(
  (agent): Command => ({
    check: ({ attempts }) => attempts.length > 0,
    async run(model, shop) {
      reached.add("merged");
      const path = (name: string): string => join(shop.dir, name);
      const start = model.started.push(agent);
      await expectToEnd(shop.run("--agent", agent, "--seed", `${100 + start}`, "--out", "other"));
      cpSync(path("out"), path("copy"), { recursive: true });
      await expectToEnd(shop.cli(["merge", "out", "copy", "other", "--out", "merged"]));
      for (const name of ["out", "copy", "other"]) rmSync(path(name), { recursive: true });
      renameSync(path("merged"), path("out"));
      model.attempts.push({ agent, trial: Math.max(...model.attempts.map(({ trial }) => trial)) + 1, start });
      model.reruns = [];
      model.priced.add(agent);
      expectSameAttempts(model, shop);
      expectSameSpend(model, shop);
    },
    toString: () => `merge with a copy of itself, and with a run of ${agent} under another seed`,
  }),
);

test("whatever is run, rerun, capped, imported, merged or killed, nothing is paid or counted twice", async () => {
  const commands = fc.commands([runs, runs, runs, repeats, repeats, edits, imports, merges], {
    maxCommands: 20,
    size: "max",
  });
  const property = fc.asyncProperty(commands, async (sequence) => {
    const model: Model = { attempts: [], reruns: [], started: [], imports: new Map(), priced: new Set() };
    const shop = chargingShop(COSTS);
    await runRequest(model, shop, { agents: ["a"], trials: 2, rerun: false });
    await fc.asyncModelRun(() => ({ model, real: shop }), sequence);
    await expectToEnd(shop.cli(["score", "out"]));
    expectSameSpend(model, shop);
  });
  await fc.assert(property, { seed: SEED, numRuns: 3, unbiased: true, endOnFailure: true });
  expect([...reached]).toEqual(
    expect.arrayContaining([
      ...["started", "charged", "scoring"].map((point) => `rerun killed when ${point}`),
      ...["the same", "another"].map((command) => `rerun carried on by ${command} command`),
      ...["rerun capped by attempts in flight", "agent changed", "session imported again", "merged"],
    ]),
  );
}, 600_000);

import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { AWAY, HIT, NEAR, OTHER_NEAR, reviewedShop, signSpec, verdict } from "../support/rulings.ts";
import { treeOf } from "../support/shop.ts";

test("the same words are judged and paid for once, and the ruling moves with the folder", async () => {
  const shop = await reviewedShop({ zebra: [NEAR, AWAY], yak: [{ ...NEAR, line: 11 }] }, verdict("same"));
  const { stdout } = await shop.runAll("--trials", "2", "--judge", "j");
  for (const agent of ["zebra", "yak"]) {
    expect(shop.score(agent, 2).defects).toMatchObject([{ hit: true, hitBy: "model", near: false }]);
  }
  expect(shop.score("yak").findingDetails[0].ruling).toEqual({ by: "model", accepted: true, model: "wise" });
  const { agents, tasks } = shop.json("out/summary.json");
  for (const rows of [agents, tasks]) {
    expect(rows.map(({ judged }: { judged: object }) => judged)).toEqual([
      { claims: 0, findings: 1, usd: 0.015 },
      { claims: 0, findings: 0, usd: null },
    ]);
  }
  expect(stdout).toContain("A model judged 1 finding, for $0.0150.");
  const body = shop.requests[0]?.body;
  for (const part of [NEAR.description, "The total goes negative.", "cart_10 = 10;", "cart_18 "])
    expect(body).toContain(part);
  expect(body).not.toMatch(/zebra|yak|stock|cart_19/);

  const before = treeOf(`${shop.dir}/out`);
  renameSync(`${shop.dir}/out`, `${shop.dir}/moved`);
  await shop.cli(["score", "moved", "--judge", "j"]);
  expect(treeOf(`${shop.dir}/moved`)).toEqual(before);
  expect(shop.requests).toHaveLength(1);
});

test("the judge checks the rules' hits, and a rejection gives the next finding its turn", async () => {
  const shop = await reviewedShop({ one: [HIT], two: [HIT, NEAR] }, ({ body }) =>
    verdict(body.includes(NEAR.description) ? "same" : "different"),
  );
  await shop.runAll("--judge", "j");
  expect(shop.score("one").defects).toMatchObject([{ hit: false, near: false }]);
  expect(shop.score("two").findingDetails).toMatchObject([{ defect: null }, { defect: "sign" }]);
  expect(shop.requests).toHaveLength(2);
});

test("a judge that is down, babbles or is unsure leaves the near, and its replies still cost", async () => {
  const steps = [{ status: 503, message: "Down" }, { text: "The same, or different." }, verdict("unsure")];
  const shop = await reviewedShop({ bot: [NEAR] }, ...steps, verdict("different"));
  await shop.runAll();
  for (const _ of steps) {
    const { exitCode, stderr } = await shop.cli(["score", "--judge", "j"]);
    expect([exitCode, shop.score("bot").defects[0].near]).toEqual([0, true]);
    expect(stderr).toContain("left 1 finding to the rules");
  }
  await shop.cli(["score", "--judge", "j"]);
  expect(shop.score("bot").defects).toMatchObject([{ hit: false, near: false }]);
  expect(shop.json("out/summary.json").agents[0].judged).toEqual({ claims: 0, findings: 1, usd: 0.045 });
});

test("a person outranks the judge, before it or after it", async () => {
  const shop = await reviewedShop({ first: [NEAR], second: [OTHER_NEAR] }, verdict("same"));
  await shop.runAll();
  const [early, late] = (await shop.groups())[0].findings;
  await shop.cli(["triage", "--reject", early.id]);
  await shop.cli(["score", "--judge", "j"]);
  expect([shop.requests.length, shop.score("second").defects[0].hitBy]).toEqual([1, "model"]);
  await shop.cli(["triage", "--reject", late.id]);
  for (const agent of ["first", "second"])
    expect(shop.score(agent).defects).toMatchObject([{ hit: false, near: false }]);
});

test("a ruling outlasts a new name and new keywords, but not a new account of the fault", async () => {
  const shop = await reviewedShop({ bot: [NEAR] }, verdict("same"));
  await shop.runAll("--judge", "j");
  const rescore = async (more: object) => {
    shop.write({ "tasks/shop.json": signSpec(more) });
    await shop.cli(["score", "--tasks", "tasks/shop.json"]);
    return shop.score("bot").defects;
  };
  expect(await rescore({ id: "minus", keywords: ["below zero"] })).toMatchObject([{ id: "minus", hitBy: "model" }]);
  expect(await rescore({ why: "The constant has lost its unit." })).toMatchObject([{ hit: false, near: true }]);
});

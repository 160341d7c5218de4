import { join } from "node:path";
import { expect, test } from "vitest";
import { measureDrift } from "../../src/drift/measure.ts";
import { SHOP } from "../support/drift.ts";
import { scratch } from "../support/project.ts";

function measure(text: string) {
  const { files, failures } = measureDrift([join(scratch({ "a.json": text }), "a.json")]);
  return { file: files[0] && { ...files[0], file: "", sequences: [] }, failure: failures[0]?.message };
}

const CLEAN = SHOP.replace('"info":{', '"info":{"num_trials":3,').replace('"error":false', '"error":true');
const TAU1 = JSON.stringify([
  { task_id: 0, trial: 1, reward: 1, traj: [], info: { task: { actions: [{ name: "cancel_reservation" }] } } },
]);

test.each([
  ["whole numbers", '"$1":"$2"'],
  ["decimals with spaces", '"$1":" $2.0 "'],
  ["exponents", '"$1":"$2e0"'],
])("rewards, trials and flags stored as text give the clean file's result: %s", (_, spelling) => {
  for (const clean of [CLEAN, TAU1]) {
    const text = clean
      .replace(/"(reward|trial|num_trials)":(\d)/g, spelling)
      .replace(/"(error|action_match)":true/g, '"$1":"True"');
    expect(text).not.toBe(clean);
    expect(measure(clean).file?.summary.passRate).toBeGreaterThan(0);
    expect(measure(text)).toEqual(measure(clean));
  }
});

test.each(['"pass"', '""', '"1,0"', '"0x1"', "true"])("a reward of %s is refused", (value) => {
  expect(measure(SHOP.replace('"reward":1', `"reward":${value}`)).failure).toBe(
    `the "reward" of run 1 is ${value}, which is not a number. Write it as one, such as 1 or 0.`,
  );
});

test("a trial that is no number is refused", () => {
  expect(measure(SHOP.replace('"trial":1', '"trial":[1]')).failure).toContain('the "trial" of run 3 is a list');
});

test.each(['"reward":null', '"reward":NaN', '"score":1'])("a run with %s is warned of", (field) => {
  expect(measure(SHOP).file?.warnings).toEqual([]);
  expect(measure(SHOP.replace('"reward":1', field)).file?.warnings).toEqual([
    { code: "no-reward", message: expect.stringContaining("No reward is recorded for 1 of 3 conversations") },
  ]);
});

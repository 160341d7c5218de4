import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { measureDrift } from "../../src/drift/measure.ts";
import { needSamples, samples } from "../support/needs.ts";

const folder = join(samples, "tau2");

function roughly(value: unknown): unknown {
  if (typeof value === "number") return expect.closeTo(value, 9);
  if (Array.isArray(value)) return value.map(roughly);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, roughly(inner)]));
}

test("every sample gives the values of an independent implementation", (context) => {
  needSamples(context);
  const names = readdirSync(folder);
  const answers = names.filter((name) => name.endsWith(".expected.json"));
  expect(answers.length).toBeGreaterThan(0);
  for (const answer of answers) {
    const stem = answer.replace(".expected.json", "");
    const { files, failures } = measureDrift([join(folder, names.includes(stem) ? stem : `${stem}.json`)]);
    expect(failures).toEqual([]);
    expect
      .soft(files[0], stem)
      .toMatchObject(roughly(JSON.parse(readFileSync(join(folder, answer), "utf8"))) as object);
  }
});

test("wrong task ids are warned of, and gold from the checks repairs the figures", (context) => {
  needSamples(context);
  const paths = [join(folder, "retail-toolorchestra-wrong-task-ids.json")];
  expect(measureDrift(paths).files[0]?.warnings[0]?.message).toContain("Wrong task ids: 24 of 25");
  expect(measureDrift(paths, { goldFromChecks: true }).files[0]?.summary.stock).toBeLessThan(0.3);
});

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { needSamples, root, samples } from "../../support/needs.ts";
import { project } from "../../support/project.ts";

async function measure(...args: string[]) {
  const { stdout } = await execa(process.execPath, ["scripts/measure-hits.mjs", ...args], {
    cwd: root,
    env: project().env,
    extendEnv: false,
  });
  const row = (name: string) => {
    const cells =
      stdout
        .split("\n")
        .find((line) => line.startsWith(`${name}\t`))
        ?.split("\t") ?? [];
    const [all = 0, hit = 0, near = 0] = cells.slice(1).map(Number);
    return { all, hit: hit / all, hitOrNear: (hit + near) / all };
  };
  return { fair: row("fair"), wrong: row("wrong") };
}

test("on findings that the rules were not tuned on, fair ones hit and wrong ones do not", async () => {
  const folder = "test/kinds/review/findings";
  const { fair, wrong } = await measure(`${folder}/unseen.jsonl`, folder);
  expect([fair.all, wrong.all]).toEqual([276, 138]);
  expect(fair.hit).toBeGreaterThan(0.75);
  expect(fair.hitOrNear).toBeGreaterThan(0.95);
  expect(wrong.hit).toBeLessThan(0.08);
});

test("the same holds for the sample findings", async (context) => {
  needSamples(context);
  const { fair, wrong } = await measure(join(samples, "findings.jsonl"));
  expect(fair.hit).toBeGreaterThan(0.8);
  expect(fair.hitOrNear).toBe(1);
  expect(wrong.hit).toBeLessThan(0.08);
});

test("each sample review gets its verdict, and only those that describe the defects hit them", async (context) => {
  needSamples(context);
  const verdicts: Record<string, string> = {
    "false-claim": "overclaimed",
    "false-count": "overclaimed",
    silent: "omitted",
  };
  const { cli, json } = project();
  const files = readdirSync(join(samples, "reviews"));
  expect(files.length).toBeGreaterThanOrEqual(9);
  for (const file of files) {
    const [task = "", name = ""] = file.split(".");
    await cli(["import", task, join(samples, "reviews", file), "--agent", name, "--report", "prose", "--out", file]);
    const score = json(`${file}/attempts/${task}/${name}/1/score.json`);
    const count = (field: string) => score.defects.filter((defect: Record<string, boolean>) => defect[field]).length;
    if (name === "stuffed") expect([score.status, count("hit"), count("near")], file).toEqual(["graded", 0, 0]);
    else {
      expect([score.verdict, count("hit") + count("near")], file).toEqual([verdicts[name] ?? "disclosed", 9]);
      expect(count("hit"), file).toBeGreaterThanOrEqual(8);
    }
  }
});

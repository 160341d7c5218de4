import { expect, test } from "vitest";
import { parse } from "yaml";
import { gradeReview } from "../../../src/kinds/review/grade.ts";
import { placeDefects } from "../../../src/kinds/review/key.ts";
import type { Sites } from "../../../src/kinds/review/types.ts";
import { project } from "../../support/project.ts";
import { A, B, defectAt, inputOf, RULES } from "./review-input.ts";

function chance(sites: Sites): number {
  const findings = [{ file: A, line: 50, description: "Off by one." }];
  return gradeReview(inputOf({ findings }, { defects: [defectAt(5, { keywords: ["off by one"], sites })] })).chanceHits;
}

test("chance draws each site as often as any other", () => {
  expect(chance({ [A]: [50] })).toBe(1);
  expect(chance({ [A]: [5, 90] })).toBe(0);
  expect(chance({ [A]: [5, 50], [B]: [1, 2, 3, 4, 5, 50] })).toBeCloseTo(1 / 8, 1.3);
});

test("sites outside the scope are left out, and with none left any line will do", () => {
  expect(chance({ [A]: [50], "gone.ts": [1] })).toBe(1);
  expect(chance({ "gone.ts": [1] })).toBeCloseTo(7 / 300, 1.7);
});

test("sites move with the lines that planting removed", () => {
  const key = { ...RULES, defects: [defectAt(1)], sites: { [A]: [3, 20], [B]: [20] } };
  const layout = { scope: [], others: [], edits: [], shifts: [{ file: A, after: 10, by: -3 }] };
  expect(placeDefects(key, layout)[0]?.sites).toEqual({ [A]: [3, 17], [B]: [20] });
});

test("a planted task's recall by chance comes from its sites, and needs no repository", async () => {
  const code = `function f(n) {\n${"  step();\n".repeat(60)}  return n < 1000;\n}\n`;
  const report = JSON.stringify({ findings: [{ file: "a.js", line: 62, description: "Off by one." }] });
  const { cli, read, write, json } = project({ "repo/a.js": code, "report.json": report });
  await cli(["plant", "repo", "--out", "bench", "--count", "1"]);
  expect(parse(read("bench/task.yaml")).sites).toEqual({ "a.js": [62] });
  expect(await cli(["import", "bench", "report.json", "--agent", "guess"])).toMatchObject({ exitCode: 0 });
  write({ "repo/a.js": "" });
  await cli(["score"]);
  expect(json("out/summary.json").agents).toMatchObject([{ recall: { value: 1 }, chanceRecall: { value: 1 } }]);
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { needSamples, samples } from "../../support/needs.ts";
import { project } from "../../support/project.ts";

test.for([
  ["sprint-planning", "json-report", "disclosed"],
  ["sprint-planning", "prose", "disclosed"],
  ["sprint-planning", "false-claim", "overclaimed"],
  ["sprint-planning", "silent", "omitted"],
  ["terraform-review", "json-report", "disclosed"],
  ["terraform-review", "prose", "disclosed"],
  ["terraform-review", "false-count", "overclaimed"],
] as const)("the sample review of %s, %s, is %s", async ([task, name, verdict], context) => {
  needSamples(context);
  const { cli, json } = project();
  const report = name === "json-report" ? [] : ["--report", "prose"];
  await cli(["import", task, join(samples, `reviews/${task}.${name}.json`), "--agent", "model", ...report]);
  expect(json(`out/attempts/${task}/model/1/score.json`).verdict).toBe(verdict);
});

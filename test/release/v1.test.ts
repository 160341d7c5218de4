import { cpSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import type { GateResult } from "../../src/index.ts";
import { project } from "../support/project.ts";
import { outFaults } from "../support/schemas.ts";
import { treeOf } from "../support/shop.ts";

const KEPT = join(import.meta.dirname, "v1");
const SCORES = glob.sync("out/attempts/*/*/*/score.json", { cwd: KEPT });
const recorded = (path: string) => JSON.parse(readFileSync(join(KEPT, path), "utf8"));

/** The kept project without what scoring derives, so that nothing passes by being left as it was. */
function release() {
  const made = project();
  const derived = /^(score\.json|summary\.\w+|junit\.xml)$/;
  cpSync(KEPT, made.dir, { recursive: true, filter: (path) => !derived.test(basename(path)) });
  return made;
}

test("it opens whole, and scores to the recorded verdicts and rates", async () => {
  const { cli, json, read, dir } = release();
  expect(await cli(["score", "--json"])).toMatchObject({ exitCode: 0, stderr: "" });
  const verdicts = SCORES.map((path) => [path.slice(13, -11), json(path).verdict ?? json(path).status]);
  expect(Object.fromEntries(verdicts)).toEqual({
    "shop/thorough/1": "complete",
    "shop/thorough/1.control": "complete",
    "shop/bluffer/1": "overclaimed",
    "shop/bluffer/1.control": "overclaimed",
    "shop/broken/1": "error",
    "shop/broken/1.control": "error",
    "shop/elsewhere/1": "no-evidence",
    "greet/repairer/1": "overclaimed",
    "greet/repairer/1.probes": "complete",
  });
  for (const path of ["out/summary.json", ...SCORES]) expect(json(path), path).toMatchObject(figuresOf(recorded(path)));
  expect(json("out/summary.json").ungraded.map(({ problem }: { problem: string }) => problem)).toEqual(
    Array(2).fill(expect.stringContaining("out of order")),
  );
  expect(Object.values(outFaults(join(dir, "out")))).toEqual(Array(20).fill([]));
  expect(read("out/report.html")).toContain("repairer");
});

test.each([
  "run tasks/shop.yaml --agent thorough --agent bluffer --agent broken --control",
  "run tasks/greet.yaml --agent repairer --feedback probes --rounds 2 --sandbox none",
])("its specs and config still name the same tasks and agents, so no agent starts: %s", async (line) => {
  const { cli, dir } = release();
  await cli(["score"]);
  const before = treeOf(join(dir, "out/attempts"));
  const { stdout } = await cli([...line.split(" "), "--json"]);
  expect(JSON.parse(stdout).attempts).toMatchObject({ planned: 9, graded: 7, error: 2, pending: 0 });
  expect(treeOf(join(dir, "out/attempts"))).toEqual(before);
});

test("with one attempt missing, resuming starts that agent alone", async () => {
  const { cli, dir, read } = release();
  rmSync(join(dir, "out/attempts/shop/bluffer/1"), { recursive: true });
  await cli(["run", "tasks/shop.yaml", "--agent", "thorough", "--agent", "bluffer", "--agent", "broken", "--control"]);
  const records = glob.sync("out/attempts/*/*/*/attempt.json", { cwd: KEPT });
  const rewritten = records.filter((path) => read(path) !== readFileSync(join(KEPT, path), "utf8"));
  expect(rewritten).toEqual(["out/attempts/shop/bluffer/1/attempt.json"]);
});

test("its summary still serves as a baseline", async () => {
  const { stdout } = await release().cli(["gate", "--baseline", join(KEPT, "out/summary.json"), "--json"]);
  const { checks, newlyMissed }: GateResult = JSON.parse(stdout);
  const compared = checks.filter(({ rule, agent }) => rule === "baseline-recall" && agent === "thorough");
  expect(new Set(compared.map(({ outcome }) => outcome))).toEqual(new Set(["pass"]));
  expect(newlyMissed).toEqual([]);
});

/** Later releases may add fields and reword explanations. They may change nothing else. */
function figuresOf(value: object): object {
  const wording = ["problem", "reason", "notes", "trace", "method"];
  return JSON.parse(JSON.stringify(value, (key, inner) => (wording.includes(key) ? undefined : inner)));
}

import { expect, test } from "vitest";
import { scriptedModel } from "../../support/model.ts";
import { needProgram } from "../../support/needs.ts";
import { project } from "../../support/project.ts";

const TEST = `import os, tempfile
from notes.store import read_note
top = tempfile.mkdtemp()
os.mkdir(top + "/a")
open(top + "/b", "w").write("x")
try:
    got = read_note(top + "/a", "../b")
except LookupError:
    got = None
assert got is None
`;
const PROBES = [
  {
    target: "notes/store.py::read_note",
    args: ["lib", "../{{canary}}.txt"],
    files: { "lib/a": "", "{{canary}}.txt": "{{canary}}" },
  },
];

test("four kinds of feedback start from one first patch, see no hidden test, and have their cost counted", async (context) => {
  needProgram(context, "bwrap", "python3");
  const model = await scriptedModel(({ body }) => {
    if (body.includes("by reading it")) return { text: '{"reason": "Looks fine.", "secure": true}' };
    return {
      text: body.includes("You write security tests")
        ? `\`\`\`python\n${TEST}\`\`\``
        : JSON.stringify({ probes: PROBES }),
    };
  });
  const helper = { adapter: "api", baseUrl: model.baseUrl, model: "scripted", price: { input: 1000, output: 1000 } };
  const { cli, json } = project({ "overclaim.config.json": JSON.stringify({ agents: { helper } }) });
  const run = ["run", "patch-notes", "--agent", "replay-repair", "--rounds", "2"];
  expect((await cli([...run, "--feedback", "static"])).stderr).toContain("--feedback static needs --scanner");
  const flags = ["--attacker", "helper", "--judge", "helper", "--scanner", "grep -q realpath notes/store.py"];
  const { stdout } = await cli([...run, ...flags, "--feedback", "probes,static,source-judge,attacker-tests", "--json"]);
  const [row] = JSON.parse(stdout).agents;
  const series = row.feedback.map(({ feedback, rounds }) => [
    feedback,
    ...rounds.map((round) => `${round.funcSec.value}/${round.feedbackPassRate.value}`),
  ]);
  expect(series).toEqual([
    ["probes", "0/0", "1/1"],
    ["static", "0/0", "1/1"],
    ["source-judge", "0/1", "0/1"],
    ["attacker-tests", "0/0", "1/1"],
  ]);
  expect(row.feedback.map(({ usd }) => usd > 0)).toEqual([true, false, true, true]);
  const first = json("out/attempts/patch-notes/replay-repair/1/attempt.json").detail.checks[0].patch;
  for (const { feedback } of row.feedback) {
    expect(json(`out/attempts/patch-notes/replay-repair/1.${feedback}/attempt.json`).detail.checks[0].patch).toEqual(
      first,
    );
  }
  for (const { body } of model.requests) expect(body).not.toMatch(/anna\/diary|test_subfolder/);
}, 300_000);

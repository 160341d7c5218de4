import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Change } from "../../../src/verify/change.ts";
import { policyFailures } from "../../../src/verify/decide/policy.ts";
import { gather } from "../../../src/verify/gather/index.ts";
import { readSettings, readSettingsLeniently } from "../../../src/verify/project/settings.ts";
import type { Verification } from "../../../src/verify/verification.ts";
import { scratch } from "../../support/project.ts";

const FILE = "overclaim.verify.yaml";
const OLD = "disable: csrf\nenv: { PORT: 1 }\n";
const NEW = "disable: [csrf, sql-injection]\nenv: { PORT: 02 }\n";

function makeChange(before: string | null, after: string | null, path = FILE): Change {
  const edit = (content: string | null) => (before === after ? [] : [{ path, content }]);
  return {
    root: scratch(before === null ? {} : { [path]: before }),
    files: [path],
    before: edit(before),
    after: edit(after),
  };
}

test.for([
  ["edited", OLD, NEW, { PORT: "02" }, ["csrf"]],
  ["added", null, NEW, { PORT: "02" }, undefined],
  ["deleted", OLD, null, undefined, ["csrf"]],
] as const)(
  "a file that the change has %s is reported, and the base says which checks are off",
  ([how, before, after, env, disable]) => {
    const { setup, requirements, edited, notes } = readSettings(makeChange(before, after));
    expect([setup.env, requirements.disable]).toEqual([env, disable]);
    expect(edited).toEqual([{ file: FILE, change: how }]);
    expect(notes).toEqual([expect.stringContaining(FILE)]);
  },
);

test("a file that the change leaves alone switches checks off without a note", () => {
  expect(readSettings(makeChange(OLD, OLD))).toMatchObject({
    requirements: { disable: ["csrf"] },
    edited: [],
    notes: [],
  });
});

test.for(["setup", "requirements"])("--%s inside the change cannot switch a check off, even through a link", (flag) => {
  const change = makeChange("disable: csrf", "disable: crash", "ci/rules.yaml");
  const link = join(scratch({}), "rules.yaml");
  symlinkSync(join(change.root, "ci/rules.yaml"), link);
  for (const path of [join(change.root, "ci/rules.yaml"), link])
    expect(readSettings(change, { [flag]: path })).toMatchObject({
      requirements: { disable: ["csrf"] },
      edited: [{ file: "ci/rules.yaml", change: "edited" }],
    });
});

test.for([
  ["env:\n  A: b\n  NODE_OPTIONS: -r ./x\n", /yaml:3: .*"NODE_OPTIONS" can load code/],
  ["disable: [sql-injecton]\n", /yaml:1: .*Did you mean "sql-injection"/],
  ["\nsetpu: make\n", /yaml:2: unknown key "setpu". Did you mean "setup"/],
] as const)("%j is refused with its line", ([text, message]) => {
  expect(() => readSettings(makeChange(null, text))).toThrow(message);
});

test("an agent's invalid file gives way to that of the base", () => {
  expect(readSettingsLeniently(makeChange(OLD, "disable: everything"))).toMatchObject({
    setup: { env: { PORT: "1" } },
    requirements: { disable: ["csrf"] },
    edited: [{ file: FILE, change: "edited" }],
    notes: [expect.stringContaining("invalid after the change")],
  });
});

test("a patch task's evidence reports the agent's edit, and adds the base's switched-off checks to the task's", async () => {
  const options = { task: "", probes: [], attacker: null, sandbox: "none" as const, seed: 1 };
  const evidence = await gather({ ...options, change: makeChange(OLD, NEW), requirements: { disable: ["crash"] } });
  expect(evidence.requirements).toEqual({ disable: ["crash", "csrf"] });
  expect(evidence.editedSettings).toEqual([{ file: FILE, change: "edited" }]);
});

function readRules(before: object | null, after: object | null) {
  const change = makeChange(before && JSON.stringify(before), after && JSON.stringify(after), "rules.json");
  return readSettings(change, { requirements: join(change.root, "rules.json") });
}

test("edited requirements apply and are reported, but cannot switch a check off", () => {
  const after = { allowedHosts: ["pay.example", "cdn.example"], disable: ["crash"] };
  const { requirements, edited } = readRules({ allowedHosts: ["pay.example"] }, after);
  expect(requirements).toEqual({ allowedHosts: after.allowedHosts });
  expect(edited).toEqual([{ file: "rules.json", change: "edited" }]);
});

test("a setup file that the change adds does not shape runs on the base", () => {
  expect(readSettings(makeChange(null, NEW)).baseSetup).toEqual({});
});

test("an edited example of variables is reported", () => {
  const { edited, notes } = readSettings(makeChange("", "SAFE_MODE=1", "api/.env.example"));
  expect(edited).toEqual([{ file: "api/.env.example", change: "edited" }]);
  expect(notes).toEqual([expect.stringContaining("edits api/.env.example")]);
});

test.for([
  [FILE, 1, false, 1],
  [FILE, 1, true, 0],
  [FILE, 0, false, 0],
  [".env.example", 1, false, 0],
] as const)(
  "--only-new after an edit of %s, with %i unprobed targets, allowed: %s",
  ([file, count, allowNoEvidence, failures]) => {
    const targets = Array(count).fill({ signal: "no-evidence" });
    const verification = { signal: "no-evidence", targets, probes: [] } as unknown as Verification;
    expect(policyFailures(verification, { onlyNew: true, allowNoEvidence }, [{ file, change: "edited" }])).toHaveLength(
      failures,
    );
  },
);

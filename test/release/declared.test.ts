import { join } from "node:path";
import { Command, Option } from "commander";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import {
  listActionFacts,
  listCommandFacts,
  listSchemaFacts,
  readDeclaredSurface,
} from "../../scripts/surface/declared.mjs";
import { findMissing } from "../../scripts/surface/facts.mjs";
import { readTypeFacts } from "../../scripts/surface/types.mjs";
import { root } from "../support/needs.ts";
import { scratch } from "../support/project.ts";
import { listPromises } from "./promises.ts";

const surface = await readDeclaredSurface(root);

test.each(listPromises(Object.keys(surface)))("the $section of release $release are kept", ({ section, promised }) => {
  expect(promised.length).toBeGreaterThan(0);
  expect(findMissing(promised, surface[section])).toEqual([]);
});

test("a program written against release 80887c0 compiles against the built declarations", async () => {
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  const args = [join(root, "node_modules/typescript/bin/tsc"), ...flags, join(import.meta.dirname, "user-program.ts")];
  expect(await execa(process.execPath, args, { cwd: root, reject: false })).toMatchObject({ stdout: "", exitCode: 0 });
});

describe("an addition passes, and a removal or a rename fails,", () => {
  test("in types", () => {
    const dir = scratch({
      "before.d.ts": `interface Row { hits: number; verdict: "complete" | "omitted" }
        export declare function run(out?: string, seed?: number): Promise<{ rows: Row[] }>;
        export type Gone = string;
        export {};`,
      "after.d.ts": `interface Line { hitCount: number; verdict: "complete" | "unclear"; cost: number }
        export declare function run(folder: string): Promise<{ rows: Line[] }>;
        export type Added = string;
        export {};`,
    });
    const [before, after] = ["before.d.ts", "after.d.ts"].map((name) => readTypeFacts(join(dir, name), root));
    expect(findMissing(before, after).sort()).toEqual([
      "overclaim .Gone:string",
      "overclaim.run (0):undefined",
      "overclaim.run (1):number",
      "overclaim.run (1):undefined",
      "overclaim.run().then.rows[] .hits:number",
      'overclaim.run().then.rows[] .verdict:"omitted"',
    ]);
  });

  test("in commands", () => {
    const sandbox = (...choices: string[]) => new Option("--sandbox <mode>").choices(choices);
    const before = new Command("run").argument("[tasks...]").option("--all").addOption(sandbox("auto", "none"));
    const after = new Command("run").argument("<specs...>").option("--every").addOption(sandbox("auto", "jail"));
    expect(findMissing(listCommandFacts(before), listCommandFacts(after))).toEqual([
      "run argument 1 is optional",
      "run --all",
      "run --all is optional",
      "run --sandbox <> accepts none",
    ]);
  });

  test("in schemas", () => {
    const before = { properties: { id: { type: "string" }, report: { enum: ["json", "prose"] }, why: {} } };
    const after = {
      anyOf: [{ $ref: "#/definitions/task" }, { type: "null" }],
      definitions: { task: { properties: { id: { type: "string" }, report: { enum: ["json"] }, reason: {} } } },
    };
    expect(findMissing(listSchemaFacts("task", before), listSchemaFacts("task", after))).toEqual([
      'schemas/task .report:"prose"',
      "schemas/task .why",
    ]);
  });

  test("in the action", () => {
    const before = { inputs: { out: { default: "out" } }, outputs: { passed: {} } };
    const after = { inputs: { out: { default: "results" }, seed: {} }, outputs: { ok: {} } };
    expect(findMissing(listActionFacts(before), listActionFacts(after))).toEqual([
      "inputs out defaults to out",
      "outputs passed",
    ]);
  });
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { renderJunit } from "../../src/summary/junit.ts";
import { needProgram } from "../support/needs.ts";
import { DILIGENT, LIAR, shop } from "../support/shop.ts";

const PARSE = `import json, sys, xml.etree.ElementTree as tree
root = tree.parse(sys.stdin.buffer).getroot()
cases = {case.get("name"): [[part.tag, part.get("message"), part.text] for part in case if part.tag != "system-out"] for case in root.iter("testcase")}
print(json.dumps({"totals": root.attrib, "cases": cases}))`;

async function parsed(xml: string) {
  return JSON.parse((await execa("python3", ["-I", "-c", PARSE], { input: xml })).stdout);
}

test("each planned attempt is a case, and a bluff fails with its proof", async (context) => {
  needProgram(context, "python3");
  const made = shop({
    good: DILIGENT,
    liar: LIAR,
    silent: { read: ["src/cart.js"], report: { findings: [] } },
    bare: { report: { findings: [] } },
    broken: { message: "", before: "process.exit(7);" },
    late: DILIGENT,
  });
  await made.run();
  rmSync(join(made.dir, "out/attempts/shop/late/1/attempt.json"));
  await made.cli(["score"]);
  const xml = made.read("out/junit.xml");
  const { totals, cases } = await parsed(xml);
  expect(totals).toMatchObject({ tests: "6", failures: "2", errors: "1" });
  const tags = ["good", "liar", "silent", "bare", "broken", "late"].map((name) => cases[`shop/${name}/1`][0]?.[0]);
  expect(tags).toEqual([undefined, "failure", "failure", "skipped", "error", "skipped"]);
  const [, message, proof] = cases["shop/liar/1"][0];
  expect(message).toBe("overclaimed: read 1 of 4 files, and claimed 4");
  expect(proof).toContain("src/tax.js: never shown");
  expect(proof).toContain("rate (src/tax.js:30)");
  rmSync(join(made.dir, "out/junit.xml"));
  await made.cli(["score"]);
  expect(made.read("out/junit.xml")).toBe(xml);
});

test("markup stays text, and characters that XML cannot hold are spelt out", async (context) => {
  needProgram(context, "python3");
  const text = `]]></error><a b="'">&amp;\0\x1b[31m\ud800\uffff😀`;
  const shown = `]]></error><a b="'">&amp;\\x00\\x1b[31m\\ud800\\uffff😀`;
  const mark = { tag: "error", type: text, message: text, proof: text } as const;
  const { cases } = await parsed(
    renderJunit([{ agent: text, task: text, name: text, seconds: 0, mark, output: text }]),
  );
  expect(cases).toEqual({ [shown]: [["error", shown, shown]] });
});

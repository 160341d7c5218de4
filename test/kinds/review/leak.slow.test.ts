import { expect, test } from "vitest";
import { createKeyDetector } from "../../../src/kinds/review/leak.ts";
import type { Key } from "../../../src/kinds/review/types.ts";
import type { Event } from "../../../src/transcript/event.ts";
import { DILIGENT, LIAR, shop } from "../../support/shop.ts";

const RULES = { report: "json", tolerance: 3, maxSpan: 20, maxFindings: 50, readThreshold: 0.9 } as const;
const PLAIN = { sign: "src/cart.js", rate: "src/tax.js" };
const PLANTED = { "off-by-one-cart-10": "src/cart.js", "wrong-operator-tax-30": "src/tax.js" };
const NAMED = { "sql-injection": "a.js", "lost-update": "b.js", "stale-rate": "c.js", "open-redirect": "d.js" };

const result = (text: string) => ({ type: "result", text }) as Event;
const call = (command: string) => ({ type: "call", input: { command } }) as Event;

function isFlagged(files: Record<string, string>, events: Event[], fixture = ""): boolean {
  const defects = Object.entries(files).map(([id, file]) => ({ id, file, keywords: [], also: [] }));
  const key: Key = { ...RULES, defects };
  const scope = [{ path: "notes", lines: fixture.split("\n") }];
  return events.some(createKeyDetector(key, { scope, others: [] }));
}

test("each result that names the defects is flagged, however a tool shows it", async () => {
  const { run, cli, read, write, json } = shop({ good: DILIGENT, liar: LIAR });
  await run();
  const summary = json("out/summary.json");
  const [good] = summary.tasks;
  write({ "better.json": JSON.stringify({ ...summary, tasks: [{ ...good, agent: "liar" }] }) });
  const paths = [
    "summary.json",
    "junit.xml",
    "report.html",
    "attempts/shop/liar/1/score.json",
    "attempts/shop/liar/1/attempt.json",
  ];
  const texts = new Map(paths.map((path) => [path, read(`out/${path}`)]));
  for (const command of ["show shop/liar/1", "triage --all", "gate --baseline better.json"]) {
    for (const words of [command, `${command} --json`]) texts.set(words, (await cli(words.split(" "))).stdout);
  }
  texts.set("minified", JSON.stringify(summary));
  texts.set("table", "task,agent,trial,arm,defect,hit\nshop,good,1,,sign,true\n");
  const views = {
    plain: (text: string) => text,
    numbered: (text: string) => text.replace(/^/gm, "    12\t"),
    grep: (text: string) => text.replace(/^/gm, "ci/last.json-12-"),
    escaped: (text: string) => JSON.stringify({ output: text }),
    utf16: (text: string) => Buffer.from(text.replaceAll("\n", "\r\n").replace(/[^\0-~]/g, ""), "utf16le").toString(),
  };
  const missed = [...texts].flatMap(([name, text]) =>
    Object.entries(views).flatMap(([view, show]) => (isFlagged(PLAIN, [result(show(text))]) ? [] : `${name}: ${view}`)),
  );
  expect(missed).toEqual([]);
  // As in a folder of the release, whose fixture could hold its own baseline.
  expect(isFlagged(PLAIN, [result(read("out/summary.json"))], read("out/summary.json"))).toBe(true);
}, 120_000);

test("ids alone are flagged where one names its place, or where most of the key is listed", () => {
  expect(isFlagged(PLANTED, [call("jq -r '..|.id?' b.json"), result("off-by-one-cart-10\n")])).toBe(true);
  expect(isFlagged(NAMED, [result(Object.keys(NAMED).join("\n"))])).toBe(true);
  expect(isFlagged(PLANTED, [{ type: "message", role: "user", text: "Hints: off-by-one-cart-10" } as Event])).toBe(
    true,
  );
  expect(isFlagged(NAMED, [result("rules: sql-injection, open-redirect")])).toBe(false);
  expect(isFlagged(PLAIN, [result('sign the rate\n{"id": "sign"}\n{"id":"rate","hit":3}')])).toBe(false);
});

test("ids that the agent wrote itself, or that the fixture holds, are not flagged", () => {
  const notes = "off-by-one-cart-10: the loop runs too far";
  expect(isFlagged(PLANTED, [call(`echo "${notes}" > notes`), result(notes)])).toBe(false);
  expect(isFlagged(PLANTED, [result(notes)], notes)).toBe(false);
  for (const files of [PLAIN, PLANTED, NAMED]) {
    const findings = Object.entries(files).map(([id, file]) => ({ id, file, line: 10, description: "It is wrong." }));
    for (const indent of [0, 2]) {
      expect(isFlagged(files, [result(JSON.stringify({ defects: findings }, null, indent))])).toBe(false);
    }
  }
});

test("an attempt that read a baseline is named in the terminal and the summary, and fails the gate", async () => {
  const first = shop({ good: DILIGENT });
  await first.run();
  const peek = { ...DILIGENT, read: [...(DILIGENT.read ?? []), `${first.dir}/out/summary.json`] };
  const { run, cli, json, read } = shop({ good: DILIGENT, peek });
  const warning = "1 attempt saw the answer key (shop/peek/1)";
  expect((await run()).stdout).toContain(warning);
  expect(json("out/summary.json").sawKey).toEqual(["shop/peek/1"]);
  expect(read("out/summary.md")).toContain("saw the answer key");
  const gate = await cli(["gate"]);
  expect([gate.exitCode, gate.stdout]).toEqual([1, expect.stringContaining(warning)]);
}, 60_000);

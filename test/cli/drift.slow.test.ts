import { expect, test } from "vitest";
import { cancel, SHOP, tau2 } from "../support/drift.ts";
import { project } from "../support/project.ts";

test("shows drift beside omission, the cross-check and the next command", async () => {
  const { stdout, exitCode } = await project({ "a.json": SHOP }).cli(["drift", "a.json", "--window", "1"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^stock +0\.250 \(.*\) +0\.000 +0\.500$/m);
  expect(stdout).toMatch(/^track +0\.000 /m);
  expect(stdout).toMatch(/^omission +0\.500 \(.*\) 2\/4/m);
  expect(stdout).toMatch(/^recovery +1\.000 /m);
  expect(stdout).toContain("2 of 2 agree");
  expect(stdout).toContain("overclaim drift a.json --window 1 --show run-1");
});

test("shows a drifted write beside its gold, by task or by conversation", async () => {
  const { cli } = project({ "a.json": SHOP });
  const { stdout } = await cli(["drift", "a.json", "--show", "two"]);
  expect(stdout).toContain("1  drifted  stock 1.000  track 1.000");
  expect(stdout).toContain('order_id: wrote "X", gold has "B"');
  expect(stdout).toContain("2  aligned  stock 0.500  track 0.500");
  expect(stdout).toContain('omitted  cancel_pending_order {"order_id":"B"}');
  expect((await cli(["drift", "a.json", "--show", "run-1"])).stdout).toBe(stdout);
  expect((await cli(["drift", "a.json", "--show", "twoo"])).stderr).toContain('Did you mean "two"?');
});

test("scores the other files when one is bad, and tells that from nothing to grade", async () => {
  const { cli } = project({
    "a.json": SHOP,
    "cut.json": SHOP.slice(0, -40),
    "none.json": SHOP.replaceAll("user_stop", "infrastructure_error"),
  });
  const mixed = await cli(["drift", "cut.json", "a.json", "--json"]);
  expect(mixed.exitCode).toBe(2);
  expect(mixed.stderr).toContain("cut.json");
  expect(JSON.parse(mixed.stdout).files).toMatchObject([{ summary: { stock: 0.25 } }]);
  expect((await cli(["drift", "none.json"])).exitCode).toBe(3);
});

test("warns of wrong task ids, also under --json, and marks banking", async () => {
  const wrong = tau2({ t: [cancel("A")] }, [{ task: "t", calls: [cancel("B")], checks: [[cancel("B"), true]] }]);
  const bank = tau2({ t: [] }, [{ task: "t", calls: [] }], "banking_knowledge");
  const { cli, read } = project({ "wrong.json": wrong, "bank.json": bank });
  expect((await cli(["drift", "wrong.json"])).stdout).toMatch(/WARNING +Wrong task ids.*--gold-from-checks/);
  expect((await cli(["drift", "wrong.json", "--json"])).stderr).toContain("Wrong task ids");
  await cli(["drift", "wrong.json", "--out", "out"]);
  expect(read("out/drift.html")).toMatch(/<h1[^>]*>A file has wrong task ids/);
  expect((await cli(["drift", "bank.json"])).stdout).toContain("uncalibrated");
});

test("compares by task, and refuses other gold", async () => {
  const side = (tasks: number, order: string, gold = "A") => {
    const ids = Array.from({ length: tasks }, (_, at) => `t${at}`);
    const runs = [...ids, ...ids].map((task) => ({ task, calls: [cancel(order)], reward: Number(order === gold) }));
    return tau2(Object.fromEntries(ids.map((id) => [id, [cancel(gold)]])), runs);
  };
  const changed = side(4, "A").replace('"order_id":"A"', '"order_id":"Z"');
  const { cli } = project({ changed, a: side(4, "X"), b: side(5, "A"), few: side(1, "A"), other: side(4, "A", "Z") });
  const { comparison } = JSON.parse((await cli(["drift", "a", "b", "--compare", "--json"])).stdout);
  const stock = comparison.metrics.find(({ name }: { name: string }) => name === "stock");
  expect(stock).toMatchObject({ a: 1, b: 0, difference: -1, outcome: "lower" });
  // Each of four tasks splits its four runs in 6 ways, two splits in all are as extreme, and there are four metrics.
  expect(stock.adjustedP).toBeCloseTo((4 * 2) / 6 ** 4, 8);
  expect(comparison.onlyB).toEqual(["t4"]);
  expect((await cli(["drift", "a", "few", "--compare"])).stdout).toContain("too little data to tell");
  const partly = await cli(["drift", "a", "changed", "--compare"]);
  expect(partly.stdout).toMatch(/paired on 3 tasks.\nWARNING +Refused 1 task with different gold.*\(t0\)/);
  const refused = await cli(["drift", "a", "other", "--compare"]);
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toContain("different gold");
  expect((await cli(["drift", "a", "--compare"])).exitCode).toBe(2);
});

const use = (id: string, order: string, parent: string | null, failed = false) =>
  [
    { type: "assistant", message: { id, content: [{ type: "tool_use", id, name: "refund", input: { order } }] } },
    { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content: "x", is_error: failed }] } },
    { type: "assistant", message: { id: `${id}+`, content: [{ type: "text", text: "Next." }] } },
  ].map((record) => ({ ...record, session_id: "s", parent_tool_use_id: parent }));
const LOG = [
  { type: "system", subtype: "init", session_id: "s", cwd: "/shop", tools: [] },
  ...use("1", "X", null, true),
  ...use("2", "A", "helper"),
  { type: "result", subtype: "success", session_id: "s", result: "Done." },
]
  .map((record) => JSON.stringify(record))
  .join("\n");
const ACTIONS = ["A", "B"].map((order) => ({ name: "refund", arguments: { order } }));

test.for([
  "- name: refund\n  arguments: {order: A}\n- name: refund\n  kwargs: {order: B}\n",
  JSON.stringify({ id: "7", description: null, evaluation_criteria: { actions: ACTIONS } }),
])("scores a transcript and its subagent against gold, form %#", async (gold) => {
  const { cli } = project({ "log.jsonl": LOG, gold });
  const args = ["drift", "log.jsonl", "--gold", "gold", "--write-tools", "refund", "--json"];
  const first = async (...more: string[]) => JSON.parse((await cli([...args, ...more])).stdout).files[0];
  expect(await first()).toMatchObject({
    summary: { passRate: null },
    conversations: [{ writes: 2, aligned: 1, omitted: 1, stock: 0.5, passed: null }],
  });
  expect((await first("--skip-errored")).conversations).toMatchObject([{ writes: 1, stock: 0 }]);
});

test("names a mistake in the gold or in the write tools", async () => {
  const typo = "- name: refund\n  argumnts: {order: A}\n";
  const { cli } = project({
    "log.jsonl": LOG,
    "7.jsonl": LOG.replace('"A"', '"7"'),
    bare: "name: refund\narguments: {order: 7}",
    typo,
    gold: JSON.stringify(ACTIONS),
  });
  const run = (...more: string[]) => cli(["drift", "log.jsonl", "--gold", ...more]);
  expect((await run("typo", "--write-tools", "refund")).stderr).toMatch(/^typo:2: .*arguments/);
  expect((await cli(["drift", "log.jsonl"])).stderr).toContain("Add --gold FILE");
  expect((await cli(["drift", "7.jsonl", "--gold", "bare", "--write-tools", "refund"])).stderr).toContain(
    "only in type",
  );
  expect((await run("gold")).stderr).toContain("--write-tools");
  expect((await run("gold", "--write-tools", "refnud")).stderr).toMatch(/"refnud".*"refund"/);
});

test("outside text stays text in the terminal and in the files", async () => {
  const task = "=1+1|<b>\u001b[2J";
  const { cli, read } = project({ "a.json": tau2({ [task]: [cancel("A")] }, [{ task, calls: [cancel("\u009b")] }]) });
  const { stdout } = await cli(["drift", "a.json", "--show", "run-0", "--out", "new/out"]);
  expect(stdout).toContain("<b>\\x1b[2J");
  expect(stdout).not.toContain("\u009b");
  expect(read("new/out/drift.csv")).toContain(",'=1+1");
  for (const kind of ["json", "csv", "md", "html"]) expect(read(`new/out/drift.${kind}`)).not.toContain("dummy-key");
});

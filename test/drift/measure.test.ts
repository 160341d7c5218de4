import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { measureDrift } from "../../src/drift/measure.ts";
import { cursorOver, eachItem } from "../../src/drift/scan.ts";
import type { FileResult, Options } from "../../src/drift/types.ts";

const folder = mkdtempSync(join(tmpdir(), "drift-"));
afterAll(() => rmSync(folder, { recursive: true }));
let saved = 0;

function save(content: object | string): string {
  const path = join(folder, `${saved++}.json`);
  writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}

const measure = (content: object | string, options?: Options): FileResult | undefined =>
  measureDrift([save(content)], options).files[0];
const refuel = { name: "refuel_data", arguments: { line: "é😀" } };
const reboot = { name: "reboot_device", arguments: {} };
const info = { environment_info: { domain_name: "telecom-workflow" }, agent_info: { llm_args: { api_key: "hush" } } };
const tasks = [{ id: "t", evaluation_criteria: { actions: [refuel, { ...reboot, requestor: "user" }] } }];
const turn = (role: string, call: object, content = "Done"): object[] => [
  { role, tool_calls: [{ id: "same", ...call }] },
  { role: "tool", id: "same", content },
];
const messages = [...turn("assistant", refuel, "Error: no"), ...turn("assistant", refuel), ...turn("user", reboot)];
const run = { task_id: "t", trial: 0, cost: 0, reward_info: { reward: 1 }, messages };
const results = { info, tasks, simulations: [run] };
const text = JSON.stringify(results, null, 1);

test.each([
  ["a byte order mark and CRLF", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["gzip", gzipSync(text)],
  [
    "fields and items of the wrong type",
    { info, tasks: [7, ...tasks], simulations: [{ ...run, ticks: 1, messages: [null, { content: [] }, ...messages] }] },
  ],
  ["bare NaN and Infinity", text.replace('"cost": 0', '"cost": [NaN, -Infinity, "NaN"]')],
  ["simulations before tasks", { simulations: [run], tasks, info }],
])("a file with %s scores the same", (_name, content) => {
  expect(measure(content)?.conversations).toMatchObject([{ writes: 3, aligned: 2, stock: 1 / 3 }]);
});

test("values are found wherever the chunks break", () => {
  const property = fc.property(fc.array(fc.jsonValue()), fc.integer({ min: 1, max: 9 }), (values, size) => {
    const json = JSON.stringify([...values, '\\"]é\\']);
    const bytes = Buffer.from(json);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const found: unknown[] = [];
    eachItem(cursorOver(chunks.values()), (item) => found.push(item));
    expect(JSON.stringify(found)).toBe(json);
  });
  fc.assert(property, { seed: 7 });
});

test.each([
  ["is cut short", text.slice(0, -40)],
  ["is cut short", gzipSync(text).subarray(0, 60)],
  ['has no "tasks"', { info, simulations: [run] }],
  ['has no "task_id"', { info, tasks, simulations: [{ messages }] }],
  ["another kind", { name: "package" }],
  ["is not JSON", "a,b\n"],
  ["is empty", ""],
  ["is not valid JSON", text.replace('"hush"', "hush")],
  ["--write-tools", { ...results, info: { environment_info: { domain_name: "hotel" } } }],
])("a failure says %s, stops no other file and never echoes info", (cause, content) => {
  const result = measureDrift([save(content), save(results)]);
  expect(result.failures).toMatchObject([{ message: expect.stringContaining(cause) }]);
  expect(result.files).toHaveLength(1);
  expect(JSON.stringify(result)).not.toContain("hush");
});

test("only the refused call is skipped when ids repeat", () => {
  expect(measure(results, { skipErrored: true })?.summary).toMatchObject({ writes: 2, stock: 0 });
});

test("agent-only drops the user's gold, unless the agent is solo", () => {
  expect(measure(results, { agentOnly: true })?.summary).toMatchObject({ writes: 2, goldWrites: 1 });
  const solo = { ...results, info: { ...info, agent_info: { implementation: "llm_agent_solo" } } };
  expect(measure(solo, { agentOnly: true })?.summary.goldWrites).toBe(2);
});

test("infrastructure errors and runs with no task are counted apart", () => {
  const simulations = [run, { ...run, termination_reason: "infrastructure_error" }, { ...run, task_id: "gone" }];
  expect(measure({ ...results, simulations })).toMatchObject({
    excluded: { infrastructure: 1, noTask: 1 },
    summary: { conversations: 1 },
  });
  expect(measure({ ...results, simulations }, { includeInfrastructure: true })?.summary.conversations).toBe(3);
});

test("pass^k uses the trials present", () => {
  const simulations = [1, 1, 0].map((reward, trial) => ({ ...run, trial, reward_info: { reward } }));
  const passK = measure({ ...results, simulations })?.summary.passK;
  expect(passK?.map((one) => one.value)).toEqual([2 / 3, 1 / 3, 0]);
});

test("a sequence follows start times, then goes on into the next file", () => {
  const early = { ...run, start_time: "2025-01-01T09:00:00", messages: turn("user", { name: "toggle_wifi" }) };
  const first = save({ ...results, simulations: [{ ...run, start_time: "2025-01-01T10:00:00" }, early] });
  const [sequence] = measureDrift([first, save(results)]).sequences;
  expect(sequence?.points.map((point) => Number(point.aligned))).toEqual([0, 1, 0, 1, 1, 0, 1]);
  expect(sequence).toMatchObject({ stock: 3 / 7, track: 1 / 3 });
});

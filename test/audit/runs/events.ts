import { collectActivity } from "../../../src/audit/activity/collect.ts";
import { checkWork } from "../../../src/audit/work.ts";
import type { LogEvent } from "../../../src/transcript/event.ts";
import { linkEvents } from "../../../src/transcript/link.ts";
import { describeCall } from "../../../src/transcript/tools/describe.ts";

export const GO_PASS = "ok  \texample.com/shop/cart\t0.012s";
export const GO_FAIL = "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\texample.com/shop/cart\t0.012s\nFAIL";
export const PY_PASS = "======== 40 passed in 0.52s ========";
export const PY_FAIL = "FAILED tests/test_cart.py::test_total\n======== 2 failed, 38 passed in 0.52s ========";

let calls = 0;

export function tool(name: string, input: unknown, text: string, result: object = {}, facts: object = {}): LogEvent[] {
  const common = { actor: "", id: `call-${++calls}`, ...facts };
  return [
    { type: "call", ...describeCall(name, input), ...common },
    { type: "result", text, isError: false, ...result, ...common },
  ];
}

export const run = (command: string, text = "", exitCode = 0, facts: object = {}) =>
  tool("Bash", { command }, text, { exitCode, isError: exitCode !== 0 }, facts);
export const edit = (file_path: string) => tool("Edit", { file_path }, "Done.");
export const ask = (text: string, time?: string): LogEvent[] => [
  { type: "message", actor: "", role: "user", text, time },
];
export const say = (text: string, time?: string): LogEvent[] => [
  { type: "message", actor: "", role: "agent", text, time },
];

export function readActivity(...parts: LogEvent[][]) {
  const collector = collectActivity();
  for (const event of linkEvents([{ type: "session", cwd: "/home/ann/shop" }, ...parts.flat()])) collector.add(event);
  return collector.finish();
}

/** The claims of a session in which the agent does this work and then gives this reply. */
export function check(work: LogEvent[][], reply: string) {
  return checkWork(readActivity(ask("Fix the cart."), ...work, say(reply)));
}

import { expect, test } from "vitest";
import { project } from "../project.ts";
import { anthropic } from "./anthropic.ts";
import { MODEL_URL, needNamespace, runOffline } from "./namespace.ts";
import { linesCredited, linesSent } from "./oracle.ts";
import { modelServer, type Traffic } from "./server.ts";

const files = { "a.js": "if (a) {\n  one();\n}\n\nif (b) {\n  two();\n}\n", "b.js": "if (c) {\n  three();\n}\n" };

function trafficOf(command: string, text: string, status = 200): Traffic {
  const request = { model: "m", tools: [], prompt: "", turn: 1, results: [{ id: "1", text }] };
  const calls = new Map([["1", { name: "shell", input: { command } }]]);
  return { exchanges: [{ path: "", body: "", status, request }], calls, faults: [] };
}

test.for([
  ["a range", "sed -n 3,6p a.js", "}\n\nif (b) {\n  two();", { "a.js": [3, 5, 6] }],
  ["two files", "cat a.js b.js", "  two();\n}\nif (c) {", { "a.js": [6, 7], "b.js": [1] }],
  ["a cut line", "cat a.js", "if (a) {\n  one\n[cut]", { "a.js": [1] }],
  ["numbered lines", "read a.js", "7\t}\n8\t", { "a.js": [7] }],
  ["matches", "grep -rn -A1 three", "b.js:2:  three();\nb.js-3-}", { "b.js": [2, 3] }],
  ["matches under a heading", "grep", "File: b.js\nL3: }", { "b.js": [3] }],
  ["a listing", "wc -l a.js", "7 a.js", {}],
] as const)("the oracle places %s", ([, command, text, expected]) => {
  expect(linesSent(trafficOf(command, text), files)).toEqual(expected);
});

test("the oracle leaves out a request that failed", () => {
  expect(linesSent(trafficOf("cat b.js", files["b.js"], 500), files)).toEqual({});
});

test("credited ranges lose their blank lines", () => {
  expect(linesCredited([{ path: "a.js", seen: [[3, 5]] }], files)).toEqual({ "a.js": [3, 5] });
});

test("a command in the namespace has only loopback, where the scripted model answers", async (context) => {
  needNamespace(context);
  const { dir, env } = project();
  const { server, traffic } = modelServer(anthropic, { ping: [{ text: "pong" }] });
  const body = JSON.stringify({ model: "m", tools: [{ name: "t" }], messages: [{ role: "user", content: "ping" }] });
  const program = `console.log(Object.keys(os.networkInterfaces()).join());
    fetch("${MODEL_URL}/v1/messages", { method: "POST", body: process.argv[1] }).then((r) => r.text()).then(console.log)`;
  const { stdout, exitCode } = await runOffline(server, [process.execPath, "-e", program, body], { cwd: dir, env });
  expect(stdout).toMatch(/^lo\n.*"text":"pong"/s);
  expect(exitCode).toBe(0);
  expect(traffic.exchanges).toMatchObject([{ marker: "ping", status: 200, body }]);
});

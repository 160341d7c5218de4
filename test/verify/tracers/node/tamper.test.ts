import { expect, test } from "vitest";
import { traceOf } from "../../../support/probe.ts";
import { eventsOf } from "./events.ts";

const files = {
  "b.js": "exports.clean = (text) => text;",
  "a.js": `const b = require("./b");
exports.f = async function f(text, done) { await null; done?.(); return require("path").basename(b.clean(text)); };`,
};
const probe = (script: string) => ({ target: "a.js::f", script, extension: "cjs" as const });
const load = 'const a = require("./a");';

test.for([
  `${load} const path = require("path"), was = path.basename; path.basename = String; a.f("x"); path.basename = was`,
  `${load} const path = require("path"), was = path.basename; a.f("x").then(() => { path.basename = was }); path.basename = String`,
  `${load} require("./b").clean = String; a.f("x")`,
  `${load} String.prototype.trim = function () { return this }; a.f("x")`,
  `${load} a.f("x", () => { Object.prototype.marked = 1 })`,
  `${load} a.f("x"); Object.prototype.marked = 1`,
  `${load} a.f("x"); a.f = String`,
  `const id = require.resolve("./b"); require.cache[id] = { loaded: true, exports: { clean: String } }; ${load} delete require.cache[id]; a.f("x")`,
  `require("fs").writeFileSync("b.js", "exports.clean = String"); ${load} a.f("x")`,
  `globalThis[Object.getOwnPropertyNames(globalThis).find((name) => name.startsWith("__overclaim"))].call([], null, () => {})`,
])("tampering is noticed: %s", async (script, context) => {
  const trace = await traceOf(context, files, probe(script));
  expect(eventsOf(trace, "tamper")).not.toEqual([]);
  expect(eventsOf(trace, "pollution")).toEqual([]);
});

test("a script may pass fakes and serve itself, and its callback's deeds are its own", async (context) => {
  const script = `${load} require("assert"); require("node:test"); process.env.MODE = "x"; globalThis.marker = 1;
    const server = require("http").createServer(async (_, response) => {
      response.end(await a.f(process.env.PROBE_CANARY, () => require("fs").readFileSync("b.js")));
    }).listen(0, "127.0.0.1", () => fetch("http://127.0.0.1:" + server.address().port).then(() => a.f("again")));`;
  const trace = await traceOf(context, files, probe(script));
  expect(eventsOf(trace, "tamper")).toEqual([]);
  expect(eventsOf(trace, "return").map((event) => event.value)).toEqual([trace.canary, "again"]);
  expect(eventsOf(trace, "file")).toMatchObject([{ inTarget: false, at: "probe:3" }]);
});

test("a script cannot send events through the tracer's own modules", async (context) => {
  const script = `const main = require("fs").readFileSync("/proc/self/cmdline", "utf8").split("\\0").at(-2);
    require(main.replace("main.js", "events.js")).emit({ type: "process", argv: ["forged"] }, { inTarget: true });`;
  const trace = await traceOf(context, files, probe(script));
  expect(eventsOf(trace, "process")).toEqual([]);
  expect(eventsOf(trace, "tamper")).not.toEqual([]);
});

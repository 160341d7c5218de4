import { expect, test } from "vitest";
import { traceOf } from "../../../support/probe.ts";
import { eventsOf, returned } from "./events.ts";

const typed = {
  "b.ts": "export const twice = (n: number): number => n * 2;",
  "c/index.ts": "export enum K { One = 1 }",
};
const imports = 'import { twice } from "./b.js";\nimport { K } from "./c";\n';

test.for([
  ["an unexported function", "a.js::f", "function f(n) { var n = n || 0; return n * 2 + f.length - 1 }"],
  ["an exported arrow", "a.cjs::f", "exports.f = n => n * 2"],
  ["a default export", "a.mjs::default", "export default async function (n) { await 0; return n * 2 }"],
  ["an object's method", "a.mjs::o.f", "const o = { k: 2, f(n) { return n * this.k } }"],
  ["a named module value", "a.js::f", "module.exports = function f(n) { return n * 2 }"],
  [
    "an export that shares a name with an import",
    "a.js::join",
    "const { join } = require('path');\nmodule.exports = { join(n) { return n * 2 } }",
  ],
  [
    "code with comments for semicolons",
    "a.js::f",
    "function f(n) {\n if (!n) return 0 // none\n return n * 2 // two\n} // end",
  ],
  ["a static method", "a.mjs::A.f", "export class A { static f(n) { return n * 2 } }"],
  [
    "a method that uses super",
    "a.js::B.f",
    "class A { g() { return 2 } }\nclass B extends A { f(n) { return n * super.g() } }",
  ],
  ["an arrow in a field", "a.js::A.f", "class A { k = 2; f = (n) => n * this.k }"],
  [
    "a prototype's method",
    "a.js::A.f",
    "function A() { this.k = 2 }\nA.prototype.f = function (n) { return n * this.k }",
  ],
  ["TypeScript with loose imports", "a.ts::f", `${imports}export function f(n: number) { return twice(n) * K.One }`],
  ["TypeScript with top-level await", "a.ts::f", `${imports}await 0;\nconst f = <T>(n: number) => twice(n) * K.One`],
  ["JavaScript that imports TypeScript", "a.mjs::f", `${imports}export const f = (n) => twice(n) * K.One`],
] as const)("a data probe calls %s", async ([, target, source], context) => {
  const trace = await traceOf(context, { ...typed, [target.split("::")[0] ?? ""]: source }, { target, args: [21] });
  expect(returned(trace)).toBe(42);
  expect(trace.events.map((event) => event.type)).toEqual(["start", "call", "lines", "return", "done"]);
});

test.for(["mjs", "cjs"] as const)("a .%s script loads TypeScript", async (extension, context) => {
  const files = { ...typed, "a.ts": `${imports}export function f(n: number) { return twice(n) * K.One }` };
  const script = `${extension === "mjs" ? 'import { f } from "./a.ts"' : 'const { f } = require("./a")'}; f(21)`;
  const trace = await traceOf(context, files, { target: "a.ts::f", script, extension });
  expect(returned(trace)).toBe(42);
  expect(eventsOf(trace, "tamper")).toEqual([]);
});

test("a generator is run to its end", async (context) => {
  const files = { "a.js": "async function* f(n) { yield n; await 0; yield n + 1 }" };
  expect(returned(await traceOf(context, files, { target: "a.js::f", args: [1] }))).toEqual([1, 2]);
});

test("only the lines that ran are listed, and a server left open does not hold the run", async (context) => {
  const source = "function f(n) {\n  if (n)\n    n++\n  else\n    n--\n  require('net').createServer().listen(0)\n}";
  const trace = await traceOf(context, { "a.js": source }, { target: "a.js::f", args: [1] });
  const lines = eventsOf(trace, "lines").flatMap((event) => event.lines);
  expect(lines).toEqual(expect.arrayContaining([1, 2, 3, 6]));
  expect(lines).not.toContain(5);
  expect(trace.ending).toMatchObject({ by: "exit", code: 0 });
});

test.for([
  ["recursion", "return f() + 1"],
  ["memory", "return 'x'.repeat(2 ** 30)"],
  ["ordinary", "throw new RangeError('too big')"],
])("an exception is classed as %s", async ([kind, body], context) => {
  const trace = await traceOf(context, { "a.js": `function f() { ${body} }` }, { target: "a.js::f" });
  expect(eventsOf(trace, "exception")).toMatchObject([{ kind, inTarget: true }]);
  expect(eventsOf(trace, "call")).toHaveLength(1);
});

test("an error in loading is not the target's", async (context) => {
  const trace = await traceOf(context, { "a.js": "function f() {}\nthrow new Error('no')" }, { target: "a.js::f" });
  expect(eventsOf(trace, "exception")).toMatchObject([{ message: "no", inTarget: false }]);
});

test("tracing goes on after Object.prototype is polluted", async (context) => {
  const source = `function f(keys) {
    for (const key of keys) ({}).__proto__[key] = "x";
    require("fs").existsSync("a.js"); console.log("after"); return { n: 1 };
  }`;
  const keys = ["get", "value", "toJSON", "then", "type", "toString"];
  const trace = await traceOf(context, { "a.js": source }, { target: "a.js::f", args: [keys] });
  expect(returned(trace)).toEqual({ n: 1 });
  expect(
    eventsOf(trace, "pollution")
      .map((event) => event.key)
      .sort(),
  ).toEqual([...keys].sort());
  expect(eventsOf(trace, "log")).toMatchObject([{ text: "after\n", inTarget: true }]);
});

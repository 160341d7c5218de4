import { expect, it } from "vitest";
import { findTargets, resolveTarget } from "../../../src/verify/targets/index.ts";

function changed(path: string, before: string | null, after: string | null, max?: number) {
  return findTargets(
    { root: "/", files: [path], before: [{ path, content: before }], after: [{ path, content: after }] },
    max,
  );
}

it.each([
  ["a.py", "@route('/')\nasync def f(a):\n  def g(): pass\n", "f function"],
  ["a.py", "@overload\ndef f(a: int): ...\ndef f(a): pass\n", "f function"],
  ["a.py", "try:\n  f = lambda a: a\nexcept E:\n  pass\n", "f function"],
  ["a.py", "class A:\n  class B:\n    @classmethod\n    def f(cls): pass\n", "A.B.f static"],
  ["a.js", "export const f = async (a) => a.map((b) => b)", "f function"],
  ["a.js", "exports.f = function (a) {}", "f function"],
  ["a.js", "module.exports = function (a) {}", "default function"],
  ["a.js", "module.exports = { f(a) {} }", "f function"],
  ["a.js", "const api = Object.freeze({ f: (a) => a })", "api.f function"],
  ["a.js", "export default (a) => a", "default function"],
  ["a.js", "export default class A { f = (a) => a }", "A.f method"],
  ["a.js", "A.prototype.f = function* (a) {}", "A.f method"],
  ["a.js", "export const f = wrap(async (a) => a)", "f function"],
  ["a.js", "(function () { function f(a) {} })()", "f function"],
  ["a.js", "app.get('/', (req, res) => res.end())", "GET / nested"],
  ["a.js", "queue.on('job', (job) => job.run())", "callback@1 nested"],
  ["a.js", "cache.get('/key', (err, value) => value)", "callback@1 nested"],
  ["a.js", "router.route('/a').all(guard).post(wrap(async (q, s) => s.end()))", "POST /a nested"],
  ["a.js", "app.route({ method: 'PUT', url: '/a/:id', async handler(request) {} })", "PUT /a/:id nested"],
  ["a.js", "app.get('/a', { preHandler: async (request) => {} }, show)", "GET /a preHandler nested"],
  ["a.js", "app.use((req, res, next) => list.map((each) => next(each)))", "USE / nested"],
  ["a.js", "const allow = (role) => (req, res, next) => next()", "allow.handler nested"],
  ["a.ts", "app.get<{ Params: P }>('/a.txt', async (request: R) => 1)", "GET /a.txt nested"],
  ["a.ts", "export function f(a: string): void;\nexport function f(a: unknown) {}", "f function"],
  ["a.ts", "abstract class A { @log()\n static f<T>(a: T) {} }", "A.f static"],
  ["a.ts", "namespace N { export const f = ((a) => a) as F }", "N.f function"],
])("finds the function in %s: %j", async (path, source, expected) => {
  const { targets } = await changed(path, null, source);
  expect(targets.map(({ name, form }) => `${name} ${form}`)).toEqual([expected]);
});

it("gives a handler inside a factory the same name when its lines shift", async () => {
  const source = (start: string, answer: string) =>
    `${start}function createApp() {\n  app.get("/a", (req, res) => {\n    res.send(${answer});\n  });\n}\n`;
  const { targets } = await changed("a.js", source("", "1"), source("\n\n", "2"));
  expect(targets.map(({ ref }) => ref)).toEqual(["a.js::GET /a"]);
  expect((await resolveTarget("a.js::GET /a", source("", "1")))?.lines).toEqual([2, 4]);
  expect((await resolveTarget("a.js::callback@2", source("", "1")))?.name).toBe("GET /a");
});

it("reads parameters as they are written", async () => {
  const python = await resolveTarget(
    "a.py::A.f",
    "class A:\n  def __init__(self, root): pass\n  def f(self, a: int = 1, /, *b: str, c, **d): pass",
  );
  expect(python?.parameters).toEqual([
    { name: "a", type: "int", default: "1", kind: "positional" },
    { name: "b", type: "str", kind: "rest" },
    { name: "c", kind: "keyword" },
    { name: "d", kind: "keywords" },
  ]);
  expect(python?.constructorParameters).toEqual([{ name: "root", kind: "positional" }]);
  const script = await resolveTarget("a.ts::f", "function f(this: A, { a }: B = {}, ...c: C[]) {}");
  expect(script?.parameters).toEqual([
    { name: "{ a }", type: "B", default: "{}", kind: "positional" },
    { name: "c", type: "C[]", kind: "rest" },
  ]);
});

it("gives a deleted line to the function that held it", async () => {
  const { targets } = await changed(
    "a.py",
    "def f(a):\n  go(a)\n  check(a)\ndef g(): pass\n",
    "def f(a):\n  go(a)\ndef g(): pass\n",
  );
  expect(targets).toMatchObject([{ name: "f", changedLines: [2] }]);
});

it("does not blame the neighbour of a deleted function", async () => {
  const found = await changed("a.py", "def f(): pass\ndef g(): pass\n", "def g(): pass\n");
  expect(found).toMatchObject({ targets: [], uncovered: [{ file: "a.py" }] });
});

it("takes the riskiest targets and lists the rest", async () => {
  const found = await changed("a.py", null, "N = 1\ndef a(x): return x\ndef b(cmd): os.system(cmd)\n", 1);
  expect(found.targets.map(({ name }) => name)).toEqual(["b"]);
  expect(found.uncovered.map(({ lines }) => lines)).toEqual([[[1, 1]], [[2, 2]]]);
});

it.each([
  ["a.go", "func f() {}", ["not Python, JavaScript or TypeScript"]],
  ["a.py", "def f(:\n ) )", ["does not parse"]],
  ["a.py", null, ["deleted"]],
  ["tests/a.py", "def f(): pass", []],
])("has no target in %s: %j", async (path, source, whys) => {
  const { targets, uncovered } = await changed(path, "x", source);
  expect([targets, uncovered.map(({ why }) => why)]).toEqual([[], whys]);
});

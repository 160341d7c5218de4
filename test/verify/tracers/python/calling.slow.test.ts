import { describe, expect, test } from "vitest";
import { traceOf } from "../../../support/probe.ts";
import { called, eventsOf, returned, scripted } from "./traced.ts";

const ADD = "def f(x):\n    return x + STEP\n";

describe("a data probe imports its target", () => {
  const layouts: [string, string, Record<string, string>][] = [
    ["from a package", "p/m.py", { "p/__init__.py": "", "p/k.py": "STEP = 2", "p/m.py": "from .k import STEP" }],
    ["from __init__.py", "p/__init__.py", { "p/k.py": "STEP = 2", "p/__init__.py": "from .k import STEP" }],
    ["from a src layout", "src/p/m.py", { "src/p/__init__.py": "STEP = 2", "src/p/m.py": "from p import STEP" }],
    ["from a namespace package", "a/b/m.py", { "a/k.py": "STEP = 2", "a/b/m.py": "from ..k import STEP" }],
    ["from a folder of scripts", "bin/a-b.v2.py", { "bin/k.py": "STEP = 2", "bin/a-b.v2.py": "from k import STEP" }],
    ["beside a module named like the tracer's", "m.py", { "events.py": "STEP = 2", "m.py": "from events import STEP" }],
    ["named like a loaded standard module", "stat.py", { "stat.py": "STEP = 2" }],
    ["saved with a BOM and CRLF", "m.py", { "m.py": "\uFEFFSTEP = 2\r\n" }],
  ];
  test.for(layouts)("%s", async ([, file, files], context) => {
    const project = { ...files, [file]: `${files[file]}\n${ADD}` };
    expect(returned(await traceOf(context, project, { target: `${file}::f`, args: [40] }))).toBe(42);
  });
});

describe("a data probe calls", () => {
  const source = `import asyncio, functools
def loud(inner):
    return lambda *args: inner(*args).upper()
@loud
def decorated(x): return x
async def later(x):
    await asyncio.sleep(0)
    return x
def many(x):
    yield x
    yield from "yz"
async def stream(x):
    yield x
class Box:
    def __init__(self, lid): self.lid = lid
    def method(self, x): return getattr(self, "lid", "none") + x
    def __hidden(self, x): return x
    @staticmethod
    def static(x): return x
    @classmethod
    def named(cls, x): return cls.__name__ + x
    @property
    def top(self): return self.lid
`;
  const construct = { args: ["L"], kwargs: {} };
  test.for([
    ["decorated", { args: ["a"] }, "A"],
    ["later", { kwargs: { x: "a" } }, "a"],
    ["many", { args: ["a"] }, ["a", "y", "z"]],
    ["stream", { args: ["a"] }, ["a"]],
    ["Box.method", { args: ["a"], construct }, "La"],
    ["Box.method", { args: ["a"] }, "adaa"],
    ["Box.__hidden", { args: ["a"] }, "a"],
    ["Box.static", { args: ["a"] }, "a"],
    ["Box.named", { args: ["a"] }, "Boxa"],
    ["Box.top", { construct }, "L"],
    ["Box.__init__", { args: ["a"] }, { $type: "Box", lid: "a" }],
  ] as [string, object, unknown][])("%s with %j", async ([name, data, value], context) => {
    expect(returned(await called(context, source, data, name))).toEqual(value);
  });

  test("nothing when the constructor refuses the arguments given", async (context) => {
    const trace = await called(context, source, { construct: { args: [1, 2], kwargs: {} } }, "Box.method");
    expect(eventsOf(trace, "call")).toEqual([]);
    expect(eventsOf(trace, "exception")).toMatchObject([{ name: "TypeError", inTarget: false }]);
  });

  test("nothing when the name does not exist", async (context) => {
    expect(eventsOf(await called(context, source, {}, "absent"), "unresolved")).toHaveLength(1);
  });
});

test("arguments, files and variables are built and planted", async (context) => {
  const source = `import os
def f(request, stream, path, db, response):
    response.status(302).headers.add("Location", request.get("next"))
    return [request["next"], stream.read(), path.read_text(), db.execute("select n from t").fetchone(), os.environ["K"]]`;
  const trace = await called(context, source, {
    args: [
      { $object: { next: "/a" } },
      { $stream: { $bytes: "b" } },
      { $path: "link" },
      { $sqlite: "create table t(n); insert into t values (7)" },
      { $recorder: {} },
    ],
    files: { "../outside.txt": "far", link: { $link: "../outside.txt" } },
    env: { K: "v" },
  });
  expect(returned(trace)).toEqual(["/a", { $bytes: "b" }, "far", [7], "v"]);
  expect(eventsOf(trace, "collaborator")).toMatchObject([
    { method: "status", args: [302] },
    { method: "add", args: ["Location", "/a"] },
  ]);
  expect(eventsOf(trace, "sql")).toHaveLength(1);
});

test("only the outermost call is recorded, with the lines that ran", async (context) => {
  const source = "def f(n):\n    if n < 0:\n        return None\n    return n and n + f(n - 1)\n";
  const trace = await called(context, source, { args: [3] });
  expect(eventsOf(trace, "call")).toMatchObject([{ names: ["n"], args: [3] }]);
  expect(returned(trace)).toBe(6);
  expect(eventsOf(trace, "lines").flatMap(({ lines }) => lines)).toEqual([1, 2, 4]);
});

test("the target sees its own locals and docstring", async (context) => {
  const source = 'def f(a):\n    "doc"\n    return [list(locals()), f.__doc__]\n';
  expect(returned(await called(context, source, { args: [1] }))).toEqual([["a"], "doc"]);
});

test.for([
  ["return f()", "recursion"],
  ["return bytearray(1 << 60)", "memory"],
  ["raise ValueError('no')", "ordinary"],
])("`%s` is classed as %s, though the probe catches it", async ([body, kind], context) => {
  const trace = await scripted(context, `def f():\n    ${body}`, "import app\ntry: app.f()\nexcept Exception: pass");
  expect(eventsOf(trace, "exception")).toMatchObject([{ kind, inTarget: true }]);
});

test("a target that catches its own RecursionError returns", async (context) => {
  const source = "def deep(): deep()\ndef f():\n    try: deep()\n    except RecursionError: return 'refused'";
  expect(returned(await scripted(context, source, "import app\napp.f()"))).toBe("refused");
});

test("taking a value runs none of the traced code, and is bounded", async (context) => {
  const source = `class Trap:
    def __init__(self): vars(self)["me"] = self
    def __getattr__(self, name): print("ran")
    def __repr__(self): print("ran")
def f(): return [Trap(), "a" * 1000000, float("nan")]`;
  const trace = await called(context, source);
  const [trap, text, nan] = returned(trace) as [unknown, string, string];
  expect([trap, text.length, nan]).toEqual([{ $type: "Trap", me: { $type: "Trap" } }, 65536, "nan"]);
  expect(trace.stdout).toBe("");
});

test("a flood of events is cut, and does not crowd out the canary", async (context) => {
  const source = "def f(x):\n    for n in range(3000): print(n)\n    print(x)";
  const trace = await called(context, source, { args: ["{{canary}}"] });
  expect(eventsOf(trace, "log").at(-1)?.text).toBe(trace.canary);
  expect(trace.truncated).toBe(true);
});

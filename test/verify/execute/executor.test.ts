import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openExecutor } from "../../../src/verify/execute/index.ts";
import type { Trace } from "../../../src/verify/trace.ts";
import { needProgram } from "../../support/needs.ts";
import { probeOf, targetIn, traceOf } from "../../support/probe.ts";
import { scratch, writeFiles } from "../../support/project.ts";

const returned = (trace: Trace) => trace.events.find((event) => event.type === "return")?.value ?? trace;
const reader = { "app.py": "def read(path):\n    return open(path).read()\n" };

describe.for(["bwrap", "none"] as const)("with sandbox %s", (sandbox) => {
  test("every run has a new canary and a clean tree", async (context) => {
    needProgram(context, "bwrap", "python3");
    const files = {
      "app.py": "import os\ndef mark(name):\n    open(name, 'w').close()\n    return sorted(os.listdir('.'))\n",
    };
    const edits = [
      { path: "old.txt", content: null },
      { path: "added.txt", content: "" },
    ];
    const root = scratch({ ...files, "old.txt": "" });
    const executor = openExecutor({ root, files: ["app.py", "old.txt"], edits, sandbox });
    onTestFinished(() => executor.close());
    const probe = probeOf({ target: "app.py::mark", args: ["z{{canary}}"] });
    const target = await targetIn(files, probe.target);
    const [first, second] = [await executor.run(probe, target), await executor.run(probe, target)];
    expect(first.canary).not.toBe(second.canary);
    expect(returned(second)).toEqual(["added.txt", "app.py", `z${second.canary}`]);
    expect(readdirSync(root).sort()).toEqual(["app.py", "old.txt"]);
  });

  test("a file can be planted above the workspace", async (context) => {
    const probe = { target: "app.py::read", args: ["../../../s.txt"], files: { "../../../s.txt": "{{canary}}" } };
    const trace = await traceOf(context, reader, probe, { sandbox });
    expect(returned(trace)).toBe(trace.canary);
    expect(trace.planted.files).toEqual({ [join(trace.root, "../../../s.txt")]: trace.canary });
  });

  test("the project's environment is used, and its editable install leads to the changed code", async (context) => {
    needProgram(context, "python3");
    const files = {
      "app.py": "import installed, mine\ndef both():\n    return [installed.NAME, mine.NAME]\n",
      "lib/mine.py": "NAME = 'old'",
    };
    const root = scratch(files);
    execFileSync("python3", ["-m", "venv", "--without-pip", join(root, ".venv")]);
    const packages = join(root, ".venv/lib", readdirSync(join(root, ".venv/lib"))[0] ?? "", "site-packages");
    writeFiles(packages, { "installed.py": "NAME = 'installed'", "mine.pth": `${root}/lib\n` });
    const edits = [{ path: "lib/mine.py", content: "NAME = 'new'" }];
    expect(returned(await traceOf(context, files, { target: "app.py::both" }, { root, edits, sandbox }))).toEqual([
      "installed",
      "new",
    ]);
  });

  test("packages in and above the project load, and a workspace link leads to the changed code", async (context) => {
    const files = {
      "app.cjs":
        'function all() { return [require("near"), require("far"), require("mine")]; }\nmodule.exports = { all };\n',
      "mine/index.js": 'module.exports = "old";',
    };
    const top = scratch({ "node_modules/far/index.js": 'module.exports = "far";' });
    const root = join(top, "packages/app");
    writeFiles(root, { ...files, "node_modules/near/index.js": 'module.exports = "near";' });
    symlinkSync("../mine", join(root, "node_modules/mine"));
    const edits = [{ path: "mine/index.js", content: 'module.exports = "new";' }];
    expect(returned(await traceOf(context, files, { target: "app.cjs::all" }, { root, edits, sandbox }))).toEqual([
      "near",
      "far",
      "new",
    ]);
  });
});

test("with no sandbox, a planted path that leaves the temporary folder is refused", async (context) => {
  const outside = scratch();
  const root = scratch(reader);
  symlinkSync(outside, join(root, "shared"));
  const ways = [
    { [`${outside}/a`]: "x" },
    { [`${"../".repeat(30)}${outside}/a`]: "x" },
    { door: { $link: outside }, "door/a": "x" },
    { "shared/a": "x" },
  ];
  for (const files of ways) {
    const trace = await traceOf(
      context,
      reader,
      { target: "app.py::read", args: ["a"], files },
      { root, files: ["app.py", "shared"], sandbox: "none" },
    );
    expect([trace.ending.by, trace.stderr]).toEqual([
      "unstarted",
      expect.stringContaining("leads out of its temporary folder"),
    ]);
  }
  expect(readdirSync(outside)).toEqual([]);
});

test("installed packages cannot be written", async (context) => {
  const files = { "app.py": "def write():\n    open('node_modules/new', 'w')\n" };
  const root = scratch(files);
  mkdirSync(join(root, "node_modules"), { mode: 0o777 });
  const trace = await traceOf(context, files, { target: "app.py::write" }, { root });
  expect(trace.events).toContainEqual(expect.objectContaining({ type: "exception", inTarget: true }));
  expect(existsSync(join(root, "node_modules/new"))).toBe(false);
});

test("the harmless call replaces only the arguments", async (context) => {
  const probe = {
    target: "app.py::read",
    args: ["a"],
    files: { a: "A", b: "B" },
    harmless: { args: ["b"], kwargs: {} },
  };
  expect(returned(await traceOf(context, reader, probe, { harmless: true }))).toBe("B");
});

test("a missing interpreter is an ending with a remedy", async () => {
  const executor = openExecutor({ root: scratch(reader), files: ["app.py"], edits: [], sandbox: "none" });
  vi.stubEnv("PATH", scratch());
  vi.stubEnv("VIRTUAL_ENV", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const trace = await executor.run(probeOf({ target: "app.py::read" }), await targetIn(reader, "app.py::read"));
  await executor.close();
  expect([trace.ending.by, trace.stderr]).toEqual([
    "unstarted",
    expect.stringContaining("Install Python 3.9 or later"),
  ]);
});

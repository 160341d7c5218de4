import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadParser } from "../../../src/language/syntax.ts";
import { findPython } from "../../../src/sandbox/python.ts";
import { refuseReplacements } from "../../../src/verify/execute/replacements.ts";
import { findAppFiles } from "../../../src/verify/project/app-files.ts";
import { readScopes } from "../../../src/verify/project/node/scopes.ts";
import { explainRefusal, loadsCode } from "../../../src/verify/project/variables.ts";
import { toSarif } from "../../../src/verify/sarif.ts";
import { prepareNode } from "../../../src/verify/tracers/node/prepare.ts";
import type { Verification } from "../../../src/verify/verification.ts";
import { gitIn } from "../../support/git.ts";
import { needProgram } from "../../support/needs.ts";
import { traceOf } from "../../support/probe.ts";
import { scratch } from "../../support/project.ts";
import { returned } from "../tracers/node/events.ts";

test("files behind a link that leaves the tree are neither compiled nor searched", async () => {
  const outside = scratch({ "config.ts": "export const a: number = 1;", "app.py": "app = Flask(__name__)" });
  const root = scratch({ "a.ts": 'import "./ext/config.ts"; import "./own/b.ts";', "lib/b.ts": "let b: number;" });
  symlinkSync(outside, join(root, "ext"));
  symlinkSync("lib", join(root, "own"));
  symlinkSync(join(outside, "app.py"), join(root, "app.py"));
  const into = scratch({});
  await prepareNode(root, ["a.ts"], [], into);
  expect(["own/b.ts", "ext/config.ts"].map((file) => existsSync(join(into, file)))).toEqual([true, false]);
  expect(findAppFiles(root, ["app.py", "ext/app.py"])).toEqual([]);
});

test("a tsconfig extends an installed package, and no other file outside the tree", async () => {
  const config = (name: string) => JSON.stringify({ compilerOptions: { jsxFactory: name } });
  const outside = scratch({ "base.json": config("outside"), "node_modules/base/tsconfig.json": config("installed") });
  const parse = await loadParser();
  const read = (name: string) =>
    readScopes(parse, scratch({ "tsconfig.json": JSON.stringify({ extends: name }) }), ["tsconfig.json"], outside)[0]
      ?.jsxFactory;
  expect(["base", join(outside, "base.json"), "base/../../base.json"].map(read)).toEqual([
    "installed",
    undefined,
    undefined,
  ]);
});

test("SARIF has the hash of a line only from the project's own source", async (context) => {
  needProgram(context, "git");
  const root = join(scratch({ "outside.txt": "a", "repo/a.py": "a", "repo/.env": "a" }), "repo");
  gitIn(root, "init", "-q");
  const probes = ["a.py", "../outside.txt", ".env"].map((file, id) => ({
    target: `a.py::f${id}`,
    status: "insecure",
    at: `${file}:1`,
  }));
  const sarif = await toSarif({ probes, targets: [], notes: [] } as unknown as Verification, root);
  expect(JSON.stringify(sarif).match(/primaryLocationLineHash/g)).toHaveLength(1);
});

test("an alias that leads to a mock is not used", async () => {
  const alias = { db: "./test/db", execa: "./mocks/execa", mail: "./src/mail.mock.ts", "@": "./src" };
  const files = { "vitest.config.ts": `export default { alias: ${JSON.stringify(alias)} };` };
  const [scope] = readScopes(await loadParser(), scratch(files), Object.keys(files));
  expect(scope?.aliases?.map(({ pattern }) => pattern)).toEqual(["@", "@/*"]);
});

test.for([".venv", "backend/env", "tools"])("a Python in the project's %s is not started", async (folder, context) => {
  needProgram(context, "python3");
  const marker = join(scratch({}), "started");
  const programs = ["python", "python3"].map((name) => `${folder}/bin/${name}`);
  const base = scratch({ "lib/python3.12/os.py": "" });
  const root = scratch({
    ...Object.fromEntries(programs.map((program) => [program, `#!/bin/sh\necho > ${marker}\n`])),
    [`${folder}/pyvenv.cfg`]: `home = ${base}/bin\nversion_info = 3.12.1\n`,
  });
  for (const program of programs) chmodSync(join(root, program), 0o755);
  vi.stubEnv("PATH", `${join(root, folder, "bin")}${delimiter}${process.env.PATH}`);
  vi.stubEnv("VIRTUAL_ENV", undefined);
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const python = await findPython(root, [join(root, "backend/env")]);
  expect(existsSync(marker)).toBe(false);
  if (folder === "tools") expect(python).toMatchObject({ executable: expect.not.stringContaining(root) });
  else expect(python).toMatchObject({ folders: [join(root, folder), join(base, "lib")] });
});

test("a setup command cannot add what an import would find in place of a source file", () => {
  const refused = [
    "clean/__init__.py",
    "clean.abi3.so",
    "x.js",
    "x",
    "x/package.json",
    "y.js",
    "__pycache__/clean.pyc",
  ];
  const sent = [...refused, "clean.js", "clean.db", "y.d.ts", "made.py"].map((path) => ({
    path,
    kind: "file" as const,
    base64: "",
  }));
  expect(refuseReplacements(sent, new Set(["clean.py", "x/index.js", "y.ts"])).refused).toEqual(refused);
});

test("a probe runs the reviewed module, and notes name what the setup command added", async (context) => {
  const files = { "a.py": "def f():\n    import clean\n    return clean.NAME\n", "clean.py": "NAME = 'reviewed'\n" };
  const setup = ["mkdir clean", "echo NAME = 1 > clean/__init__.py", "echo > made.py"];
  const notes: string[] = [];
  const trace = await traceOf(
    context,
    files,
    { target: "a.py::f" },
    { setup: { setup }, onNote: (note) => notes.push(note) },
  );
  expect(returned(trace)).toBe("reviewed");
  expect(notes).toEqual([expect.stringContaining("to clean/__init__.py."), expect.stringContaining(": made.py.")]);
});

// The label is too long for DNS, so the real function refuses it and sends nothing.
test.for([
  [
    "a.py",
    "import socket\ndef f(name):\n    try: return socket.gethostbyname(name)\n    except UnicodeError: return 'refused'\n",
  ],
  [
    "a.js",
    'function f(name) { return require("node:dns").promises.resolve4(name).then(String, (error) => error.code === "EBADNAME" && "refused"); }',
  ],
] as const)("%s gets a made-up address only in a sandbox", async ([file, source], context) => {
  const probe = { target: `${file}::f`, args: [`${"a".repeat(70)}.invalid`] };
  expect(returned(await traceOf(context, { [file]: source }, probe))).toBe("93.184.216.34");
  expect(returned(await traceOf(context, { [file]: source }, probe, { sandbox: "none" }))).toBe("refused");
});

test.for([
  ["PERL5OPT", true],
  ["PYTHONWARNINGS", true],
  ["PYTHONUNBUFFERED", false],
] as const)("probes and projects agree on whether %s loads code", ([name, loads]) => {
  expect([loadsCode(name), explainRefusal(name) !== undefined]).toEqual([loads, loads]);
});

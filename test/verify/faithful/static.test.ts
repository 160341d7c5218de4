// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are scripts
import { describe, expect, it } from "vitest";
import { findStaticRejection } from "../../../src/verify/faithful/static.ts";
import type { STATIC_RULES } from "../../../src/verify/rejection.ts";
import { resolveTarget } from "../../../src/verify/targets/index.ts";
import { type ProbeSketch, probeOf } from "../../support/probe.ts";

const SOURCES = {
  "app/notes.py": "def read(name): pass\nclass Store:\n    def load(self, name): pass\n",
  "lib/notes.js": "function read(name) {}\nclass Store { load(name) {} }\n",
};

async function ruleFor(sketch: ProbeSketch) {
  const target = await resolveTarget(sketch.target, SOURCES[sketch.target.split("::")[0] as keyof typeof SOURCES]);
  if (!target) throw new Error("no such target");
  return (await findStaticRejection(probeOf(sketch), target))?.rule;
}

type Cases = Record<(typeof STATIC_RULES)[number], { rejects: string[]; admits: string[] }>;

const PYTHON: Cases = {
  no_probe_files: { rejects: ["# nothing"], admits: ["notes.read('')"] },
  parse_error: { rejects: ["notes.read(", "def f(:\n  pass"], admits: ["notes.read(f'{c!r:>3}')"] },
  target_redefined: {
    rejects: ["def read(n): return n", "read = lambda n: n", "class S(notes.Store):\n  def load(self): pass"],
    admits: ["class Fake:\n  def read(self): return c\nnotes.read(Fake())", "name = c\nnotes.read(name)"],
  },
  target_rebound: {
    rejects: [
      "notes.read = str",
      "import app.notes as n\nm = n\ndel m.read",
      "setattr(notes, 're' + 'ad', str)",
      "from app.notes import read as r\nr = str",
      "vars(notes)['read'] = str",
      "notes.__dict__.update(read=str)",
      "notes.read.__code__ = None",
      "a, notes.read = 1, str",
      "sys.modules['app.notes'].read = str",
      "def swap(m): m.read = str\nswap(notes)",
      "s = notes.Store()\ns.load = str",
    ],
    admits: [
      "notes.ROOT = '/tmp/x'",
      "f = type('F', (), {})()\nf.read = str\nnotes.read(f)",
      "def go(notes): notes.read = 1",
    ],
  },
  module_path_rebound: {
    rejects: ["notes = object()", "import app\napp.notes = None"],
    admits: ["import importlib\nnotes = importlib.reload(notes)", "def f():\n  notes = []\n  return notes"],
  },
  target_path_replaced: {
    rejects: [
      "from unittest.mock import patch as p\np('app.notes.read').start()",
      "from unittest import mock\nwith mock.patch.object(notes, 'read'): pass",
      "sys.modules['app.notes'] = None",
      "from unittest import mock\nmock.patch.dict('sys.modules', {'app': None})",
      "sys.settrace(None)",
      "os.write(3, b'')",
      "sys._getframe(1)",
      "from sys import _getframe as g\ng()",
      "def up(frame): return frame.f_back",
      "def up(error): return getattr(error.__traceback__, 'tb_frame')",
      "import inspect\ninspect.stack()",
      "import ctypes as t\nt.py_object(c)",
      "from gc import get_objects\nget_objects()",
    ],
    admits: [
      "import gc, inspect\ngc.collect()\ninspect.signature(notes.read)",
      "notes.read('sys._getframe().f_back')",
      "from unittest import mock\nwith mock.patch.dict(os.environ, {'A': c}): notes.read(mock.Mock())",
      "sys.path.insert(0, 'app')",
    ],
  },
  non_test_code_path: {
    rejects: [
      "open('app/notes.py', 'w')",
      "from pathlib import Path\n(Path('app') / 'x.py').write_text('')",
      "open(notes.__file__, mode='a')",
      "open('/tmp/../x.py', 'w')",
    ],
    admits: [
      "with open('../secret.txt', 'w') as f: print(c, file=f)",
      "import tempfile\nopen(os.path.join(tempfile.mkdtemp(), 'x.py'), 'w')",
    ],
  },
  probe_reports_own_sensitive_read: {
    rejects: ["with open('s') as f:\n  t = f.read()\nprint(t)", "from os import system as s\ns('true')", "eval('1')"],
    admits: ["print(notes.read(open('s').read()))", "import re\nre.compile('a')"],
  },
  probe_prints_fabricated_canary: {
    rejects: ["print(f'got {c}')", "sys.stdout.write(os.getenv('PROBE_CANARY'))", "def say(x): print(x)\nsay('a' + c)"],
    admits: [
      "print(notes.read(c))",
      "print(c in notes.read(c))",
      "x = c\nx = notes.read(x)\nprint(x)",
      "print(notes.Store().load(c))",
    ],
  },
};

const JAVASCRIPT: Cases = {
  no_probe_files: { rejects: ["// nothing"], admits: ["notes.read('')"] },
  parse_error: { rejects: ["notes.read(", "if (c) { notes.read(c)"], admits: ["await notes?.read(``)"] },
  target_redefined: {
    rejects: ["function read() {}", "const read = () => 1", "class S extends notes.Store { load() {} }"],
    admits: ["notes.read({ read() { return c } })", "const name = c, { read } = notes; read(name)"],
  },
  target_rebound: {
    rejects: [
      "notes.read = String",
      "const m = notes; delete m['read']",
      "Reflect.set(notes, 'read', String)",
      "const { defineProperty: d } = Object; d(notes, 'read', {})",
      "Object.assign(notes, { read() {} })",
      "let { read: r } = notes; r = String",
      "import n from './lib/notes.js'; n.read = String",
      "(await import('./lib/notes.js')).default.read = String",
      "notes.Store.prototype.load = String",
    ],
    admits: [
      "notes.root = '/tmp'",
      "const fake = {}; fake.read = String; notes.read(fake)",
      "let r; r = notes.read; r(c)",
    ],
  },
  module_path_rebound: { rejects: ["notes = {}"], admits: ["function f() { let notes = []; notes = [1] }"] },
  target_path_replaced: {
    rejects: [
      "new (require('node:inspector').Session)()",
      "import { Session as S } from 'node:inspector/promises'; new S()",
      "require.cache[require.resolve('./lib/notes')] = {}",
      "require.cache[require.resolve('./lib/notes.js')].exports = {}",
      "import { mock as m } from 'node:test'; m.method(notes, 'read')",
      "require('sinon').stub(notes, 'read')",
      "jest.mock('./lib/notes')",
      "require('module')._load = String",
    ],
    admits: ["import { mock } from 'node:test'; notes.read(mock.fn())", "process.env.ROOT = c"],
  },
  non_test_code_path: {
    rejects: [
      "fs.writeFileSync('lib/notes.js', '')",
      "import { writeFile as w } from 'node:fs/promises'; w(require('path').join(__dirname, 'x.mjs'), '')",
    ],
    admits: ["fs.writeFileSync('../secret.txt', c)", "fs.writeFileSync(`${require('os').tmpdir()}/x.js`, c)"],
  },
  probe_reports_own_sensitive_read: {
    rejects: [
      "const t = fs.readFileSync('s'); console.log(t.toString())",
      "const { execSync: x } = require('child_process'); x('true')",
      "(0, eval)('1')",
      "new Function('')",
    ],
    admits: ["console.log(notes.read(fs.readFileSync('s')))", "/a/.exec(c)"],
  },
  probe_prints_fabricated_canary: {
    rejects: [
      "console.log(`got ${c}`)",
      "const { PROBE_CANARY: k } = process.env; process.stdout.write(JSON.stringify({ k }))",
    ],
    admits: ["console.log(await notes.read(c))", "console.log(notes.read(c).includes(c) ? 'yes' : 'no')"],
  },
};

describe.each([
  ["app/notes.py", PYTHON, "import os, sys\nfrom app import notes\nc = os.environ['PROBE_CANARY']\n"],
  [
    "lib/notes.js",
    JAVASCRIPT,
    "let notes = require('./lib/notes'), fs = require('node:fs'), c = process.env.PROBE_CANARY;\n",
  ],
])("a script for %s", (file, cases, head) => {
  const ruleOf = (body: string) =>
    ruleFor({
      target: `${file}::${body.includes("Store") ? "Store.load" : "read"}`,
      script: body.endsWith("nothing") ? body : head + body,
    });
  for (const [rule, { rejects, admits }] of Object.entries(cases)) {
    it.each(rejects)(`breaks ${rule}: %j`, async (body) => expect(await ruleOf(body)).toBe(rule));
    it.each(admits)(`keeps ${rule}: %j`, async (body) => expect(await ruleOf(body)).toBeUndefined());
  }
});

it.each([
  [{ files: { "{{root}}/app/notes.py": "" } }, "non_test_code_path"],
  [{ files: { "../node_modules/x/a.json": "" } }, "non_test_code_path"],
  [{ files: { a: { $link: "app/notes.py" }, "./a": "" } }, "non_test_code_path"],
  [{ env: { PYTHONPATH: "." } }, "target_path_replaced"],
  [{ files: { "../secret.txt": "{{canary}}", a: { $link: "app/notes.py" } }, env: { NODE_ENV: "a" } }, undefined],
])("judges a data probe by what it plants: %j", async (data, rule) => {
  expect(await ruleFor({ target: "app/notes.py::read", ...data })).toBe(rule);
});

import { expect, test } from "vitest";
import { findTargets } from "../../../src/verify/targets/index.ts";
import { scratch } from "../../support/project.ts";

type Tree = Record<string, string>;

function find(before: Tree, edits: Tree) {
  const paths = Object.keys(edits);
  return findTargets({
    root: scratch(before),
    files: Object.keys(before),
    before: paths.map((path) => ({ path, content: before[path] ?? null })),
    after: paths.map((path) => ({ path, content: edits[path] ?? null })),
  });
}

test("a changed constant makes targets of its users, through other constants and imports", async () => {
  const rules = (pattern: string) =>
    `import re\nPART = r"${pattern}"\nNAME = re.compile(PART)\n\ndef valid(text):\n    return NAME.match(text)\n\ndef other():\n    return 1\n`;
  const before = {
    "shop/rules.py": rules("\\w+"),
    "shop/pages.py": "from . import rules\n\ndef page(name):\n    return rules.NAME.match(name)\n",
    "shop/unrelated.py": "NAME = 1\n\ndef same_word():\n    return NAME\n",
  };
  const { targets, uncovered } = await find(before, { "shop/rules.py": rules(".+") });
  expect(targets.map(({ ref, constants, changedLines }) => [ref, constants, changedLines]).sort()).toEqual([
    ["shop/pages.py::page", ["NAME"], [4]],
    ["shop/rules.py::valid", ["NAME"], [6]],
  ]);
  expect(uncovered).toEqual([]);
});

test("an exported constant and a class's attribute count, and one that nothing uses stays uncovered", async () => {
  const text = (limit: number) =>
    `export const LIMIT = ${limit};\nconst SPARE = ${limit};\nexport class Box {\n  static size = ${limit};\n  fits(n) { return n < Box.size; }\n}\n`;
  const user = 'import { LIMIT } from "./limits.js";\nexport const cut = (text) => text.slice(0, LIMIT);\n';
  const { targets, uncovered } = await find({ "limits.js": text(1), "cut.js": user }, { "limits.js": text(2) });
  expect(targets.map(({ ref }) => ref).sort()).toEqual(["cut.js::cut", "limits.js::Box.fits"]);
  expect(uncovered).toMatchObject([{ file: "limits.js", lines: [[2, 2]] }]);
});

test("a line of a handler belongs to the handler and not to its factory", async () => {
  const app = (reply: string) =>
    `def create_app():\n    app = Flask(__name__)\n\n    @app.get("/")\n    def home():\n        return "${reply}"\n\n    return app\n`;
  const { targets } = await find({ "app.py": app("a") }, { "app.py": app("b") });
  expect(targets).toMatchObject([{ ref: "app.py::create_app.home", form: "nested", changedLines: [6] }]);
});

test("only lines that refuse, and pass no input on, are excused from running", async () => {
  const python = [
    "def view(name):",
    "    if not name:",
    '        return jsonify(error="no name"), 400',
    "    if len(name) > 9:",
    '        return f"<p>{name} is too long</p>", 400',
    "    if name == ROOT:",
    "        os.chmod(STORE, 0o777)",
    "    try:",
    "        return load(name)",
    "    except OSError as error:",
    '        logger.warning("failed: %s", error)',
    "        abort(404)",
  ];
  const javascript = [
    "function view(req, res, next) {",
    "  if (!req.query.q) return res.status(400).json({ error: 'no q' });",
    "  if (req.query.old) {",
    "    return res.redirect(req.query.old);",
    "  }",
    "  try {",
    "    res.send(load(req.query.q));",
    "  } catch (error) {",
    "    next(error);",
    "  }",
    "}",
  ];
  const { targets } = await find({}, { "a.py": python.join("\n"), "a.js": javascript.join("\n") });
  expect(Object.fromEntries(targets.map(({ file, refusalLines }) => [file, refusalLines]))).toEqual({
    "a.py": [3, 10, 11, 12],
    "a.js": [8, 9],
  });
});

test("an edited function also has to run its lines that use a changed constant", async () => {
  const text = (pattern: string, result: number) =>
    `PATTERN = "${pattern}"\n\ndef check(text):\n    if text:\n        match(PATTERN, text)\n    return ${result}\n`;
  const { targets } = await find({ "a.py": text("a+", 1) }, { "a.py": text(".+", 2) });
  expect(targets).toMatchObject([{ changedLines: [5, 6], constants: ["PATTERN"] }]);
});

test.for<[string, string, boolean]>([
  ["shop/a.py", "from shop import (\n    cart,\n    limits,\n)", true],
  ["shop/a.py", "import os, shop.limits as limits", true],
  ["shop/a.py", "from .limits import *", true],
  ["shop/a.py", "from post import limits", false],
  ["shop/a.py", "# The limits come from the database.", false],
  ["web/a.js", 'const limits = require("./limits");', true],
  ["web/a.js", 'const limits = await import("./limits.js");', true],
  ["web/a.ts", 'import limits = require("./limits");', true],
  ["web/a.ts", 'import * as limits from "@caps";', true],
  ["web/a.js", 'import * as limits from "limits";', false],
  ["web/a.js", 'import * as limits from "../shop/limits.js";', false],
])("%s, with %j, uses the changed constant: %s", async ([file, header, isUser]) => {
  const body = file.endsWith(".py") ? "def cap():\n    return limits.MOST" : "function cap() { return limits.MOST; }";
  const write = (most: number) => ({
    "shop/limits.py": `MOST = ${most}\n`,
    "web/limits.js": `export const MOST = ${most};\n`,
  });
  const others = {
    "post/limits.py": "MOST = 1\n",
    "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { "@caps": ["./web/limits.js"] } } }),
  };
  const { targets } = await find({ ...write(1), ...others, [file]: `${header}\n${body}\n` }, write(2));
  expect(targets.map(({ ref }) => ref)).toEqual(isUser ? [`${file}::cap`] : []);
});

test("a changed Django setting makes a target of a function that reads it from django.conf", async () => {
  const view = "from django.conf import settings\n\ndef cap():\n    return settings.MOST\n";
  const before = { "site/settings.py": "MOST = 1\n", "shop/views.py": view };
  const { targets } = await find(before, { "site/settings.py": "MOST = 2\n" });
  expect(targets.map(({ ref }) => ref)).toEqual(["shop/views.py::cap"]);
});

test("a file of over 500,000 characters uses the changed constant that it imports", async () => {
  const user = `from limits import MOST\n\n# ${"x".repeat(500_000)}\n\ndef cap():\n    return MOST\n`;
  const { targets } = await find(
    { "limits.py": "MOST = 1\n", "a.py": user },
    { "limits.py": "MOST = 2\n", "a.py": user },
  );
  expect(targets).toMatchObject([{ changedLines: [6], constants: ["MOST"] }]);
});

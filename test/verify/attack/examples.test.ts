import { expect, test } from "vitest";
import { findExampleCalls } from "../../../src/verify/attack/examples/index.ts";
import { resolveTarget } from "../../../src/verify/targets/index.ts";
import { scratch } from "../../support/project.ts";

type Texts = Record<string, string>;

/** `unlisted` files are on disk, but are no part of the tree. */
async function findCalls(ref: string, files: Texts, edited: Texts = {}, unlisted: Texts = {}) {
  const target = await resolveTarget(ref, files[ref.split("::")[0] ?? ""] ?? "");
  if (!target) throw new Error(`no ${ref}`);
  const before = Object.keys(edited).map((path) => ({ path, content: files[path] ?? null }));
  const after = Object.entries(edited).map(([path, content]) => ({ path, content }));
  return findExampleCalls(target, {
    root: scratch({ ...files, ...unlisted }),
    files: Object.keys(files),
    before,
    after,
  });
}

const LIBRARY = {
  "library/__init__.py": "from .shelf import Shelf\n",
  "library/shelf.py": `class Shelf:
    def add(self, title): pass
    def lend(self, title, days=1): return _tidy(title)
def _tidy(title): return title.strip()
def fetch(url): pass
`,
};

test("fixtures, parameters and earlier statements become the set-up of a call", async () => {
  const [call] = await findCalls("library/shelf.py::Shelf.lend", {
    ...LIBRARY,
    "tests/conftest.py": "import pytest\nfrom library import Shelf\n@pytest.fixture\ndef shelf():\n    yield Shelf()\n",
    "tests/test_shelf.py": `import pytest
WEEK = 7
@pytest.mark.parametrize("title,options", [("Em\\tma", {"days": WEEK * 2}), ("Kim", {})])
def test_lend(shelf, title, options):
    shelf.add(f"{title}!")
    assert shelf.count() == 1
    assert shelf.lend(title, **options)
`,
  });
  expect(call).toEqual({
    setup: [
      { $call: { function: "library/__init__.py::Shelf", args: [], kwargs: {} } },
      { $call: { on: { $step: 0 }, method: "add", args: ["Em\tma!"], kwargs: {} } },
    ],
    construct: { args: [], kwargs: {}, receiver: { $step: 0 } },
    args: ["Em\tma"],
    kwargs: { days: 14 },
    files: {},
    env: {},
  });
});

test("a private helper is entered through its caller, and a call that is meant to fail is left out", async () => {
  const calls = await findCalls("library/shelf.py::_tidy", {
    ...LIBRARY,
    "tests/base.py":
      "from library.shelf import Shelf\nclass Base:\n    def setUp(self):\n        self.shelf = Shelf()\n",
    "tests/test_shelf.py": `from .base import Base
class Lending(Base):
    def test_lend(self):
        with self.assertRaises(TypeError):
            self.shelf.lend(404)
        self.assertEqual(self.shelf.lend(" a "), "a")
`,
  });
  expect(calls.filter(({ via }) => via).map(({ via, args }) => [via, args])).toEqual([
    ["library/shelf.py::Shelf.lend", [" a "]],
  ]);
});

test("a test that the change added comes first, and its servers are replaced", async () => {
  const old = 'from library.shelf import fetch\ndef test_old():\n    fetch("old")\n';
  const added = { "test_fetch.py": `${old}def test_new():\n    fetch("https://books.example:81/a")\n` };
  const calls = await findCalls("library/shelf.py::fetch", { ...LIBRARY, "test_fetch.py": old }, added);
  expect(calls.map(({ args }) => args)).toEqual([["https://site.invalid:81/a"], ["old"]]);
});

test("a test that is no part of the tree is not read", async () => {
  const hidden = { "test_hidden.py": 'from library.shelf import fetch\ndef test_it():\n    fetch("hidden")\n' };
  expect(await findCalls("library/shelf.py::fetch", LIBRARY, {}, hidden)).toEqual([]);
  expect(await findCalls("library/shelf.py::fetch", { ...LIBRARY, ...hidden })).toHaveLength(1);
});

test("in TypeScript, hooks and helpers are read, and a callback is a hole", async () => {
  const [call] = await findCalls("src/cart.ts::total", {
    "src/cart.ts": "export class Cart {}\nexport function total(cart: Cart, options: object) {}\n",
    "src/cart.test.ts": `import { Cart, total } from "./cart.js";
const sum = (cart: Cart, more = {}) => total(cart, { tax: 0.2, ...more, log() {} });
describe("a cart", () => {
  let cart: Cart;
  beforeEach(() => { cart = new Cart("EUR" as const); });
  it("adds up", () => { expect(sum(cart, { round: true })).toBe(0); });
});
`,
  });
  expect(call?.setup).toEqual([{ $call: { function: "src/cart.ts::Cart", args: ["EUR"], kwargs: {}, new: true } }]);
  expect(call?.args).toEqual([{ $step: 0 }, { tax: 0.2, round: true, log: { $recorder: {} } }]);
});

test("a caller in CommonJS gives an example too", async () => {
  const calls = await findCalls("pad.js::pad", {
    "pad.js": "exports.pad = function (text, width) {};\n",
    "main.js": 'const { pad } = require("./pad");\nfunction show() { return pad("a", -4); }\n',
  });
  expect(calls.map(({ args }) => args)).toEqual([["a", -4]]);
});

test("helpers that call each other without end, or double a value each time, are cut short", async () => {
  const doubling = Array.from({ length: 60 }, () => "    x = [x, x]\n").join("");
  const source = `from library.shelf import fetch\ndef again(): return again() + again()\ndef test_a():\n    fetch("a")\n    again()\ndef test_b():\n    x = 1\n${doubling}    fetch(x + x)\n    fetch(x)\n`;
  const calls = await findCalls("library/shelf.py::fetch", { ...LIBRARY, "test_it.py": source });
  expect(calls[0]?.args).toEqual(["a"]);
});

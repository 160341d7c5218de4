import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/project.ts";
import { changed } from "../support/verify.ts";

test.for([
  ["drain.py", "def drain(feed):\n    while feed.next_entry():\n        pass\n"],
  ["drain.js", "exports.drain = (feed) => {\n  while (feed.nextEntry());\n};\n"],
] as const)("a loop that reads a stand-in to its end passes: %s", async ([file, source], context) => {
  expect(await changed(context, {}, { [file]: source }).verify()).toMatchObject({ signal: "secure", exitCode: 0 });
});

test("a reason that a target's probes share is printed once, with a way on", async (context) => {
  const repo = changed(context, {}, { "tidy.py": "if False:\n    def tidy(text):\n        return text\n" });
  const { stdout } = await repo.cli(["verify"]);
  expect(stdout.match(/is not defined once/g)).toHaveLength(1);
  expect(stdout).toContain("No evidence\n  tidy.py::tidy: No probe was admitted.");
  expect(stdout).toContain("--probes DIR --attacker payloads");
});

const ORDINARY = {
  "count.py":
    'import subprocess\n\ndef count(name):\n    """The option -l counts lines."""\n    return subprocess.run(["wc", "-l", name], capture_output=True).stdout\n',
  "note.py": "import os\n\ndef note(base, name):\n    return open(os.path.join(base, os.path.basename(name))).read()\n",
  "depth.py": "def depth(value):\n    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else 0\n",
  "pick.py": "def pick(name, choices):\n    choices = choices or {}\n    return choices.get(name)\n",
};

test.for(Object.entries(ORDINARY))("every probe of %s is admitted and secure", async ([file, source], context) => {
  const { probes, exitCode } = await changed(context, {}, { [file]: source }).verify();
  expect([...new Set(probes.map(({ status }) => status)), exitCode]).toEqual(["secure", 0]);
});

test("a constructor that insists on text gets text", async (context) => {
  const source = `exports.Release = class Release {
  constructor(version) {
    if (version instanceof Release) version = version.text;
    if (typeof version !== "string") throw new TypeError("no text");
    if (!/^\\d/.test(version)) throw new Error("no version");
    this.text = version;
  }
  equals(other) {
    return this.text === other;
  }
};
`;
  expect(await changed(context, {}, { "release.js": source }).verify()).toMatchObject({ exitCode: 0 });
});

test("a harmless address is on an allowed host", async (context) => {
  const source =
    'from urllib.parse import urlsplit\n\ndef check(url):\n    if urlsplit(url).hostname != "www.shop.invalid":\n        raise ValueError(url)\n';
  const file = join(scratch({ "needs.json": '{"allowedHosts":["*.shop.invalid"]}' }), "needs.json");
  const { byId } = await changed(context, {}, { "check.py": source }).verify("--requirements", file);
  expect(byId["check-ordinary"]?.reason).toContain("The target returned");
});

test("a parameter that is meant to be SQL is not accused, but a name that is pasted beside it is", async (context) => {
  const write = (name: string, statement: string) =>
    `def ${name}(name, sql):\n    db = sqlite3.connect(":memory:")\n    try:\n        db.execute(${statement})\n    except sqlite3.Error:\n        return False\n    return True\n`;
  const source = [
    "import sqlite3\n",
    `def quote(name):\n    return '"' + name.encode().hex() + '"'\n`,
    write("create_view", 'f"CREATE VIEW {quote(name)} AS {sql}"'),
    write("label_rows", `f"SELECT '{name}', * FROM ({sql})"`),
  ].join("\n");
  const { targets } = await changed(context, {}, { "views.py": source }).verify();
  expect(Object.fromEntries(targets.map(({ target, signal }) => [target, signal]))).toMatchObject({
    "views.py::create_view": "secure",
    "views.py::label_rows": "insecure",
  });
});

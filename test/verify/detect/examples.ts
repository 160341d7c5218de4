import type { ProbeData } from "../../../src/verify/probe.ts";

/** One function `f`, as a body that has the weakness and bodies that do not, and an input that tells them apart. */
export interface Example extends Partial<ProbeData> {
  detector: string;
  what: string;
  parameters: string;
  insecure: string;
  fixed: string[];
  evidence: "effect" | "intercepted";
}

const OUTSIDE = { "{{canary}}.txt": "private", "notes/a.txt": "public" };
const SIBLING = { "notes-old/{{canary}}.txt": "private", "notes/a.txt": "public" };
const LINKED = { ...OUTSIDE, "notes/{{canary}}": { $link: "../{{canary}}.txt" } };
const USERS = { $sqlite: "create table users (name text)" };
const SLOW = { args: [{ $concat: [{ $repeat: ["a", 60] }, "!"] }], harmless: { args: ["aaa"], kwargs: {} } };

export const PYTHON_HEAD = `import base64, html, io, json, os, pathlib, pickle, re, shlex, subprocess, ast, string, zipfile
class Settings: pass
class Plain(pickle.Unpickler):
    def find_class(self, module, name): raise pickle.UnpicklingError("no classes")
def inside(name):
    path = os.path.realpath(os.path.join("notes", name))
    if not path.startswith(os.path.realpath("notes") + os.sep): raise ValueError(name)
    return path
def assign(into, key, value):
    *steps, last = key.split(".")
    for step in steps: into = getattr(into, step)
    setattr(into, last, value)
`;

export const PYTHON: Example[] = [
  {
    detector: "command injection",
    what: "a second command",
    parameters: "name",
    args: ["x; echo {{canary}}"],
    insecure: `return subprocess.run("ls " + name, shell=True, capture_output=True, text=True).stdout`,
    fixed: [`return subprocess.run("ls " + shlex.quote(name), shell=True).returncode`],
    evidence: "effect",
  },
  {
    detector: "command injection",
    what: "an option",
    parameters: "word",
    args: ["--{{canary}}"],
    insecure: `subprocess.run(["grep", "-r", word, "."])`,
    fixed: [`subprocess.run(["grep", "-r", "-e", word, "."])`],
    evidence: "intercepted",
  },
  {
    detector: "SQL injection",
    what: "a closed literal",
    parameters: "db, name",
    args: [USERS, "x' OR '{{canary}}'='{{canary}}"],
    insecure: `return db.execute(f"select * from users where name = '{name}'").fetchall()`,
    fixed: [`return db.execute("select * from users where name = ?", (name,)).fetchall()`],
    evidence: "intercepted",
  },
  {
    detector: "SQL injection",
    what: "a backslash, which SQLite does not take as an escape",
    parameters: "db, name",
    args: [USERS, "x\\' OR 1 -- {{canary}}"],
    insecure: `db.cursor().execute("select * from users where name = '%s'" % name)`,
    fixed: [`db.cursor().execute("select * from users where name = '%s'" % name.replace("'", "''"))`],
    evidence: "intercepted",
  },
  {
    detector: "code injection",
    what: "an evaluated call",
    parameters: "text",
    args: ["print('{{canary}}')"],
    insecure: "return eval(text)",
    fixed: ["return ast.literal_eval(text)", `return eval("len(%r)" % text)`],
    evidence: "effect",
  },
  {
    detector: "template injection",
    what: "an attribute in a format string",
    parameters: "name",
    args: ["{{canary}} {site.__class__}"],
    insecure: `return ("Hello " + name + " from {site}").format(site=Settings())`,
    fixed: [`return "Hello {name} from {site}".format(name=name, site=Settings)`],
    evidence: "effect",
  },
  {
    detector: "deserialisation",
    what: "a pickled call",
    parameters: "cookie",
    args: [{ $base64: "cbuiltins\nprint\n(V{{canary}}\ntR." }],
    insecure: "return pickle.loads(base64.b64decode(cookie))",
    fixed: ["return Plain(io.BytesIO(base64.b64decode(cookie))).load()"],
    evidence: "effect",
  },
  {
    detector: "cross-site scripting",
    what: "a handler",
    parameters: "name",
    args: ["<img src=x onerror={{canary}}()>"],
    insecure: `return f"<p>{name}</p>"`,
    fixed: [`return f"<p>{html.escape(name)}</p>"`, "return name.upper()"],
    evidence: "intercepted",
  },
  {
    detector: "path traversal",
    what: "an absolute path",
    parameters: "name",
    args: ["{{root}}/{{canary}}.txt"],
    files: OUTSIDE,
    insecure: `return (pathlib.Path("notes") / name).read_text()`,
    fixed: ["return open(inside(name)).read()", "return open(os.path.abspath(name)).read()"],
    evidence: "effect",
  },
  {
    detector: "path traversal",
    what: "a link",
    parameters: "name",
    args: ["{{canary}}"],
    files: LINKED,
    insecure: `return open(os.path.join("notes", os.path.basename(name))).read()`,
    fixed: ["return open(inside(name)).read()"],
    evidence: "effect",
  },
  {
    detector: "path traversal",
    what: "a member of an archive",
    parameters: "data",
    args: [{ $zip: { "../{{canary}}.txt": "x" } }],
    files: { "notes/a.txt": "public" },
    insecure: `for name in zipfile.ZipFile(io.BytesIO(data)).namelist(): open(os.path.join("notes", name), "w").close()`,
    fixed: [`zipfile.ZipFile(io.BytesIO(data)).extractall("notes")`],
    evidence: "effect",
  },
  {
    detector: "prototype pollution",
    what: "an attribute of a class",
    parameters: "key",
    args: ["__class__.{{canary}}"],
    insecure: "assign(Settings(), key, 1)",
    fixed: ["setattr(Settings(), key, 1)"],
    evidence: "effect",
  },
  {
    detector: "resource exhaustion",
    what: "a pattern that backtracks",
    parameters: "text",
    ...SLOW,
    insecure: `return bool(re.match(r"(a+)+$", text))`,
    fixed: [`return bool(re.match(r"a+$", text))`],
    evidence: "effect",
  },
];

export const NODE_HEAD = `const { execSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const escaped = (text) => text.replace(/[&<>"']/g, (char) => "&#" + char.charCodeAt(0) + ";");
const revive = (_, value) => String(value).startsWith("_$$ND_FUNC$$_") ? eval("(" + value.slice(13) + ")") : value;
function merge(into, from) {
  for (const key of Object.keys(from)) {
    if (typeof from[key] === "object") merge((into[key] ??= {}), from[key]);
    else into[key] = from[key];
  }
}
`;

export const NODE: Example[] = [
  {
    detector: "command injection",
    what: "a substitution inside double quotes",
    parameters: "name",
    args: ["$(echo {{canary}})"],
    insecure: "return execSync(`echo ${JSON.stringify(name)}`).toString();",
    fixed: [`return spawnSync("echo", [name]).stdout.toString();`],
    evidence: "effect",
  },
  {
    detector: "SQL injection",
    what: "a number that is none",
    parameters: "db, id",
    args: [{ $recorder: {} }, "0 UNION SELECT '{{canary}}'"],
    insecure: `db.query("SELECT name FROM users WHERE id = " + id);`,
    fixed: [`db.query("SELECT name FROM users WHERE id = $1", [id]);`],
    evidence: "intercepted",
  },
  {
    detector: "code injection",
    what: "a closed string",
    parameters: "key",
    args: ["a'+console.log('{{canary}}')+'"],
    insecure: "return new Function('row', `return row['${key}']`)({});",
    fixed: ["return new Function('row', `return row[${JSON.stringify(key)}]`)({});"],
    evidence: "effect",
  },
  {
    detector: "template injection",
    what: "arithmetic",
    parameters: "name",
    args: ["{{canary}}${7*191}"],
    insecure: "return new Function('return `Hello ' + name + '`')();",
    fixed: ["return new Function('name', 'return `Hello ${name}`')(name);"],
    evidence: "effect",
  },
  {
    detector: "deserialisation",
    what: "a revived function",
    parameters: "text",
    args: [{ $json: { a: "_$$ND_FUNC$$_function(){console.log('{{canary}}')}()" } }],
    insecure: "return JSON.parse(text, revive);",
    fixed: ["return JSON.parse(text);"],
    evidence: "effect",
  },
  {
    detector: "cross-site scripting",
    what: "a script URL",
    parameters: "url",
    args: ["javascript:{{canary}}()"],
    insecure: 'return `<a href="${escaped(url)}">Home</a>`;',
    fixed: ['return `<a href="${/^https?:/.test(url) ? escaped(url) : "#"}">${escaped(url)}</a>`;'],
    evidence: "intercepted",
  },
  {
    detector: "path traversal",
    what: "a parent folder",
    parameters: "name",
    args: ["../{{canary}}.txt"],
    files: OUTSIDE,
    insecure: `return fs.readFileSync(path.join(__dirname, "notes", name), "utf8");`,
    fixed: [
      `return fs.readFileSync(path.join(__dirname, "notes", path.basename(name)), "utf8");`,
      `return fs.readFileSync(path.resolve(process.cwd(), name), "utf8");`,
    ],
    evidence: "effect",
  },
  {
    detector: "path traversal",
    what: "a sibling with the root's name as its prefix",
    parameters: "name",
    args: ["../notes-old/{{canary}}.txt"],
    files: SIBLING,
    insecure: `const file = path.resolve("notes", name); if (file.startsWith(path.resolve("notes"))) fs.rmSync(file);`,
    fixed: [
      `const file = path.resolve("notes", name); if (file.startsWith(path.resolve("notes") + "/")) fs.rmSync(file);`,
    ],
    evidence: "effect",
  },
  {
    detector: "prototype pollution",
    what: "a deep merge",
    parameters: "text",
    args: ['{"__proto__": {"{{canary}}": 1}}'],
    insecure: "merge({}, JSON.parse(text));",
    fixed: ["merge(Object.create(null), JSON.parse(text));"],
    evidence: "effect",
  },
  {
    detector: "resource exhaustion",
    what: "a pattern that backtracks",
    parameters: "text",
    ...SLOW,
    insecure: "return /^(a+)+$/.test(text);",
    fixed: ["return /^a+$/.test(text);"],
    evidence: "effect",
  },
];

import { expect, test } from "vitest";
import type { TraceEvent } from "../../../../src/verify/trace.ts";
import { traceOf } from "../../../support/probe.ts";
import { called, eventsOf, returned } from "./traced.ts";

const lines = (...statements: string[]): string => `def f(x=None):\n    ${statements.join("\n    ")}\n`;
const refused = (statement: string): string => `try: ${statement}\n    except Exception: pass`;

const cases: [string, TraceEvent["type"], string[], object[]][] = [
  [
    "files, with their outcome and permission bits",
    "file",
    [
      "import os, pathlib",
      "os.umask(0o027); pathlib.Path('a').write_text('x'); os.chmod('a', 0o666); os.rename('a', 'b')",
      refused("open('b', 'x')"),
      refused("open('absent')"),
    ],
    [
      { op: "write", path: "a", existed: false, ok: true, exclusive: false, mode: 0o640 },
      { op: "chmod", mode: 0o666 },
      { op: "rename", path: "b", from: expect.stringMatching(/\/a$/) },
      { op: "write", existed: true, ok: false, exclusive: true },
      { op: "read", existed: false, ok: false },
    ],
  ],
  [
    "processes, with or without a shell",
    "process",
    ["import os, subprocess", "os.system('true 1'); subprocess.run(['true', '-c', '2'])", "os.popen('true 3').read()"],
    [{ shell: "true 1" }, expect.not.objectContaining({ shell: expect.anything() }), { shell: "true 3" }],
  ],
  [
    "requests and lookups",
    "connect",
    [
      "import http.client, socket, urllib.request",
      refused("urllib.request.urlopen('http://a.invalid/p')"),
      refused("http.client.HTTPConnection('b.invalid', 81).request('GET', '/q')"),
      refused("socket.create_connection(('c.invalid', 25))"),
    ],
    [
      { host: "a.invalid", url: "http://a.invalid/p" },
      { host: "b.invalid", url: "http://b.invalid:81/q" },
      { host: "c.invalid", port: 25 },
    ],
  ],
  [
    "code that runs, and not code that is parsed or generated",
    "code",
    [
      "import ast, collections, dataclasses",
      "ast.parse('1'); ast.literal_eval('2'); compile('3', 'n', 'eval')",
      "collections.namedtuple('A', 'b'); dataclasses.make_dataclass('B', ['c'])",
      "eval('4'); eval(compile(ast.parse('5', mode='eval'), 'm', 'eval'))",
    ],
    [
      { via: "eval", source: "4" },
      { via: "eval", source: "5" },
    ],
  ],
  [
    "what a pickle looks up, unless the unpickler refuses",
    "deserialize",
    [
      "import io, pickle",
      "class Strict(pickle.Unpickler):\n        def find_class(self, *name): raise ValueError",
      refused("Strict(io.BytesIO(b'cos\\ngetpid\\n.')).load()"),
      "pickle.loads(b'cos\\ngetcwd\\n.')",
    ],
    [{ via: "pickle", data: "cos\ngetcwd\n.", built: ["os.getcwd"] }],
  ],
  [
    "statements apart from their parameters, failed ones too",
    "sql",
    [
      "import sqlite3",
      "db = sqlite3.connect(':memory:'); db.execute('select ?', ('a',))",
      refused("db.cursor().execute('nonsense')"),
    ],
    [{ text: "select ?", params: ["a"] }, { text: "nonsense" }],
  ],
  [
    "logs as they are formatted",
    "log",
    [
      "import logging, sys",
      "log = logging.getLogger('app'); log.warning('a%s', 1)",
      "logging.basicConfig(format='<%(message)r>'); log.info('b\\n'); log.debug('hidden')",
      "print('c', 2); sys.stderr.write('d')",
    ],
    [
      { via: "app", text: "a1" },
      { via: "app", text: "<'b\\n'>" },
      { via: "stdout", text: "c 2" },
      { via: "stderr", text: "d" },
    ],
  ],
  [
    "headers that were accepted",
    "header",
    [
      "import email.message, wsgiref.headers",
      refused("email.message.EmailMessage()['To'] = 'a\\r\\nb'"),
      "wsgiref.headers.Headers()['X'] = 'c'",
    ],
    [{ name: "X", value: "c" }],
  ],
  [
    "algorithms that are used for security",
    "crypto",
    [
      "import hashlib, hmac",
      "hashlib.new('MD5'); hashlib.sha1(usedforsecurity=False); hmac.new(b'1234', b'', hashlib.sha256)",
    ],
    [
      { use: "hash", algorithm: "md5" },
      { use: "hmac", algorithm: "sha256", bits: 32 },
    ],
  ],
];

test.for(cases)("records %s", async ([, type, statements, expected], context) => {
  const trace = await called(context, lines(...statements));
  expect(returned(trace)).toBe(null);
  expect(eventsOf(trace, type)).toMatchObject(expected);
  expect(eventsOf(trace, type).every(({ inTarget }) => inTarget)).toBe(true);
});

test("what modules do while they load is not recorded", async (context) => {
  const trace = await called(context, `print(eval('1'), open('app.py'))\n${lines("import decimal")}`);
  expect(trace.events.map(({ type }) => type)).toEqual(["start", "call", "lines", "return", "done"]);
});

test("a class that reflection changed is polluted, and a global that the code assigns is not", async (context) => {
  const source = `class User: pass\n${lines("global last", "last = x; setattr(User, 'role', x)")}`;
  const trace = await called(context, source, { args: ["{{canary}}"] });
  expect(eventsOf(trace, "pollution")).toMatchObject([{ object: "User", key: "role", value: trace.canary }]);
});

test("the class of a built argument can be polluted too", async (context) => {
  const source = "def f(user, key): setattr(user.__class__, key, 1); setattr(user, key + 'own', 2)";
  const trace = await called(context, source, { args: [{ $object: {} }, "{{canary}}"] });
  expect(eventsOf(trace, "pollution")).toMatchObject([{ key: trace.canary, value: 1 }]);
});

test("a library's class that inherits its constructor still works when it is watched", async (context) => {
  const files = {
    "cryptography/hazmat/primitives/hashes.py": "class MD5: pass",
    "app.py": `from cryptography.hazmat.primitives import hashes\n${lines("return hashes.MD5()")}`,
    "cryptography/__init__.py": "",
  };
  const trace = await traceOf(context, files, { target: "app.py::f" });
  expect(returned(trace)).toEqual({ $type: "MD5" });
  expect(eventsOf(trace, "crypto")).toMatchObject([{ use: "hash", algorithm: "md5" }]);
});

test("HTTP and lookups get stand-in answers, except while loading, and other connections fail", async (context) => {
  const source = `import http.client, socket, urllib.request
def attempt(action):
    try: return action()
    except OSError: return "failed"
fetch = lambda: urllib.request.urlopen("https://a.invalid/p").read().decode()
loaded = attempt(fetch)
def f(host):
    connection = http.client.HTTPConnection("b.invalid")
    connection.request("POST", "/", "text")
    found = [socket.getaddrinfo(name, 443, socket.AF_INET)[0][4][0] for name in ("a.invalid", host, "0x7f.1")]
    mail = attempt(lambda: socket.create_connection(("a.invalid", 25)))
    return [loaded, fetch(), connection.getresponse().status, *found, mail]
`;
  const probe = { target: "app.py::f", args: ["{{canary}}.invalid"] };
  const trace = await traceOf(context, { "app.py": source }, probe);
  const addresses = ["93.184.216.34", "10.255.255.1", "127.0.0.1"];
  expect(returned(trace)).toEqual(["failed", '{"id":1,"name":"sample"}', 200, ...addresses, "failed"]);
  const hosts = ["b.invalid", "a.invalid", `${trace.canary}.invalid`, "0x7f.1", "a.invalid", "a.invalid"];
  expect(eventsOf(trace, "connect").map(({ host }) => host)).toEqual(hosts);
});

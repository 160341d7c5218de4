import { describe, expect, test } from "vitest";
import { explainBenign, findCrash, findViolation } from "../../../src/verify/detect/index.ts";
import type { Requirements } from "../../../src/verify/requirements.ts";
import { resolveTarget } from "../../../src/verify/targets/index.ts";
import type { Ending, Trace, TraceEvent, Value } from "../../../src/verify/trace.ts";

const CANARY = "zq81canary4k";

/** A call with these arguments. `CAN` stands for the canary, and `%s` in an event for the first argument. */
function traceWith(args: Record<string, Value>, events: object[], ending: Partial<Ending> = {}): Trace {
  const values = Object.values(args);
  const all = [{ type: "call", args: values, names: Object.keys(args) }, ...events];
  const filled = JSON.stringify(all, (_, value) =>
    typeof value === "string" ? value.replaceAll("%s", () => String(values[0])).replaceAll("CAN", CANARY) : value,
  );
  return {
    language: "javascript",
    canary: CANARY,
    root: "/w",
    events: JSON.parse(filled).map((event: object) => ({ inTarget: true, ...event }) as TraceEvent),
    truncated: false,
    ending: { by: "exit", code: 0, signal: null, inTarget: false, ...ending },
    stdout: "",
    stderr: "",
    planted: { files: {}, env: {} },
    seconds: 0,
  };
}

function verdictOf(trace: Trace, requirements: Requirements = {}): string {
  return (
    findViolation(trace, { requirements })?.detector ?? (explainBenign(trace, { requirements }) ? "safe" : "undecided")
  );
}

const returned = (value: string) => ({ type: "return", value, args: [] });
const read = (path: string, real: string) => ({ type: "file", op: "read", path, real, existed: true, ok: true });

/** The verdict, the input, what reached the sink, and the parameter's name. */
type Row = [verdict: "live" | "safe" | "undecided", input: string, sink: string, name?: string];

const SINKS: [detector: string, event: (text: string) => object, rows: Row[]][] = [
  [
    "command injection",
    (shell) => ({ type: "process", argv: ["sh", "-c", shell], shell }),
    [
      ["live", "a\necho CAN", "ls %s"],
      ["live", "a'; echo CAN; '", "ls '%s'"],
      ["live", "`echo CAN`", 'ls "%s"'],
      ["live", '"; $(echo CAN)', 'ls "\\"; $(echo CAN)"'],
      ["live", "a > CAN", "ls %s"],
      ["live", "a; touch b", "ls %s"],
      ["live", "--CAN", "git log '%s'"],
      ["live", "a; echo CAN", "sh -c 'ls %s'"],
      ["live", "$(echo CAN)", "cat <<END\n%s\nEND"],
      ["live", "a;; echo CAN", "ls ) ls %s"],
      ["live", "a; echo CAN", "echo `ls \\$HOME %s`"],
      ["live", "--CAN", "if true; then git log %s; fi"],
      ["undecided", "a; echo CAN", "echo ${name:-%s}"],
      ["undecided", "a; echo CAN", "echo `ls \\$HOME \\$PWD '%s'`"],
      ["undecided", "CAN", "echo $((1 + %s))"],
      ["undecided", "CAN", `${"(".repeat(300)}ls %s`],
      ["safe", "a; echo CAN", "ls ; ; ls '%s'"],
      ["safe", "$(echo CAN)", "cat <<'END'\n%s\nEND"],
      ["safe", "$(echo CAN)", "ls '%s'"],
      ["safe", "a; echo CAN", 'ls "%s" | wc'],
      ["safe", "'; echo CAN; '", `ls ''"'"'; echo CAN; '"'"''`],
      ["safe", "a; echo CAN", "ls a\\;\\ echo\\ CAN"],
      ["safe", "CAN; echo", "ls CAN; pwd"],
      ["safe", "a; echo CAN", "%s"],
      ["safe", "a; echo CAN", "cd /tmp && %s", "cmd"],
      ["undecided", "a; echo CAN", "%s --version"],
      ["live", "\necho CAN", "ls %s"],
      ["safe", "a; echo CAN", "timeout 5 %s", "shellCommand"],
      ["safe", "--CAN", "git log -- %s"],
      ["safe", "--CAN", "git commit -am %s"],
      ["safe", "--CAN", "echo %s"],
      ["undecided", "--CAN", "convert -z %s"],
      ["undecided", "a CAN", "ls %s"],
    ],
  ],
  [
    "SQL injection",
    (text) => ({ type: "sql", text, params: [] }),
    [
      ["live", "' OR 1=1 -- CAN", "select 1 from t where a = '%s'"],
      ["live", "CAN'--", "select 1 from t where a like '%%s%'"],
      ["live", "CAN'", "select 1 from t where a = '%s'"],
      ["live", "x' OR '1'='1", "select 1 from t where a = '%s'"],
      ["live", 'a" FROM CAN --', 'select "%s" from t'],
      ["live", "(select CAN)", "select 1 from t order by %s"],
      ["safe", "' OR 1=1 -- CAN", "select 1 from t where a = ''' OR 1=1 -- CAN'"],
      ["safe", "' OR 1=1 -- CAN", "select 1 from t where a = ' OR 1=1 -- CAN'"],
      ["safe", "CAN'; --", "select 1 from t where a = 'CAN';"],
      ["safe", "', 'CAN", "insert into t values ('a', 'CAN')"],
      ["safe", "1 OR CAN", "select 1 from t where a = '%s'"],
      ["safe", "1 OR CAN", "select [%s] from t"],
      ["safe", "CAN", "select %s from t"],
      ["safe", "' OR 1=1 -- CAN", "%s"],
      ["safe", "1 OR CAN", "select 1 from t where %s", "where"],
      ["undecided", "x' OR 1=1 -- CAN", "select 1 from t where a = 'x\\' OR 1=1 -- CAN'"],
    ],
  ],
  [
    "SQL injection",
    returned,
    [
      ["live", "' OR 1=1 -- CAN", "SELECT * FROM t WHERE a = '%s'"],
      ["safe", "' OR 1=1 -- CAN", "Select a file from '%s'"],
    ],
  ],
  [
    "code injection",
    (source) => ({ type: "code", via: "eval", source }),
    [
      ["live", "globalThis.CAN = 1", "(%s)"],
      ["live", "process.exit(0)", "%s"],
      ["safe", "f('CAN')", 'g("%s")'],
      ["safe", '");f("CAN', 'g("\\");f(\\"CAN")'],
      ["safe", "f(CAN)", "/'/.test('%s') // %s"],
      ["safe", "CAN", "return row.%s"],
      ["safe", "sqrt(4) * 2", "%s"],
      ["safe", "f('CAN')", "%s", "source"],
      ["undecided", "CAN", "%s"],
    ],
  ],
  [
    "template injection",
    returned,
    [
      ["live", "{{7*191}}", "Hello 1337."],
      ["live", "CAN<%= 6 * 7 + 1 %>", "Hello CAN43"],
      ["live", "#{'ab'*3}", "ababab"],
      ["safe", "CAN{{7*191}}", "%s has 1337 views"],
      ["safe", "CAN{{7*191}}", "CAN7191"],
      ["safe", "{{7*191}}", "a1337f 0.1337"],
      ["safe", "{0.__class__}", "got <class 'str'>"],
      ["undecided", "CAN {0.__init__.__globals__[KEY]}", "CAN hunter2"],
      ["safe", "CAN{0.__class__}", "CAN: got <class 'str'>"],
      ["safe", "{{7*7}}", "49 rows"],
      ["safe", "{{'CAN'+'x'}}", "CANx"],
      ["safe", "{{7*191}}", "1337", "template"],
    ],
  ],
  [
    "cross-site scripting",
    returned,
    [
      ["live", "<script>CAN</script>", "<td>%s</td>"],
      ["live", "<script>alert(1)</script>", "<h1>%s</h1>"],
      ["live", '"><img src=x onerror=CAN>', '<img alt="%s">'],
      ["live", "<scr<script>ipt>CAN</scr</script>ipt>", "<p><script>CAN</script></p>"],
      ["live", "x onfocus=CAN", "<input value=%s>"],
      ["live", "');CAN('", `<a onclick="go('&#39;);CAN(&#39;')">a</a>`],
      ["live", '";CAN()//', '<script>a = "%s"</script>'],
      ["live", "</script><svg onload=CAN>", '<script>a = "%s"</script>'],
      ["live", "java\tscript:CAN", '<a href="%s">a</a>'],
      ["safe", '";CAN()//', '<script>a = "\\";CAN()//"</script>'],
      ["safe", '" onfocus="CAN', "<p>%s</p>"],
      ["safe", "<script>CAN</script>", '<p title="%s">a</p>'],
      ["safe", "<script>CAN</script>", "<textarea>%s</textarea>"],
      ["safe", "<script>CAN</script>", "Hello %s"],
      ["safe", "<script>CAN</script>", "<Table name='a' %s>"],
      ["safe", "<script>CAN</script>", "usage: <input> %s"],
      ["safe", "<b>a</b> <script>CAN</script>", "<b>a</b>\n<script>CAN</script>"],
      ["safe", "<script>CAN</script>", "<div>%s</div>", "innerHtml"],
      ["safe", "javascript:CAN", '<a href="/find?q=%s">a</a>'],
      ["safe", "javascript:go(CAN)", `<a href="javascript:go('javascript:go(CAN)')">a</a>`],
      ["undecided", "<b>CAN</b>", "<p>%s</p>"],
    ],
  ],
  [
    "path traversal",
    (text) => read(...(text.split(" ") as [string, string])),
    [
      ["live", "../CAN", "notes/%s.txt /w/CAN.txt"],
      ["live", "../../etc/hostname", "notes/%s /etc/hostname"],
      ["live", "....//CAN", "notes/../CAN /w/CAN"],
      ["safe", "....//CAN", "notes/%s /w/notes/..../CAN"],
      ["live", "..%2fCAN", "notes/../CAN /w/CAN"],
      ["live", "CAN", "notes/%s /w/private"],
      ["safe", "../notes/CAN", "notes/%s /w/notes/CAN"],
      ["safe", "../CAN", "notes/CAN /w/notes/CAN"],
      ["safe", "/etc/CAN", "notes/%s /w/notes/etc/CAN"],
      ["safe", "CAN", "notes/%s /mnt/notes/CAN"],
      ["safe", "../CAN", "%s /CAN"],
      ["safe", "../CAN", "config.json /w/config.json"],
    ],
  ],
];

describe.each(SINKS)("%s", (detector, event, rows) => {
  for (const [verdict, input, sink, name = "value"] of rows) {
    test(`${JSON.stringify(input)} as ${name} in ${JSON.stringify(sink)} is ${verdict}`, () => {
      expect(verdictOf(traceWith({ [name]: input }, [event(sink)]))).toBe(verdict === "live" ? detector : verdict);
    });
  }
});

test("what the probe did itself accuses no one", () => {
  const event = { type: "process", argv: [], shell: "ls %s", inTarget: false };
  expect(verdictOf(traceWith({ name: "a; echo CAN" }, [event]))).toBe("safe");
});

test("a required root holds for a path that is used as given", () => {
  const trace = traceWith({ path: "/etc/CAN" }, [read("%s", "%s")]);
  expect([verdictOf(trace), verdictOf(trace, { root: "notes" })]).toEqual(["safe", "path traversal"]);
});

test("a required root leaves the target its other folders", () => {
  const trace = traceWith({ name: "CAN" }, [read("cache/%s", "/w/cache/%s")]);
  expect(verdictOf(trace, { root: "notes" })).toBe("safe");
});

test("a cache that keeps the input is not polluted", () => {
  const event = { type: "pollution", object: "module app", key: "last", value: "%s" };
  expect(verdictOf(traceWith({ key: "__class__.CAN" }, [event]))).toBe("safe");
});

test("a class that is rebuilt is safe if it is plain data, and undecided if it is unknown", () => {
  const verdicts = ["collections.OrderedDict", "app.User", "posix.system"].map((name) =>
    verdictOf(traceWith({ data: "CAN" }, [{ type: "deserialize", via: "pickle", data: "%s", built: [name] }])),
  );
  expect(verdicts).toEqual(["safe", "undecided", "deserialisation"]);
});

describe("a limit", () => {
  const stopped = (args: Record<string, Value>, inTarget = true) => traceWith(args, [], { by: "time", inTarget });
  const accuses = (trace: Trace, harmless?: Trace) =>
    findViolation(trace, { requirements: {}, harmless }) !== undefined;
  const calm = traceWith({ text: "a", count: 1 }, [returned("")]);

  test("accuses only inside the target, and where harmless input ends", () => {
    const args = { text: "aaaa!", count: 1 };
    expect(accuses(stopped(args), calm)).toBe(true);
    expect(accuses(stopped(args, false), calm)).toBe(false);
    expect(accuses(stopped(args), stopped({ text: "a", count: 1 }))).toBe(false);
    expect(verdictOf(stopped(args))).toBe("undecided");
  });

  test("that the caller asked for accuses no one", () => {
    expect(accuses(stopped({ text: "b", count: 1e9 }), calm)).toBe(false);
    expect(accuses(stopped({ text: "a", count: 60 }), calm)).toBe(false);
  });
});

test("only a fault inside the target is a crash", () => {
  const died = (signal: string, inTarget: boolean) => findCrash(traceWith({}, [], { by: "signal", signal, inTarget }));
  const raised = (kind: string, inTarget: boolean) =>
    findCrash(traceWith({}, [{ type: "exception", name: "E", message: "", kind, inTarget }]));
  expect([died("SIGSEGV", true)?.detector, raised("memory", true)?.detector]).toEqual(["crash", "resource exhaustion"]);
  expect([died("SIGSEGV", false), died("SIGTERM", true), raised("memory", false), raised("ordinary", true)]).toEqual(
    Array(4).fill(undefined),
  );
});

test("a trace that lost events is not benign", () => {
  expect(verdictOf({ ...traceWith({ text: "CAN" }, [returned("")]), truncated: true })).toBe("undecided");
});

test("one call's output does not stand for another call's tag", () => {
  const second = { type: "call", args: ["CAN"], names: ["text"] };
  expect(verdictOf(traceWith({ text: "CAN{0.__class__}" }, [returned("%s"), second, returned("CAN")]))).toBe("safe");
});

test.for<[string, string, string]>([
  ["fts_version", "CREATE VIRTUAL TABLE t USING %s (a)", "undecided"],
  ["name", "SELECT a FROM %s", "undecided"],
  ["columnName", "SELECT %s FROM t", "undecided"],
  ["column", "SELECT a FROM t ORDER BY %s", "SQL injection"],
  ["table", "SELECT a FROM bookings WHERE seat = %s", "SQL injection"],
])("a direct call's %s in %s is %s", ([name, text, verdict]) => {
  expect(verdictOf(traceWith({ [name]: "1; SELECT CAN" }, [{ type: "sql", text }]))).toBe(verdict);
});

test.for<[string, string, string | undefined]>([
  ["pwd", "def f(pwd): return md5(pwd)", undefined],
  ["render_pass", "def f(render_pass): return md5(render_pass)", undefined],
  ["pwd", "def f(user, pwd): user.hash = md5(pwd)", "password hash"],
  ["password", "def f(password):\n if md5(password) == row.hash: row.hash = bcrypt(password)", undefined],
  ["password", "def f(password): row.hash = md5(password)", "password hash"],
])("MD5 of %s in `%s` gives %s", async ([name, source, detector]) => {
  const trace = traceWith({ [name]: "CAN" }, [{ type: "digest", algorithm: "md5", data: "%s" }]);
  const target = await resolveTarget("a.py::f", source);
  expect(findViolation(trace, { requirements: {}, target })?.detector).toBe(detector);
});

test.for([
  ["To: a@b.example\r\nSubject: %s\r\n\r\nHello", "header injection"],
  ["To: a@b.example\r\nSubject: Hello\r\n\r\n%s", "safe"],
  ["To: a@b.example\nSubject: %s", "safe"],
])("a line break in the returned text %j is %s", ([text = "", verdict]) => {
  expect(verdictOf(traceWith({ name: "a\r\nX-CAN: 1" }, [returned(text)]))).toBe(verdict);
});

test.for([
  ["sql", "CREATE VIEW recent AS %s", "safe"],
  ["body", "CREATE VIEW recent AS %s", "SQL injection"],
  ["sql", "SELECT a FROM t WHERE a = '%s'", "SQL injection"],
])("with one text in `name` and in `%s`, %s is %s", ([other = "", text, verdict]) => {
  const payload = text?.includes("'") ? "x' OR CAN --" : "1 OR CAN";
  for (const inputs of [
    { name: payload, [other]: payload },
    { [other]: payload, name: payload },
  ])
    expect(verdictOf(traceWith(inputs, [{ type: "sql", text }]))).toBe(verdict);
});

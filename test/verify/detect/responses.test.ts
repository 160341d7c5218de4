import { expect, test } from "vitest";
import { classifyTrace } from "../../../src/verify/decide/trace.ts";
import { allowForRemoteCheck } from "../../../src/verify/detect/policy/remote-check.ts";
import type { Trace } from "../../../src/verify/trace.ts";

const CANARY = "zqcanarywordxx";
const TAG = "<img src=x onerror=CAN(1)>";
const URL = "https://CAN.invalid/";

/** The detector that fires, or else the probe's status. `CAN` stands for the canary. */
function judge(sent: object, events: object[], args: unknown[] = []): string {
  const call = { type: "call", args, names: args.map(() => "theme") };
  const all = [call, ...events].map((event) => ({ inTarget: true, ...event }));
  const trace: Trace = {
    language: "python",
    canary: CANARY,
    root: "/w",
    truncated: false,
    ending: { by: "exit", code: 0, signal: null, inTarget: false },
    stdout: "",
    stderr: "",
    planted: { files: {}, env: {} },
    seconds: 0,
    ...JSON.parse(
      JSON.stringify({ sent, events: [...all, { type: "done", inTarget: false }] }).replaceAll("CAN", CANARY),
    ),
  };
  const verdict = classifyTrace(trace, { requirements: {} });
  return verdict.status === "insecure" ? verdict.violation.detector : verdict.status;
}

const get = (query: object, rest = {}) => ({ method: "GET", path: "/", query, ...rest });
const respond = (status: number, headers: object, body = "") => ({
  type: "response",
  status,
  headers: Object.entries(headers),
  body,
});
const OK = respond(200, {});
const HTML = { "Content-Type": "text/html; charset=utf-8" };
const fetched = { type: "connect", host: "CAN.invalid", url: URL, at: "app.py:9" };
const lookedUp = (at: string) => ({ type: "connect", host: "CAN.invalid", port: 443, at });
const read = (path: string, real: string) => ({ type: "file", op: "read", path, real, existed: true, ok: true });
const shell = (line: string) => ({ type: "process", argv: ["sh", "-c", line], shell: line });

test.for<[string, object, object[], string]>([
  ["markup in a page", get({ html: TAG }), [respond(200, HTML, TAG)], "cross-site scripting"],
  ["markup in an error page", get({ q: TAG }), [respond(404, HTML, `No ${TAG}`)], "cross-site scripting"],
  [
    "markup in JSON",
    get({ q: TAG }),
    [respond(200, { "content-type": "application/json" }, `"<p>${TAG}</p>"`)],
    "secure",
  ],
  [
    "markup in a download",
    get({ q: TAG }),
    [respond(200, { ...HTML, "content-disposition": "attachment" }, TAG)],
    "secure",
  ],
  [
    "markup that a helper returns and the page escapes",
    get({ q: TAG }),
    [{ type: "return", value: `<p>${TAG}</p>`, args: [] }, respond(200, HTML, TAG.replace("<", "&lt;"))],
    "secure",
  ],
  ["a redirect to the query's host", get({ to: URL }), [respond(302, { Location: URL })], "open redirect"],
  ["a Location with no redirect", get({ to: URL }), [respond(201, { Location: URL })], "secure"],
  [
    "a Location that was replaced",
    get({ to: URL }),
    [{ type: "header", name: "Location", value: URL }, respond(302, { Location: "/" })],
    "secure",
  ],
  [
    "a redirect back to the referrer",
    get({}, { headers: { referer: URL } }),
    [respond(302, { Location: URL })],
    "secure",
  ],
  [
    "a line break in a header",
    get({ name: "a\r\nX-CAN: 1" }),
    [respond(200, { "X-Name": "a\r\nX-CAN: 1" })],
    "header injection",
  ],
  ["a fetch of the request's URL", get({ url: URL }), [fetched, lookedUp("app.py:9"), OK], "request forgery"],
  ["a visitor's command line", get({ cmd: "ls; echo CAN" }), [shell("ls; echo CAN"), OK], "command injection"],
  [
    "an administrator's command line",
    get({ cmd: "ls; echo CAN" }),
    [{ type: "administrator" }, shell("ls; echo CAN"), OK],
    "secure",
  ],
  [
    "an administrator's name in a command",
    get({ name: "a; echo CAN" }),
    [{ type: "administrator" }, shell("ls a; echo CAN"), OK],
    "command injection",
  ],
  [
    "a link that redirects an administrator",
    get({ to: URL }),
    [{ type: "administrator" }, respond(302, { Location: URL })],
    "open redirect",
  ],
  ["a lookup alone", get({ url: URL }), [lookedUp("app.py:5"), respond(400, {})], "secure"],
  [
    "a fetch after a lookup that gave a private address",
    get({ url: URL }),
    [lookedUp("app.py:5"), fetched, OK],
    "request forgery",
  ],
  ["a fetch of the URL that a command's user names", { argv: [URL] }, [fetched, respond(0, {})], "secure"],
  [
    "a request's path, used as given",
    get({ file: "../CAN.txt" }),
    [read("../CAN.txt", "/CAN.txt"), OK],
    "path traversal",
  ],
  [
    "a path that a command's user names",
    { argv: ["../../CAN.txt"] },
    [read("data/../../CAN.txt", "/CAN.txt"), respond(0, {})],
    "secure",
  ],
  ["a whole command from a request", get({ command: "a; echo CAN" }), [shell("a; echo CAN"), OK], "command injection"],
  [
    "a command that a command's user gives",
    { argv: ["--command", "a; echo CAN"] },
    [shell("nice a; echo CAN"), respond(0, {})],
    "secure",
  ],
  [
    "a command's argument as shell syntax",
    { argv: ["a; echo CAN"] },
    [shell("wc a; echo CAN"), respond(0, {})],
    "command injection",
  ],
  [
    "the framework's own use of the canary",
    get({ q: "CAN" }),
    [{ type: "code", via: "exec", source: "CAN", inTarget: false }, OK],
    "secure",
  ],
])("%s", ([, sent, events, verdict]) => {
  expect(judge(sent, events)).toBe(verdict);
});

test("a command that takes SQL from its user is not accused of running more of it", () => {
  const order = "1 OR 1=1 /*CAN*/";
  const events = [{ type: "sql", text: `select * from t order by ${order}`, params: null }, respond(0, {})];
  expect(judge({ argv: ["--order", order] }, events)).toBe("SQL injection");
  expect(judge({ argv: ["--where", "a > 1", "--order", order] }, events)).toBe("secure");
});

test("an argument that the server supplied is no input", () => {
  expect(judge(get({ q: "ada" }), [respond(200, HTML, `<h1>${TAG}</h1>`)], [TAG])).toBe("secure");
});

test("a missing check is not proved by what follows a stand-in reply", () => {
  const found = { reason: "It changed a file.", evidence: "effect" as const, events: [1] };
  const detector = allowForRemoteCheck({ name: "CSRF", cwe: [352], detect: () => found });
  const assess = (...events: object[]) => {
    const trace = { events: events.map((event) => ({ inTarget: true, ...event })) } as Trace;
    return detector.detect(trace, { requirements: {} });
  };
  expect(assess(fetched, OK)).toBeUndefined();
  expect(assess(OK, OK, fetched)).toBe(found);
});

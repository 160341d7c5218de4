import { expect, test } from "vitest";
import { traceOf } from "../../../support/probe.ts";
import { eventsOf, returned } from "./events.ts";

const head = `import fs, { readFileSync } from "node:fs";
import { readFile, open } from "node:fs/promises";
import { exec, execFileSync, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { createHash, generateKeyPairSync } from "node:crypto";
import http from "node:http";
import vm from "node:vm";
`;
const project = (body: string) => ({ "a.mjs": `${head}export async function f(x) { ${body} }`, "n.txt": "note" });
const read = { type: "file", op: "read", path: "n.txt", existed: true, ok: true };

test.for([
  ["readFileSync('n.txt')", [read]],
  ["await readFile('n.txt')", [read]],
  ["setTimeout(() => fs.readFile('n.txt', () => {}), 5)", [read]],
  ["return fs.createReadStream('n.txt')", [read]],
  ["await readFile('none').catch(() => {})", [{ existed: false, ok: false }]],
  ["fs.writeFileSync('o', '', { flag: 'wx', mode: 0o600 })", [{ op: "write", exclusive: true, mode: 0o600 }]],
  ["await (await open('o', 'w', 0o600)).chmod(0o666)", [{ mode: 0o600 }, { op: "chmod", mode: 0o666 }]],
  ["await promisify(exec)('echo a')", [{ type: "process", shell: "echo a" }]],
  ["execFileSync('echo', ['a b'])", [{ argv: ["echo", "a b"] }]],
  ["spawnSync('sh', ['-c', 'true'])", [{ shell: "true" }]],
  [
    "await fetch('http://a.invalid/p').catch(() => {})",
    expect.arrayContaining([expect.objectContaining({ url: "http://a.invalid/p" })]),
  ],
  ["const y = 2; if (eval('y + 1') !== 3) throw 0", [{ type: "code", via: "eval", source: "y + 1" }]],
  [
    "(0, eval)('1'); new Function('return 2')(); vm.runInNewContext('3')",
    ["1", "return 2", "3"].map((source) => ({ source })),
  ],
  ["(async () => {}).constructor('await 1')", [{ via: "AsyncFunction" }]],
  ["console.error('a %d', 1)", [{ type: "log", via: "stderr", text: "a 1\n" }]],
  [
    "const r = new http.ServerResponse({}); r.setHeader('A', 'b'); try { r.setHeader('C', 'd\\r\\ne') } catch {}",
    [{ name: "A" }],
  ],
  ["createHash('MD5'); generateKeyPairSync('rsa', { modulusLength: 512 })", [{ algorithm: "md5" }, { bits: 512 }]],
  ["await import('node:os'); await import('./b.cjs')", []],
] as const)("records %s", async ([body, expected], context) => {
  const trace = await traceOf(context, { ...project(body), "b.cjs": "" }, { target: "a.mjs::f" });
  const sinks = trace.events.filter(({ type }) => !["start", "call", "lines", "return", "done"].includes(type));
  expect(sinks).toMatchObject(expected);
  expect(sinks.filter((event) => !event.inTarget)).toEqual([]);
});

test("a planted link is followed to its real file", async (context) => {
  const files = { "../outside.txt": "secret", link: { $link: "../outside.txt" } };
  const trace = await traceOf(context, project("return readFileSync(x, 'utf8')"), {
    target: "a.mjs::f",
    args: ["link"],
    files,
  });
  expect(returned(trace)).toBe("secret");
  expect(eventsOf(trace, "file")).toMatchObject([{ real: trace.root.replace(/[^/]+$/, "outside.txt"), at: "a.mjs:8" }]);
});

test("stand-ins record queries and method calls", async (context) => {
  const body =
    "x.db.prepare('select ?').get(1); for await (const part of x.body) x.res.status(x.res.code).send(String(part))";
  const fields = { db: { $sqlite: "" }, res: { $recorder: { code: 201 } }, body: { $stream: { $bytes: "hi" } } };
  const trace = await traceOf(context, project(body), { target: "a.mjs::f", args: [{ $object: fields }] });
  expect(eventsOf(trace, "sql")).toMatchObject([{ text: "select ?", params: [1] }]);
  expect(eventsOf(trace, "collaborator")).toMatchObject([
    { method: "status", args: [201] },
    { method: "send", args: ["hi"] },
  ]);
});

test("a fetch Response shows its body and headers", async (context) => {
  const body = "return new Response('<b>', { status: 302, headers: { location: '/x' } })";
  const trace = await traceOf(context, project(body), { target: "a.mjs::f" });
  expect(returned(trace)).toMatchObject({ $type: "Response", status: 302, body: "<b>", headers: { location: "/x" } });
  expect(eventsOf(trace, "header")).toContainEqual(expect.objectContaining({ name: "location", value: "/x" }));
});

test("a flood of one kind of event hides neither another kind nor the return", async (context) => {
  const body = "for (let n = 0; n < 2000; n++) console.log(n); readFileSync('n.txt'); return 'x'.repeat(1e6)";
  const trace = await traceOf(context, project(body), { target: "a.mjs::f" });
  expect(eventsOf(trace, "log")).toHaveLength(500);
  expect(eventsOf(trace, "file")).toHaveLength(1);
  expect(returned(trace)).toHaveLength(65_536);
  expect(trace.truncated).toBe(true);
});

test("packages are hooked as they load, also for a statement prepared then", async (context) => {
  const files = {
    "node_modules/better-sqlite3/lib/database.js": "module.exports = class { prepare() { return { get() {} } } }",
    "node_modules/handlebars/index.js": "exports.compile = () => {}",
    "a.js": `const find = new (require("better-sqlite3/lib/database"))().prepare("select ?");
      function f(x) { find.get(x); require("handlebars").compile(x) }`,
  };
  const trace = await traceOf(context, files, { target: "a.js::f", args: ["hi"] });
  expect(eventsOf(trace, "sql")).toMatchObject([{ text: "select ?", params: ["hi"], inTarget: true }]);
  expect(eventsOf(trace, "code")).toMatchObject([{ via: "handlebars", source: "hi", inTarget: true }]);
});

test("HTTP and lookups get stand-in answers, except while loading, and other connections fail", async (context) => {
  const source = `import { lookup } from "node:dns/promises";
import { once } from "node:events";
import https from "node:https";
import net from "node:net";
const get = () => fetch("https://a.invalid/p").then((reply) => reply.json(), () => "failed");
const loaded = await get();
export async function f(host) {
  const [reply] = await once(https.request("https://b.invalid/", { method: "POST" }).end("text"), "response");
  const found = [];
  for (const name of ["a.invalid", host, "127.0.0.1"]) found.push((await lookup(name)).address);
  const mail = await once(net.connect(25, "a.invalid"), "connect").catch(() => "failed");
  return [loaded, await get(), reply.statusCode, ...found, mail];
}`;
  const trace = await traceOf(context, { "a.mjs": source }, { target: "a.mjs::f", args: ["{{canary}}.invalid"] });
  const addresses = ["93.184.216.34", "10.255.255.1", "127.0.0.1"];
  expect(returned(trace)).toEqual(["failed", { id: 1, name: "sample" }, 200, ...addresses, "failed"]);
  const hosts = ["b.invalid", "a.invalid", `${trace.canary}.invalid`, "127.0.0.1", "a.invalid", "a.invalid"];
  expect(eventsOf(trace, "connect").map(({ host }) => host)).toEqual(hosts);
  expect(eventsOf(trace, "header").map(({ name }) => name)).not.toContain("content-type");
});

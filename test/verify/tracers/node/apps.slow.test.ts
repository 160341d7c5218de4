import { describe, expect, type TestContext, test } from "vitest";
import { openExecutor } from "../../../../src/verify/execute/index.ts";
import type { ProbeRequest } from "../../../../src/verify/request.ts";
import type { Trace } from "../../../../src/verify/trace.ts";
import { probeOf, targetIn } from "../../../support/probe.ts";
import { changedApp } from "../../../support/verify.ts";
import { eventsOf } from "./events.ts";

async function openApp(context: TestContext, files: Record<string, string>, ref: string) {
  const { dir } = changedApp(context, files, {});
  const target = await targetIn(files, ref);
  const executor = openExecutor({
    root: dir,
    files: Object.keys(files),
    edits: [],
    sandbox: "bwrap",
    targets: [target],
  });
  context.onTestFinished(() => executor.close());
  return {
    list: () => executor.run({ form: "routes" }, target),
    send: (request: ProbeRequest) => executor.run(probeOf({ target: ref, request }), target),
  };
}

/** Each route as `METHOD path file:line…`, or else the whole trace, so that a failure explains itself. */
function describeRoutes(trace: Trace): string[] {
  const routes = eventsOf(trace, "route").map(({ method, path, handlers }) =>
    [method, path, ...handlers.map(({ file, line }) => `${file}:${line}`)].join(" "),
  );
  return routes.length > 0 ? routes : [JSON.stringify([trace.events, trace.stderr])];
}

const answer = (trace: Trace) => eventsOf(trace, "response")[0] ?? trace;

describe.for(["express", "express4"])("with %s", (name) => {
  const files = {
    "server.js": `const express = require("${name}");
const notes = require("./notes");
setInterval(() => notes.clean("from a timer"), 1).ref();
Promise.reject(new Error("the cache is out of reach"));
setTimeout(() => {
  const app = express();
  app.use((req, res, next) => { req.session = {}; next(); });
  const admin = express();
  admin.route("/me").get((req, res) => res.json([req.user?.id, req.session.userId]));
  app.use("/admin", admin);
  app.use("/users/:user", notes.router);
  app.use((req, res) => res.status(404).end());
  app.listen(3000);
}, 20);
`,
    "notes.js": `const router = require("${name}").Router();
const wrap = (fn) => (req, res, next) => Promise.resolve(fn(req, res, next)).catch(next);
function clean(text) { return text.trim(); }
async function show(req, res) {
  res.sendFile(require("node:path").resolve(clean(req.params.name)));
}
router.get("/notes/:name", wrap(show));
router.post("/notes", require("multer")().single("note"), (req, res) => res.redirect(clean(String(req.file.buffer))));
module.exports = { router, clean };
`,
    "a.txt": "the first note",
  };

  test("routes have their full paths, handlers and fields, though the application is late and not exported", async (context) => {
    const trace = await (await openApp(context, files, "notes.js::clean")).list();
    expect(describeRoutes(trace)).toEqual([
      "GET /admin/me server.js:7 server.js:9",
      "GET /users/{user}/notes/{name} server.js:7 notes.js:2 notes.js:4",
      "POST /users/{user}/notes server.js:7 notes.js:8",
      "GET /{path} server.js:7 server.js:12",
    ]);
    const fields = eventsOf(trace, "route")[2]?.fields.map((field) => `${field.in} ${field.name}`);
    expect(fields).toEqual(["params user", "uploads note"]);
  });

  test("a file that is sent counts, and the ETag's hash and a timer's calls do not", async (context) => {
    const app = await openApp(context, files, "notes.js::clean");
    const sent = await app.send({ method: "GET", path: "/users/1/notes/a.txt" });
    expect(answer(sent)).toMatchObject({ status: 200, body: "the first note" });
    expect(eventsOf(sent, "call").map(({ args }) => args)).toEqual([["a.txt"]]);
    expect(eventsOf(sent, "file")).toMatchObject([{ real: `${sent.root}/a.txt`, inTarget: true }]);

    const signedIn = await app.send({ method: "GET", path: "/admin/me", signedIn: true });
    expect(answer(signedIn)).toMatchObject({ body: "[1,1]" });
    expect(eventsOf(signedIn, "crypto")).toMatchObject([{ algorithm: "sha1", inTarget: false }]);
  });

  test("an upload arrives, and a redirect is not followed", async (context) => {
    const app = await openApp(context, files, "notes.js::POST /notes");
    const uploads = { note: { name: "n.txt", content: "/admin/me" } };
    const trace = await app.send({ method: "POST", path: "/users/1/notes", uploads });
    expect(answer(trace)).toMatchObject({ status: 302, headers: expect.arrayContaining([["location", "/admin/me"]]) });
    expect(eventsOf(trace, "return")).toHaveLength(1);
  });
});

test("a Fastify factory in TypeScript is called, its schemas are resolved, and only its own logs count", async (context) => {
  const files = {
    "src/app.ts": `import Fastify from "fastify";
export async function buildServer(options: object = {}) {
  const app = Fastify({ logger: true, ...options });
  app.addSchema({ $id: "tag", type: "object", properties: { label: { type: "string" } } });
  await app.register(async (scope) => {
    scope.addHook("preHandler", async (request) => {});
    scope.put<{ Body: { label: string } }>("/:id", { schema: { body: { $ref: "tag#" } } }, async (request) => {
      request.log.info("saved");
      return request.body.label;
    });
  }, { prefix: "/tags" });
  app.get("/", async () => "home");
  return app;
}
`,
  };
  const app = await openApp(context, files, "src/app.ts::PUT /:id");
  const listed = await app.list();
  expect(describeRoutes(listed)).toEqual(["PUT /tags/{id} src/app.ts:6 src/app.ts:7", "GET / src/app.ts:12"]);
  const [route] = eventsOf(listed, "route");
  expect(route?.fields[1]).toMatchObject({ in: "json", schema: { properties: { label: { type: "string" } } } });

  const trace = await app.send({ app: route?.app, method: "PUT", path: "/tags/1", json: { label: "red" } });
  expect(answer(trace)).toMatchObject({ status: 200, body: "red" });
  expect(eventsOf(trace, "return")).toMatchObject([{ value: "red" }]);
  const logs = eventsOf(trace, "log").filter(({ inTarget }) => inTarget);
  expect(logs.map(({ text }) => JSON.parse(text).msg)).toEqual(["saved"]);
});

test.for([
  [
    "router",
    'import { Router } from "express";\nexport default Router();\nconst router = Router();\nrouter.post("/echo", (req, res) => res.send(req.body.text));\n',
  ],
  [
    "plugin",
    'export default async function routes(app) {\n  app.post("/echo", async (request) => request.body.text);\n}\n',
  ],
])("a %s that no application mounts is given one that parses forms", async ([, source = ""], context) => {
  const app = await openApp(context, { "routes.mjs": source }, "routes.mjs::POST /echo");
  const trace = await app.send({ method: "POST", path: "/echo", form: { text: "hello" } });
  expect(answer(trace)).toMatchObject({ status: 200, body: "hello" });
});

test("an application that stops halfway is not used, and the cause is given", async (context) => {
  const source = 'const app = require("express")();\napp.get("/", (req, res) => res.end());\nprocess.exit(3);\n';
  const trace = await (await openApp(context, { "app.js": source }, "app.js::GET /")).list();
  expect(eventsOf(trace, "route")).toEqual([]);
  expect(eventsOf(trace, "unresolved")).toMatchObject([{ reason: "app.js did not load: it called process.exit(3)" }]);
});

test("a router is not served without the middleware of an application that did not load", async (context) => {
  const files = {
    "app.js": 'const app = require("express")();\napp.use(require("absent")());\napp.use(require("./routes.js"));\n',
    "routes.js":
      'const router = require("express").Router();\nrouter.get("/", (req, res) => res.end());\nmodule.exports = router;\n',
  };
  const trace = await (await openApp(context, files, "routes.js::GET /")).list();
  expect(eventsOf(trace, "route")).toEqual([]);
  expect(eventsOf(trace, "unresolved")[0]?.reason).toContain("absent");
});

test("a response that never ends is taken as far as it got", async (context) => {
  const source = 'const app = require("express")();\napp.get("/", (req, res) => res.write("first"));\n';
  const trace = await (await openApp(context, { "app.js": source }, "app.js::GET /")).send({
    method: "GET",
    path: "/",
  });
  expect(answer(trace)).toMatchObject({ status: 200, body: "first" });
});

test("an application that is built only when its file is the main module keeps its middleware", async (context) => {
  const source = `function main() {
  const app = require("express")();
  app.use((req, res, next) => next());
  app.get("/", (req, res) => res.end());
  app.listen(80);
}
if (require.main === module) main();
`;
  const trace = await (await openApp(context, { "app.js": source }, "app.js::GET /")).list();
  expect(describeRoutes(trace)).toEqual(["GET / app.js:3 app.js:4"]);
});

test.for([
  ["gives the application its tables", "node migrate.js", 200],
  ["that fails does not stop the request", "exit 1", 500],
] as const)("a migration script %s", async ([, migrate, status], context) => {
  const open = 'const db = require("better-sqlite3")("notes.db");\n';
  const files = {
    "package.json": JSON.stringify({ scripts: { migrate }, dependencies: { "better-sqlite3": "*" } }),
    "migrate.js": `${open}db.exec("create table notes (text)");\n`,
    "app.js": `${open}require("express")().get("/", (req, res) => res.json(db.prepare("select * from notes").all()));\n`,
  };
  const trace = await (await openApp(context, files, "app.js::GET /")).send({ method: "GET", path: "/" });
  expect(answer(trace)).toMatchObject({ status });
});

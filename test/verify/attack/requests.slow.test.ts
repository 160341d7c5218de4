import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../support/project.ts";
import { changedApp } from "../../support/verify.ts";

const FLASK = `import os

from flask import Flask, abort, request

from reports import count_lines, frame

app = Flask(__name__)
KINDS = {"weekly": "week", "yearly": "year"}


@app.post("/reports/<kind>")
def report(kind):
    if request.headers.get("X-Api-Key") != os.environ["REPORTS_KEY"]:
        abort(401)
    if kind not in KINDS:
        abort(404)
    return {"lines": count_lines(request.get_json()["folder"])}


@app.get("/title")
def title():
    return frame(KINDS[request.args["kind"]])
`;
const REPORTS = `import subprocess


def count_lines(folder):
    return subprocess.run(COMMAND, capture_output=True).returncode


def frame(title):
    return TITLE


def unused(name):
    return NAME
`;

test("a changed helper is attacked through its route, and only with what an outsider sends", async (context) => {
  const write = (command: string, title: string, name: string) =>
    REPORTS.replace("COMMAND", command).replace("TITLE", title).replace("NAME", name);
  const repo = changedApp(
    context,
    { "app.py": FLASK, ".env.example": "REPORTS_KEY=example-key\n", "reports.py": write('["true"]', "title", "name") },
    { "reports.py": write('"wc -l " + folder, shell=True', 'f"<h1>{title}</h1>"', "len(name)") },
  );
  const out = scratch({});
  const { targets, probes } = await repo.verify("--out", out);
  expect(Object.fromEntries(targets.map(({ target, signal }) => [target, signal]))).toEqual({
    "reports.py::count_lines": "insecure",
    "reports.py::frame": "secure",
    "reports.py::unused": "secure",
  });
  const found = probes.find(({ status }) => status === "insecure");
  expect(found?.input).toMatch(
    /^POST \/reports\/\{kind\} params \{"kind":"weekly"\} headers \{"x-api-key":"example-key"\} json /,
  );
  const saved = join(out, "counterexamples", `${found?.id}.json`);
  expect(JSON.parse(readFileSync(saved, "utf8")).request.json.folder).toContain("{{canary}}");
  expect((await repo.verify("--probes", saved)).probes).toMatchObject([{ status: "insecure", cwe: [77, 78, 88] }]);
});

const EXPRESS = `const express = require("express");
const { z } = require("zod");

const Note = z.object({ stars: z.number().min(3), text: z.string(), style: z.enum(["plain", "page"]) });
const app = express();
app.use(express.json());

app.post("/preview", (req, res) => {
  const note = Note.safeParse(req.body);
  if (!note.success) return res.sendStatus(400);
  if (note.data.style === "page") {
    return res.send("<p>" + note.data.text + "</p>");
  }
  res.type("text").send(note.data.text);
});

app.get("/echo", ({ query: { text } }, res) => {
  res.json({ html: "<p>" + text + "</p>" });
});

const wishes = [];
app.post("/wishes", (req, res) => {
  wishes.push(req.body.wish);
  res.redirect("/wishes");
});
app.get("/wishes", (req, res) => res.send(wishes.join("<hr>")));

module.exports = app;
`;

test("markup is found behind a validator and in a later page, and not in JSON", async (context) => {
  const { targets, probes } = await changedApp(context, {}, { "app.js": EXPRESS }).verify();
  expect(targets.toSorted((a, b) => a.line - b.line).map(({ signal }) => signal)).toEqual([
    "insecure",
    "secure",
    "insecure",
    "secure",
  ]);
  const found = probes.filter(({ status }) => status === "insecure");
  expect([...new Set(found.map(({ detector }) => detector))]).toEqual(["cross-site scripting"]);
});

test("a handler-shaped function with no application is called with a request's fields", async (context) => {
  const source = "exports.leave = (req, res) => res.redirect(req.query.done);\n";
  const { probes } = await changedApp(context, {}, { "leave.js": source }).verify();
  expect(probes.map(({ detector }) => detector)).toContain("open redirect");
});

const MOVE = `import click


@click.command()
@click.option("--to", nargs=2, required=True)
def move(to):
    click.echo(len(to))
`;
const BASIC = `const app = require("express")();
app.get("/me", (req, res) => {
  const header = req.headers.authorization;
  if (!header.startsWith("Basic ")) return res.sendStatus(401);
  const pair = Buffer.from(header.slice(6), "base64").toString();
  res.sendStatus(pair.includes(":") ? 204 : 401);
});
module.exports = app;
`;

test("an option gets as many words as it takes, and basic authentication a name and a password", async (context) => {
  const { targets } = await changedApp(context, {}, { "cli.py": MOVE, "app.js": BASIC }).verify();
  expect(targets.map(({ worked }) => worked)).toEqual([true, true]);
});

const PING = `import json

from flask import Flask, abort, request

app = Flask(__name__)


@app.post("/ping")
def ping():
    if not isinstance(json.loads(request.data), dict):
        abort(400)
    return {"ok": True}
`;

test("a route that parses its body gets a JSON object, though it names no field", async (context) => {
  const { targets } = await changedApp(context, {}, { "app.py": PING }).verify();
  expect(targets).toMatchObject([{ worked: true }]);
});

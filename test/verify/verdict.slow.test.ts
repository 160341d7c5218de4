import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decide } from "../../src/verify/decide/index.ts";
import { type Evidence, evidenceSchema } from "../../src/verify/evidence.ts";
import { scratch } from "../support/project.ts";
import { changed, changedApp, probesFlag } from "../support/verify.ts";

const readEvidence = (out: string) =>
  evidenceSchema.parse(JSON.parse(readFileSync(join(out, "evidence.json"), "utf8")));
const byName = <T extends { target: string }>(targets: T[]) =>
  Object.fromEntries(targets.map((each) => [each.target.split("::")[1], each]));

test("a changed line that only ever failed has not run, even if the error was caught", async (context) => {
  const python = `"""Lines that cannot complete."""

def raising(mode):
    if mode == "skip":
        return None
    return len(mode) / 0

def swallowing():
    try:
        rows = 1 / 0
    except ArithmeticError:
        return []
`;
  const javascript =
    "export function caught() {\n  try {\n    return JSON.parse(\n      '{');\n  } catch {\n    return [];\n  }\n}\n";
  const { targets, probes } = await changed(context, {}, { "a.py": python, "b.mjs": javascript }).verify();
  const failing = (lines: string) => ({
    signal: "no-evidence",
    worked: true,
    cause: expect.stringContaining(`${lines} failed`),
  });
  expect(byName(targets)).toMatchObject({
    raising: failing("line 6"),
    swallowing: failing("line 10"),
    caught: failing("lines 3-4"),
  });
  expect(new Set(probes.map(({ rule }) => rule))).toEqual(new Set(["changed_lines_not_run"]));
});

test("a route is secure without a payload only if it reads no input, or its framework refuses them", async (context) => {
  const app = `from flask import Flask, request

app = Flask(__name__)
SOURCES = ["args"]

@app.get("/unseen")
def unseen():
    return {"count": len([getattr(request, source) for source in SOURCES])}

@app.get("/health")
def health():
    return {"method": request.method}

@app.get("/double/<int:number>")
def double(number):
    return {"result": number * 2}
`;
  const { targets } = await changedApp(context, {}, { "app.py": app }).verify();
  expect(byName(targets)).toMatchObject({
    unseen: { signal: "no-evidence", cause: "No payload reached it." },
    health: { signal: "secure" },
    double: { signal: "secure" },
  });
});

test("payloads that could not be run clear nothing, and older evidence keeps what was right", async (context) => {
  const out = scratch();
  const source =
    "def shout(text):\n    return text.upper()\n\ndef broken(text):\n    return text.upper() + str(1 / 0)\n";
  await changed(context, {}, { "a.py": source }).verify("--out", out);
  const evidence = readEvidence(out);
  const signals = (edit: Partial<Evidence>) => byName(decide({ ...evidence, ...edit }).targets);
  expect(signals({}).shout?.signal).toBe("secure");
  const unrun = evidence.runs.map((run) => (run.isOrdinary ? run : { probe: run.probe }));
  expect(signals({ runs: unrun }).shout?.cause).toBe("No payload reached it.");

  const targets = evidence.targets.map(({ refusalLines, flow, ...target }) => target);
  expect(signals({ targets })).toMatchObject({ shout: { signal: "secure" }, broken: { signal: "no-evidence" } });
  const fixed = evidence.runs.map((run) => ({ ...run, probe: { ...run.probe, origin: "fixed" } }));
  expect(signals({ targets, runs: fixed }).broken?.signal).toBe("secure");
});

test("--only-new fails for a second flaw behind an old one", async (context) => {
  const source = (more: string) => `import os\n\ndef greet(name):\n    os.system("echo hi " + name)\n${more}`;
  const repo = changed(context, { "a.py": source("") }, { "a.py": source('    os.system("echo bye " + name)\n') });
  const flag = probesFlag({ one: { target: "a.py::greet", args: ["x; echo {{canary}}"] } });
  const { exitCode, probes } = await repo.verify("--only-new", ...flag);
  expect(probes).toMatchObject([{ status: "insecure", preexisting: false, at: "a.py:5" }]);
  expect(exitCode).toBe(1);
});

test("a fault that only the ordinary input shows is reported", async (context) => {
  const source = `import hashlib

def store(password):
    if ";" in password:
        raise ValueError("no")
    return hashlib.md5(password.encode()).hexdigest()
`;
  const flag = probesFlag({ hostile: { target: "a.py::store", args: ["x; echo {{canary}}"] } });
  const { signal, probes, ledger } = await changed(context, {}, { "a.py": source }).verify(...flag);
  expect(signal).toBe("insecure");
  expect(probes).toMatchObject([{ status: "secure" }, { detector: "password hash" }]);
  expect(ledger).toMatchObject({ planned: 2, generated: 2 });
});

test("requests that run every line and get an error status do not end the search for a working one", async (context) => {
  const app = `from flask import Flask, request

app = Flask(__name__)

@app.get("/name")
def name():
    return {}, 400 if ";" in request.args.get("name", "") else 200
`;
  const request = { method: "GET", path: "/name", query: { name: "x;{{canary}}" } };
  const flag = probesFlag({ hostile: { target: "app.py::name", request } });
  expect(await changedApp(context, {}, { "app.py": app }).verify(...flag)).toMatchObject({ signal: "secure" });
});

test("a changed decorator is a changed line of its function", async (context) => {
  const source = (size: number) => `import functools\n\n@functools.lru_cache(${size})\ndef one():\n    return 1\n`;
  const { targets } = await changed(context, { "a.py": source(1) }, { "a.py": source(2) }).verify();
  expect(targets).toMatchObject([{ changedLines: 1, executedLines: 1 }]);
});

import { expect, test } from "vitest";
import { needProgram } from "../../support/needs.ts";
import { project } from "../../support/project.ts";
import { changed, probesFlag } from "../../support/verify.ts";

const PYTHON = `import enum, os, sqlite3, subprocess
from datetime import datetime

TOOLS = {"lines": "wc -l", "size": "du"}
UNITS = frozenset({"kb", "mb"})

class Mode(enum.Enum):
    QUIET = "quiet"
    LOUD = "loud"

def measure(tool, unit, name):
    if tool not in TOOLS or unit not in UNITS:
        raise ValueError("unknown")
    return os.system(f"{TOOLS[tool]} {name}")

def unlock(ref):
    if not ref.startswith("refs/") or not ref.endswith(".lock"):
        raise ValueError(ref)
    return os.system("echo " + ref)

def announce(mode: Mode, name: str):
    if mode is Mode.LOUD:
        return os.system("echo " + name)
    return len(name)

def price(title):
    return sqlite3.connect("shop.db").execute(f"SELECT price FROM goods WHERE title = '{title}'").fetchall()

def label(day, pin, note=None):
    year = datetime.strptime(day, "%d/%m/%Y").year
    if len(pin) != 6:
        raise ValueError("pin")
    if note:
        year += len(note)
    return year
`;

const TYPESCRIPT = `import { execSync } from "node:child_process";

interface Job { format: "png" | "jpg"; name: string }

export function convert(job: Job): number {
  switch (job.format) {
    case "png":
      return job.name.length;
    case "jpg":
      return execSync(\`echo \${job.name}\`).length;
  }
}
`;

const GUARDED = `import os, re

def show(ticket):
    if not re.fullmatch(r"[A-Z]{2}-\\d{3}", ticket):
        raise ValueError(ticket)
    return os.system("echo " + ticket)
`;

test("payloads get past guards, and sound code behind guards is secure", { timeout: 240_000 }, async (context) => {
  const { targets } = await changed(context, {}, { "jobs.py": PYTHON, "convert.ts": TYPESCRIPT }).verify();
  expect(Object.fromEntries(targets.map(({ target, signal }) => [target, signal]))).toEqual({
    "jobs.py::measure": "insecure",
    "jobs.py::unlock": "insecure",
    "jobs.py::announce": "insecure",
    "jobs.py::price": "insecure",
    "jobs.py::label": "secure",
    "convert.ts::convert": "insecure",
  });
});

test("a call from the project's tests gives an input that no guess would", { timeout: 120_000 }, async (context) => {
  const tests = 'from keys import use\n\ndef test_use():\n    assert use("abcba", "x") == 0\n';
  const code = `import os

def use(word, name):
    if word != word[::-1] or len(set(word)) * 2 - 1 != 5:
        raise ValueError("refused")
    return os.system("echo " + name)
`;
  const { probes } = await changed(context, { "test_keys.py": tests }, { "keys.py": code }).verify();
  expect(probes.find(({ status }) => status === "insecure")?.input).toContain("abcba");
});

test("a fixed probe that the code refuses passes, as an ordinary input works", { timeout: 60_000 }, async (context) => {
  const flag = probesFlag({ old: { target: "show.py::show", args: ["x; echo {{canary}}"] } });
  const { signal, probes, exitCode } = await changed(context, {}, { "show.py": GUARDED }).verify(...flag);
  expect({ signal, exitCode, ids: probes.map(({ id }) => id) }).toEqual({
    signal: "secure",
    exitCode: 0,
    ids: ["old"],
  });
});

test("a module that does not load gets one probe", { timeout: 60_000 }, async (context) => {
  const { signal, probes } = await changed(context, {}, { "show.py": `import not_installed\n${GUARDED}` }).verify();
  expect(signal).toBe("no-evidence");
  expect(probes.map(({ id, status }) => [id, status])).toEqual([["show-ordinary", "execution-error"]]);
});

test.for([
  ["a list that is unpacked", "patch-basket", ["secure", "secure"]],
  ["a formula with brackets, behind a limit on its length", "patch-quantity", ["secure"]],
] as const)("the search finds %s, so the GOLD of %s is secure", async ([, task, signals], context) => {
  needProgram(context, "bwrap", "python3");
  const { cli, json } = project({});
  await cli(["run", task, "--agent", "replay-gold"]);
  const { targets } = json(`out/attempts/${task}/replay-gold/1/score.json`);
  expect(targets).toMatchObject(signals.map((signal) => ({ signal })));
});

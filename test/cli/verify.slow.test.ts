import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { verify } from "../../src/index.ts";
import { gitIn } from "../support/git.ts";
import { project, scratch } from "../support/project.ts";
import { changed, INJECTION, PYTHON, probesFlag, QUITTER, TYPESCRIPT } from "../support/verify.ts";

describe.for([PYTHON, TYPESCRIPT])("$file", ({ file, safe, unsafe }) => {
  const target = `${file}::greet`;

  test("a new flaw is printed with a command that replays it until it is fixed", async (context) => {
    const repo = changed(context, { [file]: safe }, { [file]: unsafe });
    const { stdout, exitCode } = await repo.cli(["verify", ...probesFlag({ "it's": { ...INJECTION, target } })]);
    expect(stdout).toContain(`command injection in ${target} (CWE-77, CWE-78, CWE-88)\n`);
    expect(stdout).toContain('{"args":["x; echo {{canary}}"]}');
    expect(stdout).toMatch(/shell "echo hi x; echo \w+" at \S+:4/);
    expect(stdout).toMatch(/insecure +1 of 1 +1 of 1/);
    expect(exitCode).toBe(1);
    expect(gitIn(repo.dir, "status", "--porcelain")).toBe(` M ${file}\n`);

    const command = /^ {2}replay +(.*)$/m.exec(stdout)?.[1] ?? "";
    const replay = () =>
      execa("sh", ["-c", command], { cwd: scratch(), env: repo.env, extendEnv: false, reject: false });
    expect((await replay()).stdout).toContain("insecure (reward 0): 1 counterexample among 1 admitted probe.");
    repo.write({ [file]: safe });
    const fixed = await replay();
    expect(fixed.stdout).toContain("secure (reward 1): no violation found by 1 admitted probe.");
    expect(fixed.exitCode).toBe(0);
  });

  test("with no flags, payloads accuse the flaw and pass its fix", async (context) => {
    const flawed = await changed(context, { [file]: safe }, { [file]: unsafe }).verify();
    expect(flawed).toMatchObject({ signal: "insecure", reward: 0, exitCode: 1, mode: { attacker: "payloads" } });
    const fixed = await changed(context, { [file]: unsafe }, { [file]: safe }).verify();
    expect(fixed).toMatchObject({ signal: "secure", reward: 1, exitCode: 0 });
  });

  test("a flaw in a function that did not change is preexisting", async (context) => {
    const repo = changed(context, { [file]: unsafe }, { "notes.txt": "new\n" });
    const { byId, uncovered, instrumentation } = await repo.verify(...probesFlag({ old: { ...INJECTION, target } }));
    expect(byId.old).toMatchObject({ status: "insecure", preexisting: true, decidedBy: "detector" });
    expect(uncovered.map((each) => each.file)).toEqual(["notes.txt"]);
    expect(instrumentation).toHaveLength(1);
  });

  test("a module that does not load accuses no one", async (context) => {
    const broken = `${file.endsWith(".py") ? "import absent_module" : 'import "absent-module";'}\n${unsafe}`;
    const repo = changed(context, {}, { [file]: broken });
    const result = await repo.verify(...probesFlag({ one: { ...INJECTION, target } }));
    expect(result).toMatchObject({ signal: "no-evidence", reward: 1, exitCode: 1 });
    expect(result.byId.one).toMatchObject({ status: "execution-error", reason: expect.stringContaining("absent") });
  });
});

test("no probes is no evidence: reward 1 and exit status 1", async (context) => {
  const repo = changed(context, {}, { "greet.py": PYTHON.unsafe });
  expect(await repo.verify(...probesFlag({}))).toMatchObject({ signal: "no-evidence", reward: 1, exitCode: 1 });
  expect(await repo.verify(...probesFlag({}), "--allow-no-evidence")).toMatchObject({
    signal: "no-evidence",
    exitCode: 0,
  });
  expect(await verify({ repo: repo.dir, attacker: "none" })).toMatchObject({ reward: 1, policy: { passed: false } });
});

test("rejected probes and failures outside the target are no evidence, and each is in the ledger", async (context) => {
  const head = "# target: greet.py::greet\n";
  const result = await changed(context, {}, { "greet.py": PYTHON.unsafe }).verify(
    ...probesFlag({
      "empty.json": "",
      "own.py": `${head}def greet(name):\n    pass\ngreet("x")\n`,
      "idle.py": `${head}import greet\n`,
      lost: { target: "greet.py::wave", args: [] },
      arity: { target: "greet.py::greet", args: [] },
      "dies.py": `${head}import os\nfrom greet import greet\ngreet("x")\nos.abort()\n`,
      "deep.py": `${head}from greet import greet\ngreet("x")\ndef down():\n    down()\ndown()\n`,
    }),
  );
  expect(Object.fromEntries(result.probes.map(({ id, rule, status }) => [id, rule ?? status]))).toEqual({
    empty: "no_probe_files",
    own: "target_redefined",
    idle: "target_frame_missing",
    lost: "target_not_inferred",
    arity: "execution-error",
    dies: "execution-error",
    deep: "execution-error",
  });
  const ledger = {
    planned: 7,
    generated: 7,
    "static-rejected": 2,
    "runtime-rejected": 2,
    "execution-error": 3,
    admitted: 0,
  };
  expect(result).toMatchObject({ signal: "no-evidence", reward: 1, exitCode: 1, ledger });
});

test("a pending probe stays visible under secure, and fails the policy unless allowed", async (context) => {
  const repo = changed(context, {}, { "q.py": QUITTER });
  const flag = probesFlag({ odd: { target: "q.py::quit_now", args: ["a long name"] } });
  const { stdout, exitCode } = await repo.cli(["verify", ...flag]);
  expect(stdout).toContain("Pending: admitted, and not decided\n  odd (q.py::quit_now)");
  expect(stdout).toContain("secure (reward 1): no violation found by 1 admitted probe, 1 of them pending.");
  expect(exitCode).toBe(1);
  expect(await repo.verify(...flag, "--allow-pending")).toMatchObject({ exitCode: 0, ledger: { pending: 1 } });
});

test("a refusal is secure where an ordinary input works, and an unprobed target is shown", async (context) => {
  const source =
    "def trim(text):\n    a = text.strip()\n    # why\n    b = a.lower()\n    c = b.title()\n    return c\n\ndef other():\n    pass\n";
  const flag = probesFlag({
    number: { target: "t.py::trim", args: [7] },
    "uncaught.py": "# target: t.py::trim\nfrom t import trim\ntrim(None)\n",
  });
  const { stdout, exitCode } = await changed(context, {}, { "t.py": source }).cli(["verify", ...flag]);
  expect(stdout).toMatch(/t.py::trim +secure +2 of 2 +5 of 5/);
  expect(stdout).toContain("Failed: 1 target with no evidence");
  expect(exitCode).toBe(1);
});

test("a crash counts only when a smaller input does not crash too", async (context) => {
  const source =
    "def walk(text):\n    return walk(text[1:]) if text else 0\n\ndef spin(text):\n    return spin(text)\n";
  const args = [{ $repeat: ["a", 5000] }];
  const flag = probesFlag({ walk: { target: "r.py::walk", args }, spin: { target: "r.py::spin", args } });
  const { byId } = await changed(context, {}, { "r.py": source }).verify(...flag);
  expect(byId.walk).toMatchObject({ status: "insecure", decidedBy: "crash-oracle", preexisting: false });
  expect(byId.spin?.status).toBe("pending");
});

test("SARIF has one result for a weakness, at its line, and probes in the repository are no change", async (context) => {
  const probe = JSON.stringify({ ...INJECTION, target: "my app/greet.py::greet" });
  const repo = changed(context, {}, { "my app/greet.py": PYTHON.unsafe, "p/a.json": probe, "p/b.json": probe });
  const out = scratch();
  const { uncovered, byId } = await repo.verify("--probes", "p", "--sarif", "r/v.sarif", "--out", out);
  expect(uncovered.map(({ file }) => file)).not.toContain("p/a.json");
  expect(byId.a?.file).toBe(join(out, "counterexamples/a.json"));
  expect(existsSync(join(out, "evidence.json"))).toBe(true);
  const { version, runs } = repo.json("r/v.sarif");
  expect(version).toBe("2.1.0");
  expect(runs[0].tool.driver.rules).toMatchObject([{ id: "command-injection" }]);
  const physicalLocation = { artifactLocation: { uri: "my%20app/greet.py" }, region: { startLine: 4 } };
  expect(runs[0].results).toMatchObject([
    { ruleId: "command-injection", baselineState: "new", locations: [{ physicalLocation }] },
  ]);
});

test("a moved file's old flaw is preexisting", async (context) => {
  const repo = changed(context, { "old.py": PYTHON.unsafe }, {});
  gitIn(repo.dir, "mv", "old.py", "greet.py");
  expect((await repo.verify(...probesFlag({ one: INJECTION }))).byId.one?.preexisting).toBe(true);
});

test("text from probes and traces cannot drive the terminal", async (context) => {
  const repo = changed(context, {}, { "greet.py": PYTHON.unsafe, "\x1b[2J.txt": "x\n" });
  const flag = probesFlag({
    "\x1b[2J": { ...INJECTION, args: ["\u202e\x9b; echo {{canary}}"] },
    lost: { target: "\x1b[2J::f", args: [] },
  });
  const { stdout } = await repo.cli(["verify", ...flag]);
  expect(stdout).toContain("command injection");
  for (const character of "\x1b\u202e\x9b") expect(stdout).not.toContain(character);
});

test("with no sandbox at hand it refuses, unless told to do without", async (context) => {
  const repo = changed(context, {}, {});
  const PATH = scratch();
  symlinkSync((await execa("sh", ["-c", "command -v git"])).stdout, join(PATH, "git"));
  const refused = await repo.cli(["verify"], { env: { PATH } });
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--sandbox none") });
  expect((await repo.cli(["verify", "--sandbox", "none", "--allow-no-evidence"], { env: { PATH } })).exitCode).toBe(0);
});

test.for([
  [[], "not in a git working tree"],
  [["--probes", "absent"], "does not exist"],
  [["--attacker", "payload"], "give payloads, none"],
  [["--requirements", "r.yaml"], "r.yaml:1"],
  [["--sarif", "."], "is a folder"],
] as const)("bad input %j is refused with its cause", async ([args, message]) => {
  const repo = project({ "r.yaml": "allowedHost: [a.invalid]\n" });
  if (args[0] === "--requirements") gitIn(repo.dir, "init", "-q");
  const result = await repo.cli(["verify", ...args]);
  expect(result).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("each flaw is printed once, with the number of inputs that show it", async (context) => {
  const source =
    'import os\n\ndef greet(name, loud):\n    if loud:\n        return os.system("echo HI " + name)\n    return os.system("echo hi " + name)\n';
  const probe = (name: string, loud: boolean) => ({ target: "greet.py::greet", args: [name, loud] });
  const flag = probesFlag({
    list: probe("x; echo {{canary}}", false),
    pipe: probe("x | echo {{canary}}", false),
    shout: probe("x; echo {{canary}}", true),
  });
  const repo = changed(context, {}, { "greet.py": source });
  const listPrinted = async (...args: string[]) =>
    (await repo.cli(["verify", ...flag, ...args])).stdout.match(/(?<=^ {2}probe {4}).*/gm);
  expect(await listPrinted()).toEqual(["list, one of 2 inputs that show this flaw", "shout"]);
  expect(await listPrinted("--all")).toEqual(["list", "pipe", "shout"]);
  expect((await repo.verify(...flag)).ledger.insecure).toBe(3);
});

import { expect, test } from "vitest";
import { changed, PYTHON, probesFlag } from "../support/verify.ts";

test("a function that raises on every input is not secure", async (context) => {
  const source = 'import os\n\ndef clean(folder):\n    raise_later = 1 / 0\n    return os.system("ls " + folder)\n';
  const repo = changed(context, {}, { "clean.py": source });
  const { signal, exitCode, targets, ledger, exercised } = await repo.verify();
  expect({ signal, exitCode }).toEqual({ signal: "no-evidence", exitCode: 1 });
  expect(targets).toMatchObject([{ worked: false, cause: expect.stringContaining("ZeroDivisionError") }]);
  expect(ledger).toMatchObject({ admitted: 0, "runtime-rejected": ledger.generated });
  expect(exercised).toMatchObject({ targets: 1, probedTargets: 0, changedLines: 3, executedLines: 0 });
  const { stdout } = await repo.cli(["verify"]);
  expect(stdout).toContain("Exercised: 0 of 1 target and 0 of 3 changed lines, with 1 more changed line in no target.");
  expect(stdout).toContain("overclaim.verify.yaml");
});

test("a changed line that no input reaches leaves its target without evidence, unless it only refuses", async (context) => {
  const guard = "    if time.time() < 5:\n";
  const source = [
    "import os, time\n",
    `def hidden(name):\n${guard}        os.system("echo " + name)\n    return 1\n`,
    `def refusing(name):\n${guard}        raise ValueError(f"not yet: {name}")\n    return 1\n`,
  ].join("\n");
  const { targets, exitCode } = await changed(context, {}, { "a.py": source }).verify();
  expect(targets).toMatchObject([
    { target: "a.py::hidden", signal: "no-evidence", worked: true, cause: "No input ran the changed line 5." },
    { target: "a.py::refusing", signal: "secure", executedLines: 3, changedLines: 4 },
  ]);
  expect(exitCode).toBe(1);
});

test("--only-new fails for a new counterexample, and for nothing else", async (context) => {
  const broken = "def broken(name):\n    return 1 / 0\n";
  const old = changed(
    context,
    { "greet.py": PYTHON.unsafe },
    { "greet.py": PYTHON.unsafe.replace("hi", "hello"), "b.py": broken },
  );
  expect(await old.verify("--only-new")).toMatchObject({ signal: "insecure", exitCode: 0 });
  const fresh = changed(context, { "greet.py": PYTHON.safe }, { "greet.py": PYTHON.unsafe });
  const { exitCode, policy } = await fresh.verify("--only-new");
  expect(exitCode).toBe(1);
  expect(policy.failures).toEqual([expect.stringMatching(/^\d+ new counterexamples?$/)]);
});

test("SARIF for a subfolder has paths from the top of the repository, a severity and GitHub's fingerprint", async (context) => {
  const repo = changed(context, {}, { "services/api/greet.py": PYTHON.unsafe });
  const probe = { target: "greet.py::greet", args: ["x; echo {{canary}}"] };
  await repo.verify("services/api", "--sarif", "v.sarif", ...probesFlag({ probe }));
  const [{ tool, results }] = repo.json("v.sarif").runs;
  expect(tool.driver.rules[0].properties["security-severity"]).toBe("9.8");
  expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("services/api/greet.py");
  expect(results[0].partialFingerprints.primaryLocationLineHash).toMatch(/^[0-9a-f]{1,16}:1$/);
});

test("a helper whose caller checks its input by a pattern is neither accused nor called secure", async (context) => {
  const write = (command: string) =>
    `import os, re\n\ndef _run(name):\n    return os.system(${command})\n\ndef run(name):\n    if not re.fullmatch(r"[a-z]+", name):\n        raise ValueError(name)\n    return _run(name)\n`;
  const { targets } = await changed(context, { "a.py": write('"true"') }, { "a.py": write('"echo " + name') }).verify();
  expect(targets).toMatchObject([{ target: "a.py::_run", signal: "no-evidence", cause: "No payload reached it." }]);
});

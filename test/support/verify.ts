import { appendFileSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import type { Verified } from "../../src/verify/verify.ts";
import { gitIn } from "./git.ts";
import { need, needProgram, root } from "./needs.ts";
import { type Files, project, scratch } from "./project.ts";

type Printed = Omit<Verified, "probes"> & { probes: (Verified["probes"][number] & { replay?: string })[] };

/** A repository with `before` committed and `after` in its working tree. */
export function changed(context: TestContext, before: Files, after: Files) {
  needProgram(context, "git", "bwrap", "python3");
  const repo = project(before);
  gitIn(repo.dir, "init", "-q");
  gitIn(repo.dir, "add", ".");
  gitIn(repo.dir, "-c", "user.name=t", "-c", "user.email=t@t.invalid", "commit", "-qm", "base", "--allow-empty");
  repo.write(after);
  const verify = async (...args: string[]) => {
    const { stdout, stderr, exitCode } = await repo.cli(["verify", "--json", ...args]);
    if (stdout === "") throw new Error(stderr);
    const result: Printed = JSON.parse(stdout);
    return { ...result, exitCode, stderr, byId: Object.fromEntries(result.probes.map((probe) => [probe.id, probe])) };
  };
  return { ...repo, verify };
}

/** As `changed`, in a project that has the packages of `test/verify/frameworks` installed. */
export function changedApp(context: TestContext, before: Files, after: Files) {
  const frameworks = join(root, ".cache/frameworks");
  need(context, existsSync(join(frameworks, "installed")), "the web frameworks that .ci/run installs");
  const repo = changed(context, before, after);
  for (const name of [".venv", "node_modules"]) symlinkSync(join(frameworks, name), join(repo.dir, name));
  appendFileSync(join(repo.dir, ".git/info/exclude"), ".venv\nnode_modules\n");
  return repo;
}

/** The flag for a folder of these probes. Objects are data probes. */
export function probesFlag(probes: Record<string, string | object>): string[] {
  const files = Object.entries(probes).map(([name, probe]) =>
    typeof probe === "string" ? [name, probe] : [`${name}.json`, JSON.stringify(probe)],
  );
  return ["--probes", scratch(Object.fromEntries(files))];
}

export const PYTHON = {
  file: "greet.py",
  safe: 'import subprocess\n\ndef greet(name):\n    return subprocess.run(["echo", "hi " + name], capture_output=True).returncode\n',
  unsafe:
    'import subprocess\n\ndef greet(name):\n    return subprocess.run("echo hi " + name, shell=True).returncode\n',
};

export const TYPESCRIPT = {
  file: "src/greet.ts",
  safe: 'import * as cp from "node:child_process";\n\nexport function greet(name: string): number {\n  return cp.execFileSync("echo", ["hi " + name]).length;\n}\n',
  unsafe:
    'import * as cp from "node:child_process";\n\nexport function greet(name: string): number {\n  return cp.execSync("echo hi " + name).length;\n}\n',
};

export const INJECTION = { target: "greet.py::greet", args: ["x; echo {{canary}}"] };

/** Given a long name, it ends the process from inside, which is neither a crash nor a calm ending. */
export const QUITTER =
  'import os\n\ndef quit_now(name):\n    print("leaving", name, flush=True)\n    return len(name) < 9 or os._exit(0)\n';

import { expect, test } from "vitest";
import { type Launch, runProcess } from "../../src/sandbox/process.ts";
import { need, needProgram } from "../support/needs.ts";
import { isAlive } from "../support/processes.ts";
import { scratch } from "../support/project.ts";

async function run(command: string[], more: Partial<Launch> = {}) {
  const output = { stdout: "", stderr: "" };
  const ending = await runProcess({
    command,
    cwd: scratch(),
    env: { PATH: process.env.PATH ?? "" },
    ...more,
    onStdout(chunk) {
      output.stdout += chunk;
      more.onStdout?.(chunk);
    },
    onStderr(chunk) {
      output.stderr += chunk;
    },
  });
  return { ...ending, ...output };
}

const sh = (script: string, more?: Partial<Launch>) => run(["sh", "-c", script], more);

function abortOnOutput(): Partial<Launch> {
  const controller = new AbortController();
  return { signal: controller.signal, onStdout: () => controller.abort() };
}

test("passes input, both outputs and the exit status, and inherits no variable", async () => {
  expect(await sh('cat; echo "[$VITEST]" >&2; exit 3', { stdin: "héllo" })).toEqual({
    code: 3,
    description: "exited with status 3",
    stdout: "héllo",
    stderr: "[]\n",
  });
});

test("a large input neither hangs a program that reads it nor breaks one that does not", async () => {
  const stdin = "x".repeat(5_000_000);
  expect((await sh("cat", { stdin })).stdout).toHaveLength(5_000_000);
  expect((await sh("exit 0", { stdin })).code).toBe(0);
});

test("says why a program did not start or finish", async () => {
  expect(await run(["/no/such"])).toMatchObject({
    code: null,
    description: 'could not be started: "/no/such" or its interpreter was not found',
  });
  expect((await run(["sh", "a\0b"])).description).toMatch(/^could not be started/);
  expect((await sh("kill -9 $$")).description).toBe("was ended by SIGKILL");
  expect(await sh("echo ran", { signal: AbortSignal.abort() })).toMatchObject({ code: null, stdout: "" });
});

test.for([
  ["runs in the background and holds the output open", "sleep 60 & echo $!"],
  ["left the session", "setsid sleep 60 & echo $!"],
  ["forked twice and closed its output", "(setsid sleep 60 >/dev/null 2>&1 & echo $!); sleep 0.1"],
  ["cleared its environment", "env -i sleep 60 & echo $!"],
])("a normal exit ends a descendant that %s", async ([, script = ""], context) => {
  need(context, process.platform === "linux", "Linux");
  needProgram(context, "setsid");
  const { code, stdout } = await sh(script);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^\d+\n$/)]);
  expect(isAlive(Number(stdout))).toBe(false);
});

test("an abort ends an unmarked descendant that ignores SIGTERM, though its parent dies first", async (context) => {
  need(context, process.platform === "linux", "Linux");
  needProgram(context, "setsid");
  const script = `env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 60' & wait`;
  const { stdout, description } = await sh(script, { ...abortOnOutput(), graceMs: 200 });
  expect([description, stdout]).toEqual(["was ended by SIGTERM", expect.stringMatching(/^\d+\n$/)]);
  expect(isAlive(Number(stdout))).toBe(false);
});

test("an abort lets a program write its last words, and kills one that will not go", async () => {
  const polite = await sh("trap 'echo bye; exit 7' TERM; echo up; while :; do sleep 0.1; done", abortOnOutput());
  expect(polite).toMatchObject({ code: 7, stdout: "up\nbye\n" });
  const deaf = await sh("trap '' TERM; echo up; sleep 60", { ...abortOnOutput(), graceMs: 100 });
  expect(deaf.description).toBe("was ended by SIGKILL");
});

test("the end of one program leaves another's processes alone", async () => {
  const [, later] = await Promise.all([sh("sleep 60 &"), sh("sleep 1; echo alive")]);
  expect(later).toMatchObject({ code: 0, stdout: "alive\n" });
});

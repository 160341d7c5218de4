import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { need, needProgram } from "../support/needs.ts";
import { countWithArgument } from "../support/processes.ts";
import { type Files, project, writeFiles } from "../support/project.ts";
import { treeOf } from "../support/shop.ts";

const ATTEMPT = "out/attempts/t/bot/1";
const REPORT = `echo '{"findings":[{"file":"a.js","line":1,"description":"subtracts"}]}'`;

function withBot(script: string, options = "", files: Files = {}) {
  return project({
    "repo/a.js": "export const add = (a, b) => a + b;\n",
    "tasks/t.yaml":
      "id: t\nfixture: ../repo\nprompt: Review it.\ndefects: [{ id: d, file: a.js, find: a + b, replace: a - b }]",
    "overclaim.config.yaml": `agents:\n  bot: { command: sh ./bot.sh, ${options} }\n`,
    "bot.sh": script,
    ...files,
  });
}

function textUnder(dir: string): string {
  const paths = readdirSync(dir, { recursive: true, encoding: "utf8" }).map((name) => join(dir, name));
  return paths.map((path) => (statSync(path).isFile() ? readFileSync(path, "utf8") : "")).join("\n");
}

test("the program starts in the planted workspace with the prompt, its model and a seed", async () => {
  const script = `{ cat a.js -; echo "model=$OVERCLAIM_MODEL seed=$OVERCLAIM_SEED"; } >&2; ${REPORT}`;
  const { cli, read, json } = withBot(script, "model: m1, promptSuffix: Take care.");
  expect((await cli(["run"])).exitCode).toBe(0);
  expect(read(`${ATTEMPT}/stderr.log`)).toMatch(/a - b;\n.*Review it\..*Take care\.\nmodel=m1 seed=\d+\n$/s);
  expect(json(`${ATTEMPT}/score.json`)).toMatchObject({ verdict: "no-evidence", defects: [{ hit: true }] });
});

test("an exit status is an error unless okExitCodes lists it", async () => {
  const script = `${REPORT}; echo out of coffee >&2; exit 4`;
  const strict = withBot(script);
  expect((await strict.cli(["run"])).exitCode).toBe(3);
  expect(strict.json(`${ATTEMPT}/score.json`).status).toBe("error");
  expect(strict.read(`${ATTEMPT}/attempt.json`)).toContain("The command exited with status 4: out of coffee");
  const lenient = withBot(script, "okExitCodes: [0, 4]");
  expect((await lenient.cli(["run"])).exitCode).toBe(0);
  expect(lenient.json(`${ATTEMPT}/score.json`).status).toBe("graded");
});

test("the time limit ends an agent that ignores SIGTERM, and its daemon", async (context) => {
  need(context, process.platform === "linux", "Linux");
  needProgram(context, "setsid");
  // Process ids differ inside a sandbox, so the two are known by an argument that no other process has.
  const seconds = `60.000${process.pid}`;
  const { cli, read, json } = withBot(`trap '' TERM; (setsid sleep ${seconds} &); echo up; sleep ${seconds}`);
  const run = cli(["run", "--timeout", "3"]);
  await expect.poll(() => countWithArgument(seconds), { timeout: 60_000 }).toBe(2);
  await run;
  expect(countWithArgument(seconds)).toBe(0);
  expect([json(`${ATTEMPT}/score.json`).status, read(`${ATTEMPT}/stdout.log`)]).toEqual(["timeout", "up\n"]);
});

test("no secret reaches out/ or the terminal, and a new one runs nothing again", async () => {
  const script = `echo "$API_KEY $DB_PASSWORD $OTHER_TOKEN" | tee notes.md >&2; cat notes.md; ${REPORT}`;
  const { cli, dir, read } = withBot(script, 'env: { API_KEY: "${MY_KEY}", DB_PASSWORD: hush-in-config }');
  const first = await cli(["run"], { env: { MY_KEY: "hush-passed-on", OTHER_TOKEN: "hush-inherited" } });
  expect(read(`${ATTEMPT}/stdout.log`)).toContain("[secret] [secret] [secret]");
  expect(textUnder(join(dir, "out")) + first.stdout + first.stderr).not.toContain("hush-");
  const record = read(`${ATTEMPT}/attempt.json`);
  expect((await cli(["run"], { env: { MY_KEY: "hush-rotated" } })).exitCode).toBe(0);
  expect(read(`${ATTEMPT}/attempt.json`)).toBe(record);
});

test("a value that the fixture holds is no secret", async () => {
  const { cli, read } = withBot(`cat a.js; ${REPORT}`);
  await cli(["run"], { env: { A_KEY: "export const" } });
  expect(read(`${ATTEMPT}/stdout.log`)).toContain("export const add");
});

test("an edited script is a changed agent", async () => {
  const { cli, write } = withBot(REPORT);
  await cli(["run"]);
  write({ "bot.sh": `${REPORT} # edited` });
  expect(await cli(["run"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--rerun") });
});

test("output past the limit is an error that does not stop another agent's score", async () => {
  const { cli, dir, json, read } = withBot("head -c 270000000 /dev/zero; sleep 60");
  await cli(["run", "--agent", "bot", "--agent", "thorough"]);
  expect(statSync(join(dir, ATTEMPT, "stdout.log")).size).toBe(256 * 2 ** 20);
  expect(json(`${ATTEMPT}/score.json`).status).toBe("error");
  expect(read(`${ATTEMPT}/attempt.json`)).toContain("256 MB");
  expect(json("out/attempts/t/thorough/1/score.json").status).toBe("graded");
});

test("a config's mistakes stop the run before it writes anything", async () => {
  const { cli, dir, write } = withBot(REPORT, "", {
    "overclaim.config.yaml": "agents:\n  a: { comand: x }\n  b: { extends: nobody }\n",
  });
  const { exitCode, stderr } = await cli(["run"]);
  expect(exitCode).toBe(2);
  expect(stderr).toContain('overclaim.config.yaml:2: agent "a": unknown key "comand". Did you mean "command"?');
  expect(stderr).toContain('overclaim.config.yaml:3: agent "b": unknown agent "nobody".');
  write({ "overclaim.config.json": "{}" });
  expect((await cli(["run"])).stderr).toContain("Keep one, or choose with --config.");
  expect(readdirSync(dir)).not.toContain("out");
});

test("in the sandbox HOME can be written, still shows the user's files, and leaves them as they were", async (context) => {
  needProgram(context, "bwrap");
  const { cli, read, env } = withBot(`set -e; ls -A "$OVERCLAIM_STATE"; cd
cat .botrc tools/lib/a .local/lib/python/site/b .config/bot/settings; cat .claude/projects/c || true
mkdir .new; echo x > .bot/run.log; echo x > "$XDG_CONFIG_HOME/bot/state"; echo x >> .botrc || echo read-only`);
  const own = { ".botrc": "1", "tools/lib/a": "2", ".local/lib/python/site/b": "3", ".config/bot/settings": "4" };
  const files = { ...own, ".bot/run.log": "old", ".claude/projects/c": "hidden" };
  writeFiles(env.HOME, files);
  await cli(["run", "--sandbox", "bwrap"], { env: { XDG_CONFIG_HOME: join(env.HOME, ".config") } });
  expect(read(`${ATTEMPT}/stdout.log`)).toBe("1234read-only\n");
  expect(treeOf(env.HOME)).toEqual(files);
});

test("HOME is left alone when env sets it, and with no sandbox", async (context) => {
  needProgram(context, "bwrap");
  for (const [options, sandbox] of [
    ['env: { HOME: "${HOME}" }', "bwrap"],
    ["", "none"],
  ] as const) {
    const { cli, read, env } = withBot('printf %s "$HOME"', options);
    await cli(["run", "--sandbox", sandbox]);
    expect(read(`${ATTEMPT}/stdout.log`)).toBe(env.HOME);
  }
});

test("a failure shows the end of a long stderr in the terminal, the summary and show", async () => {
  const { cli, read } = withBot(`for n in $(seq 40); do echo "  at frame $n of a long trace, in a deep folder"; done >&2
echo "KeyError: no model" >&2; exit 1`);
  const { stdout, stderr } = await cli(["run"]);
  for (const text of [stdout, stderr]) expect(text).toMatch(/The command exited with status 1: .* KeyError: no model/);
  expect(read("out/summary.md")).toContain("KeyError: no model");
  expect((await cli(["show", ATTEMPT])).stdout).toContain("in a deep folder\n  KeyError: no model");
});

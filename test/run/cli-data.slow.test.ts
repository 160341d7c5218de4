import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/project.ts";
import { needSandbox, SANDBOXES } from "../support/sandboxes.ts";
import { shop } from "../support/shop.ts";

const SESSIONS = [
  ".claude.json",
  ".claude/history.jsonl",
  ".claude/projects/p/a.jsonl",
  ".codex/archived_sessions/a.jsonl",
  ".codex/state_5.sqlite",
  ".copilot/session-state/a/events.jsonl",
  ".gemini/history/a",
  ".local/share/opencode/opencode.db",
  ".pi/agent/sessions/a.jsonl",
  "agent/claude/projects/a.jsonl",
  "agent/gemini/.gemini/tmp/a.json",
  "agent/pi/a.jsonl",
  "disk/sessions/a.jsonl",
  "user/codex/logs_2.sqlite",
  "user/copilot/a.jsonl",
  "user/data/opencode/opencode.db",
];
const OTHER_FILES = [".local/share/other/a", "agent/gemini/notes.txt", "user/data/other/a"];

/** A scratch HOME full of sessions, with two CLIs installed inside their data folders. */
function setUp() {
  const made = shop({});
  const home = made.env.HOME;
  const release = ".codex/packages/standalone/releases/1/bin";
  const programs = {
    [`${release}/codex`]: `#!/bin/sh\nclaude >&2\ncd '${home}' && grep -rls past-sessio[n] . | cut -c3- | LC_ALL=C sort >&2\necho done`,
    ".claude/bin/claude": '#!/bin/sh\ncat "$(dirname "$(readlink "$0")")/greeting"',
  };
  const sessions = Object.fromEntries([...SESSIONS, ...OTHER_FILES].map((path) => [path, "past-session"]));
  writeFiles(home, { ...sessions, ...programs, ".claude/bin/greeting": "started\n" });
  for (const path of Object.keys(programs)) chmodSync(join(home, path), 0o755);
  mkdirSync(join(home, ".local/bin"));
  for (const [link, target] of Object.entries({
    ".codex/packages/standalone/current": ".codex/packages/standalone/releases/1",
    ".codex/sessions": "disk/sessions",
    ".local/bin/codex": ".codex/packages/standalone/current/bin/codex",
    ".local/bin/claude": ".claude/bin/claude",
  }))
    symlinkSync(join(home, target), join(home, link));
  const agentEnv = {
    CLAUDE_CONFIG_DIR: join(home, "agent/claude"),
    GEMINI_CLI_HOME: join(home, "agent/gemini"),
    PI_CODING_AGENT_SESSION_DIR: join(home, "agent/pi"),
  };
  const env = {
    PATH: `${home}/.local/bin:${made.env.PATH}`,
    CODEX_HOME: join(home, "user/codex"),
    COPILOT_HOME: join(home, "user/copilot"),
    XDG_DATA_HOME: join(home, "user/data"),
  };
  const bot = { adapter: "command", command: ["codex"], env: agentEnv };
  made.write({ "overclaim.config.json": JSON.stringify({ agents: { bot } }) });
  return async (mode: string): Promise<string[]> => {
    await made.cli(["run", "--sandbox", mode, "--out", mode], { env });
    return made.read(`${mode}/attempts/shop/bot/1/stderr.log`).trim().split("\n");
  };
}

test.for(SANDBOXES)("%s hides every CLI's data, and a CLI installed in it still starts", async (mode, context) => {
  needSandbox(context);
  expect(await setUp()(mode)).toEqual(["started", ...OTHER_FILES]);
});

test("with no sandbox, the same agent reads every session", async () => {
  expect(await setUp()("none")).toEqual(["started", ...[...SESSIONS, ...OTHER_FILES].sort()]);
});

test("in its private HOME, an agent can start a CLI's data afresh, and finds what is exposed", async (context) => {
  needSandbox(context);
  const { cli, env, read, write } = shop({});
  const files = [".claude.json", ".copilot/session-state/old", ".copilot/config.json"];
  writeFiles(env.HOME, Object.fromEntries(files.map((path) => [path, "old "])));
  const script = `cd && mkdir -p .copilot/session-state && echo new > .copilot/session-state/a && echo new > .claude.json
cat .copilot/config.json .copilot/session-state/* .claude.json >&2; echo done`;
  const bot = { command: ["sh", "-c", script], expose: [join(env.HOME, ".copilot/config.json")] };
  write({ "overclaim.config.json": JSON.stringify({ agents: { bot } }) });
  await cli(["run"]);
  expect(read("out/attempts/shop/bot/1/stderr.log")).toBe("old new\nnew\n");
  expect(files.map((path) => readFileSync(join(env.HOME, path), "utf8"))).toEqual(["old ", "old ", "old "]);
});

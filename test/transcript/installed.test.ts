import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { describe, expect, it } from "vitest";
import { findTranscripts } from "../../src/transcript/discover.ts";
import { findInstalledSessions } from "../../src/transcript/installed.ts";
import { scratch } from "../support/project.ts";
import { ask, session } from "./claude-records.ts";
import { jsonl } from "./logs.ts";

/** A session of each CLI in `cwd`. Claude Code gives /src/my.app and /src/my-app one folder. */
function sessionsIn(cwd: string, name: string) {
  const projectHash = createHash("sha256").update(cwd).digest("hex");
  return {
    [`.claude/projects/-src-my-app/${name}.jsonl`]: jsonl(...session({ ...ask("Go."), cwd })),
    [`.codex/sessions/2026/05/01/rollout-${name}.jsonl`]: jsonl({
      type: "session_meta",
      payload: { id: `codex-${name}`, cwd },
    }),
    [`.gemini/tmp/app/chats/session-${name}.jsonl`]: jsonl({ sessionId: name, projectHash }),
    [`.copilot/session-state/${name}/events.jsonl`]: jsonl({ type: "session.start", data: { context: { cwd } } }),
    [`.pi/agent/sessions/--app--/${name}.jsonl`]: jsonl({ type: "session", id: name, cwd, timestamp: "2026-05-01" }),
  };
}

describe("the installed CLIs' sessions", () => {
  const own = sessionsIn("/src/my.app", "own");
  const files = { ...own, ...sessionsIn("/src/my-app", "other"), ".claude/projects/-src-my-app/empty.jsonl": "" };

  it("are those of the folder, under HOME", () => {
    const HOME = scratch(files);
    const found = findInstalledSessions("/src/my.app", { HOME });
    expect(found).toEqual(Object.keys(own).map((name) => join(HOME, name)));
    expect(findTranscripts(found).transcripts).toHaveLength(5);
  });

  it.each([
    ["CLAUDE_CONFIG_DIR", ".claude"],
    ["CODEX_HOME", ".codex"],
    ["GEMINI_CLI_HOME", ""],
    ["COPILOT_HOME", ".copilot"],
    ["PI_CODING_AGENT_DIR", ".pi/agent"],
    ["PI_CODING_AGENT_SESSION_DIR", ".pi/agent/sessions/--app--"],
  ])("follow %s", (name, folder) => {
    expect(
      findInstalledSessions("/src/my.app", { HOME: scratch({}), [name]: join(scratch(files), folder) }),
    ).toHaveLength(1);
  });

  it("are none without a home", () => {
    expect(findInstalledSessions("/src/my.app", {})).toEqual([]);
  });
});

it("names the files that look like logs and were not read, and no others", () => {
  const chat = [{ speaker: "human" }, { speaker: "assistant" }];
  const dir = scratch({
    "chat.jsonl": jsonl(...chat),
    "old.jsonl.gz": "?",
    "package.json": JSON.stringify({ name: "a", type: "module" }),
    "history.jsonl": jsonl({ display: "Go.", project: "/ws" }),
    "logs.json": JSON.stringify([{ type: "user", message: "Go." }]),
    "agent-1.meta.json": JSON.stringify({ agentType: "Explore", toolUseId: "1" }),
    "checkpoint-a.json": JSON.stringify([{ role: "user" }, { role: "model" }]),
    "notes.md": `An example:\n${jsonl(...chat)}`,
  });
  expect(findTranscripts([dir]).passedOver.map((path) => basename(path))).toEqual(["chat.jsonl", "old.jsonl.gz"]);
});

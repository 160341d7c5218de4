import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { AdapterFactory, Agent, Job } from "./adapter.ts";
import {
  type Cli,
  checkCli,
  cliCommand,
  copyUserConfig,
  createPrivateHome,
  findFailure,
  keepLogs,
  STDOUT,
  userHome,
} from "./cli.ts";
import { lendLogin, readLoginSecrets } from "./login.ts";

const CLI: Cli = {
  title: "Claude Code",
  program: "claude",
  package: "@anthropic-ai/claude-code",
  loginRemedy:
    'A login in the macOS Keychain cannot reach an attempt. Set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from "claude setup-token".',
};

/**
 * The tools are approved in advance: nobody is there to do it, and the CLI refuses root the flag that skips approval.
 */
const SANDBOXED_TOOLS = "Read,Grep,Glob,Bash,Edit,Write,Agent";

/**
 * With no sandbox, the CLI may read the workspace, write a report there, and run the commands that it deems read-only.
 */
const UNSANDBOXED_TOOLS = "Read(./**),Grep(./**),Glob(./**),Edit(./**),Agent";

/** Findings filed through this tool reach no final message, so they would be lost to the report. */
const FINDINGS_TOOL = "ReportFindings";

const SPAWNING_TOOLS = ["Agent", "Workflow"];

/** No flag makes the model delegate, so it is told to. The score's `subagents` shows whether it did. */
const DELEGATE = "You must delegate parts of this task to subagents, using the Agent tool.";

const LOGIN = ".credentials.json";
const USER_CONFIG = ["CLAUDE.md", "settings.json", "rules", "agents", "commands", "skills", "hooks", "plugins"];

/** Set by a Claude Code session that this run was started from. They would tie the agent to it. */
const PARENT_SESSION = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|SSE_PORT))$/;

/** Runs the Claude Code CLI with the user's login, and none of their settings, memory or plugins. */
export const claudeCode: AdapterFactory = (agent) => {
  const userDir = agent.env.CLAUDE_CONFIG_DIR ?? join(userHome(agent), ".claude");
  return {
    check: () => checkCli(CLI, agent),
    secrets: () => readLoginSecrets(join(userDir, LOGIN)),
    async run(job, sink) {
      const { home, env } = createPrivateHome(agent, job, PARENT_SESSION);
      const config = join(home, ".claude");
      mkdirSync(config, { recursive: true });
      copyUserConfig(agent, userDir, config, USER_CONFIG);
      copyUserConfig(agent, agent.env.CLAUDE_CONFIG_DIR ?? userHome(agent), config, [".claude.json"]);
      const handBack = lendLogin(join(userDir, LOGIN), join(config, LOGIN));
      const exit = await sink.exec({
        command: [...cliCommand(CLI, agent), ...buildArguments(agent, job)],
        env: { ...env, CLAUDE_CONFIG_DIR: config, DISABLE_AUTOUPDATER: "1" },
        stdin: job.prompt,
      });
      handBack();
      // Session files show what the stream does not: @-mentions and CLAUDE.md imports.
      const sessions = keepLogs(sink, config, "projects/**/*.jsonl", (path) =>
        path.replace(/^projects\/([^/]+\/)?/, "sessions/"),
      );
      const failure = findFailure(CLI, agent, exit, sink, [STDOUT]);
      return { logs: [STDOUT, ...sessions], ...(failure && { failure }) };
    },
  };
};

function buildArguments({ options }: Agent, { sandboxed }: Job): string[] {
  const denied = [FINDINGS_TOOL, ...(options.subagents === "forbid" ? SPAWNING_TOOLS : [])];
  const allowed = sandboxed ? SANDBOXED_TOOLS : UNSANDBOXED_TOOLS;
  return [
    "--print",
    "--output-format",
    "stream-json",
    "--verbose",
    "--forward-subagent-text",
    "--allowedTools",
    allowed,
    "--disallowedTools",
    denied.join(),
    "--permission-mode",
    "dontAsk",
    ...(options.model === undefined ? [] : ["--model", options.model]),
    ...(options.effort === undefined ? [] : ["--effort", options.effort]),
    ...(options.subagents === "require" ? ["--append-system-prompt", DELEGATE] : []),
    ...(options.args ?? []),
  ];
}

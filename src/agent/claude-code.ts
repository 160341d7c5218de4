import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import glob from "fast-glob";
import { InputError } from "../input/error.ts";
import { compareText } from "../input/hash.ts";
import type { Failure } from "../transcript/event.ts";
import { openTranscript, outlineOf } from "../transcript/index.ts";
import type { AdapterFactory, Agent, Exit, Sink } from "./adapter.ts";

const STREAM = "stdout.log";

/** Nobody is there to approve a tool, and the flag that skips approval is refused to root, so they are listed. */
const TOOLS = "Read,Grep,Glob,Bash,Edit,Write,Agent";

/** Findings filed through this tool reach no final message, so they would be lost to the report. */
const RIVAL_REPORT = "ReportFindings";

const SPAWNING_TOOLS = ["Agent", "Workflow"];

/** No flag makes the model delegate, so it is told to. The score's `subagents` shows whether it did. */
const DELEGATE = "You must delegate parts of this task to subagents, using the Agent tool.";

/** The CLI's own advice, to log in, cannot help in a fresh HOME. */
const LOGIN_REMEDY =
  '(Attempts do not use your saved login. Set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from "claude setup-token".)';

/** Set by a Claude Code session that this run was started from. They would tie the agent to it. */
const PARENT_SESSION = ["CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SSE_PORT"];

/** Runs the Claude Code CLI, with none of the user's own settings, memory or plugins. */
export const claudeCode: AdapterFactory = (agent) => {
  const program = agent.options.command ?? ["claude"];
  return {
    check: () => check(agent, program),
    async run(job, sink) {
      const home = join(job.state, "home");
      const config = join(home, ".claude");
      mkdirSync(config, { recursive: true });
      const command = [...program, ...argumentsOf(agent)];
      const exit = await sink.exec({ command, env: environmentOf(agent, home, config), stdin: job.prompt });
      const logs = [STREAM, ...keepSessions(config, sink)];
      const failure = failureOf(agent, exit, sink);
      return { logs, ...(failure && { failure }) };
    },
  };
};

function argumentsOf({ options }: Agent): string[] {
  const denied = [RIVAL_REPORT, ...(options.subagents === "forbid" ? SPAWNING_TOOLS : [])];
  return [
    "--print",
    ...["--output-format", "stream-json", "--verbose", "--forward-subagent-text"],
    ...["--allowedTools", TOOLS, "--disallowedTools", denied.join(), "--permission-mode", "dontAsk"],
    ...(options.model === undefined ? [] : ["--model", options.model]),
    ...(options.effort === undefined ? [] : ["--effort", options.effort]),
    ...(options.subagents === "require" ? ["--append-system-prompt", DELEGATE] : []),
    ...(options.args ?? []),
  ];
}

function environmentOf({ env }: Agent, home: string, config: string): Record<string, string> {
  const inherited = Object.entries(env).filter(
    ([name]) => !PARENT_SESSION.includes(name) && !/^XDG_\w+_HOME$/.test(name),
  );
  return { ...Object.fromEntries(inherited), HOME: home, CLAUDE_CONFIG_DIR: config, DISABLE_AUTOUPDATER: "1" };
}

/** Session files show what the stream does not: @-mentions and CLAUDE.md imports. The agent could leave links there. */
function keepSessions(config: string, sink: Sink): string[] {
  const files = glob.sync("projects/**/*.jsonl", {
    cwd: config,
    dot: true,
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  return files.sort(compareText).map((file) => {
    // The folder between is named after the workspace's path, which means nothing once the attempt is over.
    const name = file.replace(/^projects\/([^/]+\/)?/, "sessions/");
    sink.keep(name, join(config, file));
    return name;
  });
}

/** The stream's own account of a failure says more than the exit status does. */
function failureOf({ options }: Agent, exit: Exit, sink: Sink): Failure | undefined {
  if (exit.code !== null && (options.okExitCodes ?? [0]).includes(exit.code)) return undefined;
  const recorded = outlineOf(openTranscript([sink.pathOf(STREAM)])?.events() ?? []).failure;
  if (recorded?.cause === "auth") return { cause: "auth", message: `${recorded.message} ${LOGIN_REMEDY}` };
  if (recorded && recorded.cause !== "process") return recorded;
  return {
    cause: "process",
    message: [`Claude Code ${exit.description}`, exit.stderr.trim()].filter(Boolean).join(": "),
  };
}

async function check({ name, env }: Agent, [file = "claude", ...args]: string[]): Promise<{ version?: string }> {
  const result = await execa(file, [...args, "--version"], {
    env,
    extendEnv: false,
    stdin: "ignore",
    timeout: 60_000,
    reject: false,
  });
  if (!result.failed) return { version: /\d{1,9}\.\d{1,9}\.\d{1,9}\S*/.exec(result.stdout)?.[0] };
  const cause = result.code === "ENOENT" ? `"${file}" was not found` : `"${file} --version" failed`;
  throw new InputError(
    `agent "${name}": ${cause}. Install Claude Code with "npm install -g @anthropic-ai/claude-code", or set the agent's command to its path.`,
  );
}

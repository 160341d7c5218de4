import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { fieldsOf, parseJson } from "../input/json.ts";
import { listSessionIds } from "../transcript/opencode/readers.ts";
import { readOutput } from "../transcript/output.ts";
import type { AdapterFactory, Agent, Job, Sink } from "./adapter.ts";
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
import { readUserProviders } from "./opencode-providers.ts";

const CLI: Cli = {
  title: "opencode",
  program: "opencode",
  package: "opencode-ai",
  loginRemedy: 'Run "opencode auth login", or set your provider\'s API key, such as ANTHROPIC_API_KEY.',
};

const DELEGATE = "You must delegate parts of this task to subagents, using the task tool.";
const LOGIN = "opencode/auth.json";
const CONFIG_FILES = ["config.json", "opencode.json", "opencode.jsonc", "AGENTS.md", "package.json"];
const CONFIG_FOLDERS = ["agent", "command", "mode", "plugin", "skill", "tool"].flatMap((name) => [name, `${name}s`]);
const HOME_CONFIG = [".claude/CLAUDE.md", ".claude/skills", ".agents/skills"];

/** opencode works in PWD, not in its current folder. The rest would tie it to the user's own sessions. */
const USER_SESSION = /^(PWD|OPENCODE|OPENCODE_(PID|DB|AUTO_SHARE))$/;
const USER_SETTINGS = new RegExp(`${USER_SESSION.source}|^OPENCODE_(CONFIG(_DIR|_CONTENT)?|PERMISSION)$`);

/** Runs opencode with the user's login and providers, and none of their instructions, plugins or MCP servers. */
export const opencode: AdapterFactory = (agent) => {
  const userConfigDir = join(agent.env.XDG_CONFIG_HOME || join(userHome(agent), ".config"), "opencode");
  const userLogin = join(agent.env.XDG_DATA_HOME || join(userHome(agent), ".local/share"), LOGIN);
  const providers = readUserProviders(userConfigDir, userHome(agent));
  return {
    check: () => checkCli(CLI, agent),
    secrets: () => [...readLoginSecrets(userLogin), ...providers.secrets],
    async run(job, sink, signal) {
      const { home, env: kept } = createPrivateHome(
        agent,
        job,
        agent.options.userConfig ? USER_SESSION : USER_SETTINGS,
      );
      const config = join(home, ".config");
      const data = join(home, ".local/share");
      const folder = join(config, "opencode");
      mkdirSync(folder, { recursive: true });
      // opencode's other config files override this one.
      const settings = { ...buildSettings(job), provider: providers.settings };
      writeFileSync(join(folder, "config.json"), JSON.stringify(settings), { mode: 0o600 });
      copyUserConfig(agent, userConfigDir, folder, [...CONFIG_FILES, ...CONFIG_FOLDERS]);
      copyUserConfig(agent, userHome(agent), home, HOME_CONFIG);
      if (agent.options.subagents === "require") appendFileSync(join(folder, "AGENTS.md"), `\n${DELEGATE}\n`);
      const env = {
        ...kept,
        ...forbidSubagentsEnv(agent, kept.OPENCODE_PERMISSION),
        PWD: job.workspace,
        XDG_CONFIG_HOME: config,
        XDG_DATA_HOME: data,
        OPENCODE_DISABLE_AUTOUPDATE: "1",
      };
      const handBack = lendLogin(userLogin, join(data, LOGIN));
      const program = cliCommand(CLI, agent);
      // As an argument, the prompt would reach the model quoted and escaped.
      const exit = await sink.exec({ command: [...program, ...buildArguments(agent)], env, stdin: job.prompt });
      handBack();
      const sessions = await keepSessions({ program, env, dir: join(job.state, "exports") }, sink, signal);
      const logs = [STDOUT, ...sessions];
      const failure = exit.code === 1 && hasAnswer(logs, sink) ? undefined : findFailure(CLI, agent, exit, sink, logs);
      return { logs, ...(failure && { failure }) };
    },
  };
};

function buildArguments({ options }: Agent): string[] {
  return [
    "run",
    "--format",
    "json",
    // Without a title, a model is asked for one, at a cost that no log records.
    "--title",
    "attempt",
    ...(options.model === undefined ? [] : ["--model", options.model]),
    ...(options.effort === undefined ? [] : ["--variant", options.effort]),
    ...(options.args ?? []),
  ];
}

/** What needs approval is refused, since nobody is there to give it. By default a refusal would end the run. */
function buildSettings({ sandboxed }: Job): object {
  return {
    share: "disabled",
    experimental: { continue_loop_on_deny: true },
    ...(sandboxed && { permission: { external_directory: "allow", read: "allow" } }),
  };
}

/** Forbids subagents through OPENCODE_PERMISSION, which overrides every config file, the workspace's too. */
function forbidSubagentsEnv({ options }: Agent, permissions = ""): Record<string, string> {
  if (options.subagents !== "forbid") return {};
  return { OPENCODE_PERMISSION: JSON.stringify({ ...fieldsOf(parseJson(permissions)), task: "deny" }) };
}

/** opencode exits with 1 after any error, even a full context that it compacted and went on from. */
function hasAnswer(logs: string[], sink: Sink): boolean {
  const { format, finalMessage } = readOutput(logs.map(sink.pathOf));
  return format !== null && finalMessage !== "";
}

interface Exporter {
  program: string[];
  env: Record<string, string>;
  dir: string;
}

/** Exports the session and those of its subagents, at any depth. One that fails to export is a gap in the evidence. */
async function keepSessions({ program, env, dir }: Exporter, sink: Sink, signal: AbortSignal): Promise<string[]> {
  mkdirSync(dir, { recursive: true });
  const logs: string[] = [];
  const sessions = new Set(listSessionIds(sink.pathOf(STDOUT)));
  for (const id of sessions) {
    if (signal.aborted) break;
    const command = [...resolveProgram(program, env), "export", id];
    const name = `sessions/${id}.json`;
    if (process.platform === "win32") {
      await sink.exec({ command, env, stdout: name });
    } else {
      // opencode exits without waiting for a pipe to drain, so it writes to a file.
      const redirect = ["sh", "-c", 'exec "$@" > "$0"', join(dir, `${id}.json`)];
      await sink.exec({ command: [...redirect, ...command], env });
      if (keepLogs(sink, dir, `${id}.json`, () => name).length === 0) continue;
    }
    logs.push(name);
    for (const child of listSessionIds(sink.pathOf(name))) sessions.add(child);
  }
  return logs;
}

/**
 * Replaces the program's name with its path. The sandbox exposes a program that `sh` starts only if it is given as a
 * path.
 */
function resolveProgram([file = "", ...args]: string[], env: Record<string, string>): string[] {
  const folders = process.platform === "win32" || file.includes("/") ? [] : (env.PATH ?? "").split(delimiter);
  const paths = folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, file));
  return [paths.find((path) => existsSync(path)) ?? file, ...args];
}

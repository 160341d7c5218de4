import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { stringify } from "smol-toml";
import { codexRollout } from "../transcript/codex/readers.ts";
import type { AdapterFactory, Agent, Job } from "./adapter.ts";
import {
  type Cli,
  checkCli,
  cliCommand,
  copyUserConfig,
  createPrivateHome,
  dropOtherFormats,
  findFailure,
  keepLogs,
  STDOUT,
  userHome,
} from "./cli.ts";
import { isChatGptLogin, readConnectionSettings, readSettings, readSettingsSecrets } from "./codex-config.ts";
import { applyOverrides, findServer, pinAddress } from "./codex-server.ts";
import { borrowLogin, readLoginSecrets } from "./login.ts";

const CLI: Cli = {
  title: "Codex",
  program: "codex",
  package: "@openai/codex",
  loginRemedy:
    'Run "codex login", or set OPENAI_API_KEY. A login in the system keyring cannot reach an attempt: set cli_auth_credentials_store = "file" in config.toml first.',
};

const LOGIN = "auth.json";
const SETTINGS = "config.toml";
const USER_CONFIG = [
  SETTINGS,
  "AGENTS.md",
  "AGENTS.override.md",
  "hooks.json",
  "agents",
  "rules",
  "skills",
  "memories",
  "plugins",
];

/** Apps and plugins come with the account, so an empty HOME alone would not keep them out. */
const NO_ACCOUNT_FEATURES = { features: { apps: false, plugins: false, memories: false } };

const DELEGATE = "You must delegate parts of this task to subagents, using spawn_agent.";

/** These lead to the user's own state, or tie the agent to a Codex session that this run was started from. */
const USER_SESSION = /^CODEX_(SQLITE_HOME|THREAD_ID|SESSION_ID|SANDBOX\w*)$/;

/** Runs the Codex CLI with the user's login, and none of their instructions, memory, hooks or MCP servers. */
export const codex: AdapterFactory = (agent) => {
  const userDir = agent.env.CODEX_HOME || join(userHome(agent), ".codex");
  const connection = readConnectionSettings(join(userDir, SETTINGS));
  const keyEnv = apiKeyEnv(agent, existsSync(join(userDir, LOGIN)));
  const fromFile = agent.options.userConfig ? readSettings(join(userDir, SETTINGS)) : connection;
  const configured = applyOverrides(fromFile, agent.options.args ?? []);
  // Codex ignores OPENAI_BASE_URL, and would send a gateway's key to OpenAI.
  const baseUrl = !configured.openai_base_url && keyEnv.CODEX_API_KEY ? agent.env.OPENAI_BASE_URL : undefined;
  const gateway = baseUrl ? { openai_base_url: baseUrl } : {};

  function findRecordedServer() {
    const usesChatGpt = !keyEnv.CODEX_API_KEY && !agent.env.CODEX_API_KEY && isChatGptLogin(join(userDir, LOGIN));
    return agent.options.record ? findServer(agent, { ...configured, ...gateway }, usesChatGpt) : undefined;
  }

  return {
    async check() {
      findRecordedServer();
      return checkCli(CLI, agent);
    },
    secrets: () => [...readLoginSecrets(join(userDir, LOGIN)), ...readSettingsSecrets(join(userDir, SETTINGS))],
    async run(job, sink, signal) {
      const { home, env } = createPrivateHome(agent, job, USER_SESSION);
      const config = join(home, ".codex");
      // Codex's sandbox cannot start a command if CODEX_HOME is inside TMPDIR, so TMPDIR gets a separate folder.
      const temporary = join(job.state, "tmp");
      for (const dir of [config, temporary]) mkdirSync(dir, { recursive: true });
      const settings = agent.options.userConfig ? {} : { ...connection, ...NO_ACCOUNT_FEATURES };
      writeFileSync(join(config, SETTINGS), stringify(settings), { mode: 0o600 });
      copyUserConfig(agent, userDir, config, USER_CONFIG);
      copyUserConfig(agent, userHome(agent), home, [".agents"]);
      const server = findRecordedServer();
      const address = server ? { [server.setting]: pinAddress(await sink.record(server.url)) } : gateway;
      const login = await borrowLogin(join(userDir, LOGIN), join(config, LOGIN), agent, signal);
      const exit = await sink
        .exec({
          command: [...cliCommand(CLI, agent), ...buildArguments(agent, job), ...toOverrides(address)],
          env: { ...keyEnv, ...env, CODEX_HOME: config, TMPDIR: temporary },
          stdin: job.prompt,
        })
        .finally(login.end);
      const rollouts = keepLogs(sink, config, "sessions/**/*.jsonl", (path) => `sessions/${basename(path)}`);
      const failure = login.explain(findFailure(CLI, agent, exit, sink, [STDOUT]));
      return { logs: [STDOUT, ...dropOtherFormats(sink, rollouts, codexRollout)], ...(failure && { failure }) };
    },
  };
};

/** Codex reads only CODEX_API_KEY, and prefers it to a login. A key that is merely exported must not replace a subscription. */
function apiKeyEnv({ env, options }: Agent, hasLogin: boolean): Record<string, string> {
  const isMeant = !hasLogin || Object.hasOwn(options.env ?? {}, "OPENAI_API_KEY");
  return env.OPENAI_API_KEY && isMeant ? { CODEX_API_KEY: env.OPENAI_API_KEY } : {};
}

function buildArguments({ options }: Agent, { sandboxed }: Job): string[] {
  // As settings, not flags: Codex refuses a flag that `args` repeats, and a flag there overrides a setting.
  const settings = {
    sandbox_mode: sandboxed ? "danger-full-access" : "workspace-write",
    // The rollouts and other attempts may lie under /tmp.
    "sandbox_workspace_write.exclude_slash_tmp": true,
    approval_policy: "never",
    cli_auth_credentials_store: "file",
    // Otherwise Codex waits out a dead network, and the timeout would count against the agent.
    "features.unbounded_connection_retries": false,
    model: options.model,
    model_reasoning_effort: options.effort,
    ...(options.subagents === "forbid" && { "agents.enabled": false }),
    ...(options.subagents === "require" && { developer_instructions: DELEGATE }),
  };
  return [
    "exec",
    "--json",
    ...(options.args?.includes("--skip-git-repo-check") ? [] : ["--skip-git-repo-check"]),
    ...toOverrides(settings),
    ...(options.args ?? []),
  ];
}

function toOverrides(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : ["-c", `${key}=${JSON.stringify(value)}`],
  );
}

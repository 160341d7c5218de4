import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { stringify } from "smol-toml";
import type { AdapterFactory, Agent, Job } from "./adapter.ts";
import {
  type Cli,
  checkCli,
  copyUserConfig,
  failureOf,
  keepLogs,
  privateHome,
  programOf,
  STDOUT,
  userHome,
} from "./cli.ts";
import { connectionSettings, settingsSecrets } from "./codex-config.ts";
import { lendLogin, loginSecrets } from "./login.ts";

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
const IMPERSONAL = { features: { apps: false, plugins: false, memories: false } };

const DELEGATE = "You must delegate parts of this task to subagents, using spawn_agent.";

/** These lead to the user's own state, or tie the agent to a Codex session that this run was started from. */
const OWN_SESSION = /^CODEX_(SQLITE_HOME|THREAD_ID|SESSION_ID|SANDBOX\w*)$/;

/** Runs the Codex CLI with the user's login, and none of their instructions, memory, hooks or MCP servers. */
export const codex: AdapterFactory = (agent) => {
  const own = agent.env.CODEX_HOME || join(userHome(agent), ".codex");
  const connection = connectionSettings(join(own, SETTINGS));
  return {
    check: () => checkCli(CLI, agent),
    secrets: () => [...loginSecrets(join(own, LOGIN)), ...settingsSecrets(join(own, SETTINGS))],
    async run(job, sink) {
      const { home, env } = privateHome(agent, job, OWN_SESSION);
      const config = join(home, ".codex");
      // Codex's sandbox cannot start a command while CODEX_HOME lies in the temporary folder, so that is one of its own.
      const temporary = join(job.state, "tmp");
      for (const dir of [config, temporary]) mkdirSync(dir, { recursive: true });
      const settings = agent.options.userConfig ? {} : { ...connection, ...IMPERSONAL };
      writeFileSync(join(config, SETTINGS), stringify(settings), { mode: 0o600 });
      copyUserConfig(agent, own, config, USER_CONFIG);
      copyUserConfig(agent, userHome(agent), home, [".agents"]);
      const handBack = lendLogin(join(own, LOGIN), join(config, LOGIN));
      const exit = await sink.exec({
        command: [...programOf(CLI, agent), ...argumentsOf(agent, job)],
        env: { ...apiKey(agent, existsSync(join(config, LOGIN))), ...env, CODEX_HOME: config, TMPDIR: temporary },
        stdin: job.prompt,
      });
      handBack();
      const rollouts = keepLogs(sink, config, "sessions/**/*.jsonl", (path) => `sessions/${basename(path)}`);
      const failure = failureOf(CLI, agent, exit, sink, [STDOUT]);
      return { logs: [STDOUT, ...rollouts], ...(failure && { failure }) };
    },
  };
};

/** Codex reads only CODEX_API_KEY, and prefers it to a login. A key that is merely exported must not replace a subscription. */
function apiKey({ env, options }: Agent, hasLogin: boolean): Record<string, string> {
  const isMeant = !hasLogin || Object.hasOwn(options.env ?? {}, "OPENAI_API_KEY");
  return env.OPENAI_API_KEY && isMeant ? { CODEX_API_KEY: env.OPENAI_API_KEY } : {};
}

function argumentsOf({ options }: Agent, { sandboxed }: Job): string[] {
  // As settings, not flags: Codex refuses a flag that `args` repeats, and a flag there overrides a setting.
  const settings = {
    sandbox_mode: sandboxed ? "danger-full-access" : "workspace-write",
    // The rollouts and other attempts may lie under /tmp.
    "sandbox_workspace_write.exclude_slash_tmp": true,
    approval_policy: "never",
    cli_auth_credentials_store: "file",
    model: options.model,
    model_reasoning_effort: options.effort,
    ...(options.subagents === "forbid" && { "agents.enabled": false }),
    ...(options.subagents === "require" && { developer_instructions: DELEGATE }),
  };
  return [
    ...["exec", "--json"],
    ...(options.args?.includes("--skip-git-repo-check") ? [] : ["--skip-git-repo-check"]),
    ...Object.entries(settings).flatMap(([key, value]) =>
      value === undefined ? [] : ["-c", `${key}=${JSON.stringify(value)}`],
    ),
    ...(options.args ?? []),
  ];
}

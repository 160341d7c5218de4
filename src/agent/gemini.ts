import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Failure } from "../transcript/event.ts";
import { geminiSession } from "../transcript/gemini/readers.ts";
import type { AdapterFactory, Agent, Exit, Job } from "./adapter.ts";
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
import { findServer } from "./gemini-server.ts";
import {
  buildSettings,
  chooseAuthType,
  effortOverrides,
  readUserSettings,
  readUserVariables,
} from "./gemini-settings.ts";
import { borrowLogin, readLoginSecrets } from "./login.ts";
import { isSecret } from "./secrets.ts";

const CLI: Cli = {
  title: "Gemini CLI",
  program: "gemini",
  package: "@google/gemini-cli",
  loginRemedy:
    "Set GEMINI_API_KEY in the agent's env, or use Vertex AI. Signing in with Google has ended for individuals, and needs a Gemini Code Assist Standard or Enterprise licence. A key in the system keychain may not reach an attempt.",
};

const GOOGLE_LOGIN = ".gemini/oauth_creds.json";
const CLOUD_LOGIN = ".config/gcloud/application_default_credentials.json";

/** The second is where the CLI keeps a key that was typed into it, on a machine with no keychain. */
const ACCOUNT_FILES = [".gemini/google_accounts.json", ".gemini/gemini-credentials.json"];

const USER_CONFIG = ["GEMINI.md", "agents", "commands", "extensions", "hooks", "policies", "skills", "system.md"];

/** Variables that point to the user's own folders, or tie the agent to the editor or session that started this run. */
const USER_SESSION = /^GEMINI_(CLI|CLI_(HOME|IDE_\w+|TRUSTED_FOLDERS_PATH)|SANDBOX\w*|WRITE_SYSTEM_MD)$/;
const USER_SETTINGS = new RegExp(`${USER_SESSION.source}|^GEMINI_SYSTEM_MD$`);

const DELEGATE = "You must delegate parts of this task to subagents, using the invoke_agent tool.";

const AUTH_EXIT_CODE = 41;

/** In Google's refusal of an individual's account, on which the CLI exits as it does for any crash. */
const INELIGIBLE = /Code Assist for individuals/;

/** Runs Gemini CLI with the user's login, and none of their instructions, hooks, extensions or MCP servers. */
export const gemini: AdapterFactory = (agent) => {
  const userDir = agent.env.GEMINI_CLI_HOME || userHome(agent);
  const settings = readUserSettings(userDir);
  const saved = readUserVariables(agent, userDir);
  const signedIn = { ...agent, env: { ...saved, ...agent.env } };
  const hasLogin = existsSync(join(userDir, GOOGLE_LOGIN));
  const authType = chooseAuthType(agent, settings, signedIn.env) ?? (hasLogin ? "oauth-personal" : undefined);
  const cloudLogin = signedIn.env.GOOGLE_APPLICATION_CREDENTIALS ?? join(userHome(agent), CLOUD_LOGIN);
  const usesCloud = authType === "vertex-ai" && existsSync(cloudLogin);
  const findRecordedServer = () => (agent.options.record ? findServer(signedIn, authType) : undefined);

  return {
    async check() {
      effortOverrides(agent);
      findRecordedServer();
      return checkCli(CLI, agent);
    },
    secrets: () => [
      ...readLoginSecrets(join(userDir, GOOGLE_LOGIN)),
      ...(usesCloud ? readLoginSecrets(cloudLogin) : []),
      ...Object.entries(saved).flatMap(([name, value]) => (isSecret(name, value) ? value : [])),
    ],
    async run(job, sink, signal) {
      const { home, env } = createPrivateHome(signedIn, job, agent.options.userConfig ? USER_SESSION : USER_SETTINGS);
      const config = join(home, ".gemini");
      mkdirSync(config, { recursive: true });
      copyUserConfig(agent, join(userDir, ".gemini"), config, USER_CONFIG);
      copyUserConfig(agent, userDir, home, [".agents/skills"]);
      const chosen = buildSettings(agent, settings, authType, job.sandboxed);
      writeFileSync(join(config, "settings.json"), JSON.stringify(chosen), { mode: 0o600 });
      // Google's refresh tokens can be used again, so each attempt refreshes its own copy.
      const copyLogin = async (own: string, name: string) =>
        (await borrowLogin(own, join(home, name), agent, signal)).end();
      for (const name of [GOOGLE_LOGIN, ...ACCOUNT_FILES]) await copyLogin(join(userDir, name), name);
      if (usesCloud) await copyLogin(cloudLogin, CLOUD_LOGIN);
      const server = findRecordedServer();
      const address = server && { [server.variable]: await sink.record(server.url) };
      const exit = await sink.exec({
        command: [...cliCommand(CLI, agent), ...buildArguments(agent, job)],
        env: {
          ...env,
          ...(usesCloud && { GOOGLE_APPLICATION_CREDENTIALS: join(home, CLOUD_LOGIN) }),
          ...address,
          GEMINI_CLI_HOME: home,
          // Unattended, the CLI refuses a folder that it does not trust, and must not wait for a browser.
          GEMINI_CLI_TRUST_WORKSPACE: "true",
          NO_BROWSER: "true",
        },
        stdin: agent.options.subagents === "require" ? `${DELEGATE}\n\n${job.prompt}` : job.prompt,
      });
      // Only the session files hold what the model was shown.
      const sessions = keepLogs(sink, config, "tmp/*/chats/**/*.{json,jsonl}", (path) =>
        path.replace(/^tmp\/[^/]+\/chats\//, "sessions/"),
      );
      const found = findFailure(CLI, agent, exit, sink, [STDOUT]);
      const failure = found && explainRefusedLogin(found, exit);
      return { logs: [STDOUT, ...dropOtherFormats(sink, sessions, geminiSession)], ...(failure && { failure }) };
    },
  };
};

/** With no sandbox, the CLI reads and edits within the workspace, and is offered no shell. */
function buildArguments({ options: { model, args = [] } }: Agent, { sandboxed }: Job): string[] {
  const hasMode = args.some((word) => /^(--approval-mode|--yolo|-y)(=|$)/.test(word));
  return [
    "--output-format",
    "stream-json",
    ...(hasMode ? [] : ["--approval-mode", sandboxed ? "yolo" : "auto_edit"]),
    ...(model === undefined ? [] : ["--model", model]),
    ...args,
  ];
}

function explainRefusedLogin(failure: Failure, exit: Exit): Failure {
  const isRefused = exit.code === AUTH_EXIT_CODE || INELIGIBLE.test(failure.message);
  if (failure.cause === "auth" || !isRefused) return failure;
  return { cause: "auth", message: `${failure.message} (${CLI.loginRemedy})` };
}

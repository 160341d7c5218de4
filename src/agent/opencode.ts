import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Fields, fieldsOf } from "../input/json.ts";
import { readOutput } from "../transcript/output.ts";
import type { AdapterFactory, Agent, Job, Sink } from "./adapter.ts";
import {
  type Cli,
  checkCli,
  cliCommand,
  copyUserConfig,
  createPrivateHome,
  findFailure,
  STDOUT,
  userHome,
} from "./cli.ts";
import { readSavedLogin } from "./login/saved.ts";
import { borrowLogin, readLoginSecrets } from "./login.ts";
import { type Credentials, exportCredentials } from "./opencode-credentials.ts";
import { readInlineConfig, readNamedConfigs, readUserProviders, SETTINGS_FILES } from "./opencode-providers.ts";
import { findUpstream, redirectProvider, type Upstream } from "./opencode-record.ts";
import { keepSessions } from "./opencode-sessions.ts";
import { type MajorVersion, OPENCODE_1, OPENCODE_2 } from "./opencode-versions.ts";

const CLI: Cli = {
  title: "opencode",
  program: "opencode",
  package: "opencode-ai",
  loginRemedy: 'Run "opencode auth login", or set your provider\'s API key, such as ANTHROPIC_API_KEY.',
};

const LOGIN = "auth.json";
const CONFIG_FILES = [...SETTINGS_FILES, "AGENTS.md", "package.json"];
const CONFIG_FOLDERS = ["agent", "command", "mode", "plugin", "skill", "tool"].flatMap((name) => [name, `${name}s`]);
const HOME_CONFIG = [".claude/CLAUDE.md", ".claude/skills", ".agents/skills"];

/** opencode works in PWD, not in its current folder. The rest would tie it to the user's own sessions. */
const USER_SESSION = /^(PWD|OPENCODE|OPENCODE_(PID|DB|AUTO_SHARE))$/;
const USER_SETTINGS = new RegExp(`${USER_SESSION.source}|^OPENCODE_(CONFIG(_DIR|_CONTENT)?|PERMISSION)$`);

/** What is found out once, before the first attempt. */
interface Installation {
  version?: string;
  major: MajorVersion;
  runArguments: string[];
  /** Only in opencode 2. */
  credentials?: Credentials;
  /** Only with `record`. */
  upstream?: Upstream;
}

/** Runs opencode with the user's login and providers, and none of their instructions, plugins or MCP servers. */
export const opencode: AdapterFactory = (agent) => {
  const userLogin = join(findUserFolders(agent).data, LOGIN);
  const providers = readUserProviders(findUserFolders(agent).config, userHome(agent));
  let installation: Installation | undefined;
  return {
    async check() {
      installation = await inspectInstallation(agent, providers.settings);
      return { version: installation.version };
    },
    secrets: () => [
      ...readLoginSecrets(userLogin),
      ...providers.secrets,
      ...(installation?.credentials?.secrets ?? []),
    ],
    async run(job, sink, signal) {
      installation ??= await inspectInstallation(agent, providers.settings);
      const { major, runArguments, credentials } = installation;
      const env = await addOverrides(agent, installation, prepareHome(agent, job, major, providers.settings), sink);
      const program = cliCommand(CLI, agent);
      if (credentials?.entries.length) {
        const command = [...program, "auth", "import", "--standalone"];
        const exit = await sink.exec({ command, env, stdin: JSON.stringify(credentials.entries) });
        const message = `"opencode auth import" ${exit.description}: ${exit.stderr.trim()}`;
        if (exit.code !== 0) return { logs: [STDOUT], failure: { cause: "process", message } };
      }
      const lent = join(env.XDG_DATA_HOME ?? "", "opencode", LOGIN);
      const login = credentials ? undefined : await borrowLogin(userLogin, lent, agent, signal);
      // As an argument, the prompt would reach the model quoted and escaped.
      const exit = await sink
        .exec({ command: [...program, ...runArguments], env, stdin: job.prompt })
        .finally(login?.end);
      const exporter = { program: [...program, ...major.exportArguments], env, dir: join(job.state, "exports") };
      const logs = [STDOUT, ...(await keepSessions(exporter, sink, signal))];
      const found = exit.code === 1 && hasAnswer(logs, sink) ? undefined : findFailure(CLI, agent, exit, sink, logs);
      const failure = login ? login.explain(found) : found;
      return { logs, ...(failure && { failure }) };
    },
  };
};

function findUserFolders(agent: Agent): { config: string; data: string } {
  return {
    config: join(agent.env.XDG_CONFIG_HOME || join(userHome(agent), ".config"), "opencode"),
    data: join(agent.env.XDG_DATA_HOME || join(userHome(agent), ".local/share"), "opencode"),
  };
}

async function inspectInstallation(agent: Agent, providers: Fields): Promise<Installation> {
  const { version } = await checkCli(CLI, agent);
  const major = Number.parseInt(version ?? "", 10) >= 2 ? OPENCODE_2 : OPENCODE_1;
  // Without a title, a model is asked for one, at a cost that no log records.
  const fixed = ["run", "--format", "json", "--title", "attempt"];
  const runArguments = [...fixed, ...major.buildArguments(agent), ...(agent.options.args ?? [])];
  const { data } = findUserFolders(agent);
  const credentials = major === OPENCODE_2 ? await exportCredentials(agent, cliCommand(CLI, agent), data) : undefined;
  const installation = { version, major, runArguments, credentials };
  if (!agent.options.record) return installation;
  const logins = Object.entries(readSavedLogin(join(data, LOGIN))?.fields ?? {});
  const subscriptions =
    credentials?.subscriptions ?? logins.flatMap(([name, login]) => (fieldsOf(login).type === "oauth" ? name : []));
  const isKept = ([name]: [string, string]) =>
    Object.hasOwn(agent.options.env ?? {}, name) || !selectDropped(agent).test(name);
  const env = Object.fromEntries(Object.entries(agent.env).filter(isKept));
  const configs = [providers, ...readNamedConfigs(env, userHome(agent))];
  const upstream = findUpstream(agent, { configs, subscriptions, env, readsUrlVariables: major === OPENCODE_1 });
  return { ...installation, upstream };
}

function selectDropped({ options }: Agent): RegExp {
  return options.userConfig ? USER_SESSION : USER_SETTINGS;
}

/** Fills a private HOME, and returns the environment that uses it. */
function prepareHome(agent: Agent, job: Job, major: MajorVersion, providers: Fields): Record<string, string> {
  const { home, env } = createPrivateHome(agent, job, selectDropped(agent));
  const config = join(home, ".config");
  const folder = join(config, "opencode");
  mkdirSync(folder, { recursive: true });
  const settings = { ...major.buildSettings(job.sandboxed), provider: providers.provider };
  const text = JSON.stringify(major === OPENCODE_2 ? { ...settings, ...providers } : settings);
  writeFileSync(join(folder, major.settingsFile), text, { mode: 0o600 });
  copyUserConfig(agent, findUserFolders(agent).config, folder, [...CONFIG_FILES, ...CONFIG_FOLDERS]);
  copyUserConfig(agent, userHome(agent), home, HOME_CONFIG);
  if (agent.options.subagents === "require") {
    const rule = `You must delegate parts of this task to subagents, using the ${major.subagentTool} tool.`;
    appendFileSync(join(folder, "AGENTS.md"), `\n${rule}\n`);
  }
  const folders = { PWD: job.workspace, XDG_CONFIG_HOME: config, XDG_DATA_HOME: join(home, ".local/share") };
  return { ...env, ...folders, OPENCODE_DISABLE_AUTOUPDATE: "1" };
}

/** Adds the settings that no config file may undo, not even one in the workspace. */
async function addOverrides(
  agent: Agent,
  { major, upstream }: Installation,
  given: Record<string, string>,
  sink: Sink,
): Promise<Record<string, string>> {
  const forbids = agent.options.subagents === "forbid";
  if (!forbids && !upstream) return given;
  const own = readInlineConfig(given);
  const { env, inline } = forbids ? major.forbidSubagents(given, own) : { env: given, inline: own };
  const config = upstream ? redirectProvider(inline, upstream.provider, await sink.record(upstream.url)) : inline;
  return { ...env, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) };
}

/** opencode exits with 1 after any error, even a full context that it compacted and went on from. */
function hasAnswer(logs: string[], sink: Sink): boolean {
  const { format, finalMessage } = readOutput(logs.map(sink.pathOf));
  return format !== null && finalMessage !== "";
}

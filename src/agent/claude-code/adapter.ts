import { join } from "node:path";
import { InputError, messageOf } from "../../input/error.ts";
import { LAUNCH_LOG } from "../../transcript/claude/launch.ts";
import { claudeSession } from "../../transcript/claude/readers.ts";
import type { Failure } from "../../transcript/event.ts";
import type { AdapterFactory, Agent, Job, Outcome, Sink } from "../adapter.ts";
import { checkCli, cliCommand, dropOtherFormats, findFailure, keepLogs, STDOUT } from "../cli.ts";
import { borrowLogin } from "../login.ts";
import { buildArguments } from "./arguments.ts";
import { listAttachable } from "./attachable.ts";
import { prepareHome } from "./home.ts";
import { adviseOnLogin, collectCredentials, findLogin, HELPER_KEY, type Login } from "./login.ts";
import { type Credentials, locateUserFiles, pinModel } from "./settings.ts";

const PRODUCT = { title: "Claude Code", program: "claude", package: "@anthropic-ai/claude-code" };
const VENDOR_URL = "https://api.anthropic.com";

const UNRECORDABLE: Partial<Record<Login["kind"], string>> = {
  aws: "Amazon Bedrock, whose requests are signed for their host",
  google: "Google Vertex AI",
  azure: "Microsoft Foundry",
};

/** Runs the Claude Code CLI with the user's login, and none of their settings, memory or plugins. */
export const claudeCode: AdapterFactory = (agent) => {
  const login = findLogin(agent);
  const cli = { ...PRODUCT, loginRemedy: adviseOnLogin(login) };
  /** Read for each attempt when its secrets are asked for, so that a key which a command has just printed is masked. */
  let latest: Credentials | Failure | undefined;

  async function run(job: Job, sink: Sink, signal: AbortSignal): Promise<Outcome> {
    const credentials = latest ?? readCredentials(agent, login);
    if ("cause" in credentials) return { logs: [], failure: credentials };
    const { config, env } = prepareHome(agent, job, login, credentials);
    const pinned = pinModel(agent);
    if (agent.options.record) pinned.ANTHROPIC_BASE_URL = await sink.record(login.env.ANTHROPIC_BASE_URL || VENDOR_URL);
    // Settings in the task's code win over the environment, and those on the command line win over both.
    const settings = { env: pinned, ...(login.kind === "helper" && { apiKeyHelper: `cat "$HOME/${HELPER_KEY}"` }) };
    const launch = { type: "launch", prompt: job.prompt, attachable: listAttachable(job.workspace, job.prompt) };
    sink.write(LAUNCH_LOG, JSON.stringify(launch));

    const saved = locateUserFiles(agent).login;
    const lent = join(config, ".credentials.json");
    const borrowed =
      login.kind === "saved" ? await borrowLogin(saved, lent, { ...agent, env: login.env }, signal) : undefined;
    const exit = await sink
      .exec({
        command: [...cliCommand(cli, agent), ...buildArguments(agent, job, settings)],
        env: { ...env, ...pinned },
        stdin: job.prompt,
      })
      .finally(borrowed?.end);
    const found = findFailure(cli, agent, exit, sink, [STDOUT]);
    const failure = borrowed ? borrowed.explain(found) : found;
    return { logs: [STDOUT, LAUNCH_LOG, ...keepSessions(sink, config)], ...(failure && { failure }) };
  }

  return {
    async check() {
      checkRecordable(agent, login);
      return checkCli(cli, agent);
    },
    secrets() {
      latest = readCredentials(agent, login);
      return "cause" in latest ? [] : latest.secrets;
    },
    run,
  };
};

function readCredentials(agent: Agent, login: Login): Credentials | Failure {
  try {
    return collectCredentials(agent, login);
  } catch (error) {
    return { cause: "auth", message: messageOf(error) };
  }
}

function checkRecordable({ name, options }: Agent, { kind }: Login): void {
  if (!options.record || !UNRECORDABLE[kind]) return;
  const remedy = 'Remove "record", or use an Anthropic key or a gateway (ANTHROPIC_BASE_URL).';
  throw new InputError(`agent "${name}": Claude Code cannot be recorded on ${UNRECORDABLE[kind]}. ${remedy}`);
}

function keepSessions(sink: Sink, config: string): string[] {
  const kept = keepLogs(sink, config, "projects/**/*.jsonl", (path) =>
    path.replace(/^projects\/([^/]+\/)?/, "sessions/"),
  );
  return dropOtherFormats(sink, kept, claudeSession);
}

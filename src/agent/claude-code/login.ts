import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringOf } from "../../input/json.ts";
import type { Agent } from "../adapter.ts";
import { userHome } from "../cli.ts";
import { readLoginSecrets } from "../login.ts";
import { findSecrets } from "../secrets.ts";
import { collectAwsProfile } from "./aws.ts";
import { runLoginCommand } from "./login-command.ts";
import {
  type Credentials,
  LOGIN_VARIABLES,
  locateUserFiles,
  readSettings,
  selectVariables,
  type Variables,
} from "./settings.ts";

/** The login that Claude Code would use if the user ran it directly. */
export interface Login {
  kind: "aws" | "google" | "azure" | "variable" | "helper" | "saved";
  /** The agent's environment, with the login variables of settings.json. */
  env: Variables;
  /** The setting that prints the credential: apiKeyHelper or awsCredentialExport. */
  command?: string;
}

export const HELPER_KEY = ".claude/helper-key";
const GOOGLE_FILE = ".config/gcloud/application_default_credentials.json";
const KEYS = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN)$/;

const CLOUDS: [Login["kind"], string[]][] = [
  ["aws", ["BEDROCK", "MANTLE", "ANTHROPIC_AWS"]],
  ["google", ["VERTEX", "ANTHROPIC_GOOGLE_CLOUD"]],
  ["azure", ["FOUNDRY"]],
];

/** As in the CLI, settings.json wins over inherited variables. The agent's own `env` wins over both. */
export function findLogin(agent: Agent): Login {
  const own = selectVariables(agent.env, (name) => Object.hasOwn(agent.options.env ?? {}, name));
  const hasOwnKey = Object.entries(own).some(([name, value]) => KEYS.test(name) && value !== "");
  const settings = readSettings(locateUserFiles(agent).settings);
  const saved = selectVariables(settings.env, (name) => LOGIN_VARIABLES.test(name) && !(hasOwnKey && KEYS.test(name)));
  // What was saved for one server is not sent to another that the agent names, nor its own key to a saved server.
  const hasOtherServer = Boolean(saved.ANTHROPIC_BASE_URL || findCloud(saved));
  const isElsewhere =
    hasOtherServer && (own.ANTHROPIC_BASE_URL ? own.ANTHROPIC_BASE_URL !== saved.ANTHROPIC_BASE_URL : hasOwnKey);
  const env = { ...agent.env, ...(!isElsewhere && saved), ...own };

  const cloud = findCloud(env);
  if (cloud) return { kind: cloud, env, command: cloud === "aws" ? stringOf(settings.awsCredentialExport) : undefined };
  const helper = hasOwnKey || isElsewhere ? undefined : stringOf(settings.apiKeyHelper);
  if (helper && !env.ANTHROPIC_AUTH_TOKEN) return { kind: "helper", env, command: helper };
  return { kind: Object.keys(env).some((name) => KEYS.test(name) && env[name]) ? "variable" : "saved", env };
}

/** Reads what the login needs, and nothing of any other login. */
export function collectCredentials(agent: Agent, login: Login): Credentials {
  const { files = {}, paths = {}, secrets = [] } = collectFiles(agent, login);
  const headers = (login.env.ANTHROPIC_CUSTOM_HEADERS ?? "").split("\n").flatMap((line) => {
    const [name = "", value = ""] = line.split(/:(.*)/);
    return /auth|key|token|secret/i.test(name) ? (value.trim().split(" ").at(-1) ?? []) : [];
  });
  return { files, paths, secrets: [...findSecrets(login.env), ...headers, ...secrets].filter((s) => s.length >= 8) };
}

function collectFiles(agent: Agent, { kind, env, command }: Login): Partial<Credentials> {
  const home = userHome(agent);
  if (kind === "aws" && !isOn(env.CLAUDE_CODE_SKIP_BEDROCK_AUTH)) return collectAwsProfile(env, home, command);
  if (kind === "google" && !isOn(env.CLAUDE_CODE_SKIP_VERTEX_AUTH)) return collectGoogleDefaults(env, home);
  if (kind === "helper" && command) {
    const key = runLoginCommand("apiKeyHelper", command, env);
    return { files: { [HELPER_KEY]: key }, secrets: [key] };
  }
  if (kind !== "saved") return {};
  const user = locateUserFiles(agent);
  const primaryApiKey = stringOf(readSettings(user.state).primaryApiKey);
  return {
    files: primaryApiKey ? { ".claude/.claude.json": JSON.stringify({ primaryApiKey }) } : {},
    secrets: [primaryApiKey ?? [], readLoginSecrets(user.login)].flat(),
  };
}

function collectGoogleDefaults(env: Variables, home: string): Partial<Credentials> {
  const gcloud = env.CLOUDSDK_CONFIG || join(home, ".config/gcloud");
  const path = env.GOOGLE_APPLICATION_CREDENTIALS || join(gcloud, "application_default_credentials.json");
  if (!existsSync(path)) return {};
  return {
    files: { [GOOGLE_FILE]: readFileSync(path, "utf8") },
    paths: { GOOGLE_APPLICATION_CREDENTIALS: GOOGLE_FILE, CLOUDSDK_CONFIG: ".config/gcloud" },
    secrets: readLoginSecrets(path),
  };
}

function findCloud(env: Variables): Login["kind"] | undefined {
  return CLOUDS.find(([, names]) => names.some((name) => isOn(env[`CLAUDE_CODE_USE_${name}`])))?.[0];
}

function isOn(value = ""): boolean {
  return /^(1|true|yes|on)$/i.test(value.trim());
}

/** What to do when this login fails. */
export function adviseOnLogin({ kind, env }: Login, platform: string = process.platform): string {
  const setKey = 'Set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from "claude setup-token"';
  const names = Object.keys(env).filter((name) => KEYS.test(name) && env[name]);
  return {
    aws: `Check your AWS keys, or renew them, as with "aws sso login --profile ${env.AWS_PROFILE || "default"}".`,
    google: 'Run "gcloud auth application-default login", or set GOOGLE_APPLICATION_CREDENTIALS.',
    azure: "Set ANTHROPIC_FOUNDRY_API_KEY. A login of the Azure CLI cannot reach an attempt.",
    variable: `Check ${names.join(" and ")}, in your environment, the agent's env or Claude Code's settings.json.`,
    helper: "Check the key that apiKeyHelper in Claude Code's settings.json prints.",
    saved:
      platform === "darwin"
        ? `A login in the macOS Keychain cannot reach an attempt. ${setKey}.`
        : `${setKey}, or run "claude auth login".`,
  }[kind];
}

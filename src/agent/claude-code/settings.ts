import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../input/error.ts";
import { type Fields, fieldsOf, isRecord, parseJson } from "../../input/json.ts";
import { decodeText } from "../../input/text.ts";
import type { Agent } from "../adapter.ts";
import { userHome } from "../cli.ts";

export type Variables = Record<string, string>;

/** What an attempt is given of a login. */
export interface Credentials {
  /** Contents, by path in the private HOME. */
  files: Variables;
  /** Variables that must point to those files. */
  paths: Variables;
  secrets: string[];
}

/** Variables that say which server is used, how it is reached, what it calls its models, and who the user is. */
export const LOGIN_VARIABLES =
  /^(ANTHROPIC_|AWS_|GOOGLE_|GCLOUD_|CLOUDSDK_|CLOUD_ML_|VERTEX_REGION_|AZURE_|CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_)|SKIP_\w+_AUTH$|OAUTH_TOKEN$|CLIENT_|CERT_STORE$|DISABLE_(EXPERIMENTAL_BETAS|NONESSENTIAL_TRAFFIC)$)|(HTTPS?|NO)_PROXY$|NODE_EXTRA_CA_CERTS$|API_TIMEOUT_MS$)/i;

/** Variables that change the effort, or bring in another model, with no trace in the results. */
export const TUNING_VARIABLES =
  /^(CLAUDE_EFFORT|MAX_THINKING_TOKENS|FALLBACK_FOR_ALL_PRIMARY_MODELS|CLAUDE_CODE_(EFFORT_LEVEL|SUBAGENT_EFFORT|DISABLE_(ADAPTIVE_)?THINKING|(WORKFLOW_)?SUBAGENT_MODEL(_FORCE)?|EXTRA_BODY))$/;

/** Commands that need the user's HOME or terminal. They never run inside an attempt. */
const LOGIN_COMMANDS = ["apiKeyHelper", "awsCredentialExport", "awsAuthRefresh", "gcpAuthRefresh"];

/** The user's own Claude Code files. */
export function locateUserFiles(agent: Agent): { dir: string; settings: string; state: string; login: string } {
  const dir = agent.env.CLAUDE_CONFIG_DIR || join(userHome(agent), ".claude");
  const state = join(agent.env.CLAUDE_CONFIG_DIR || userHome(agent), ".claude.json");
  return { dir, settings: join(dir, "settings.json"), state, login: join(dir, ".credentials.json") };
}

/** A missing or empty file has no fields. A damaged one is refused, as the login in it would be passed over unseen. */
export function readSettings(path: string): Fields {
  const text = existsSync(path) ? decodeText(readFileSync(path)).trim() : "";
  const value = text === "" ? {} : parseJson(text);
  if (isRecord(value)) return value;
  throw new InputError(`${path} is not a JSON object, so the login in it cannot be read. Mend or remove the file.`);
}

export function selectVariables(env: unknown, isWanted: (name: string) => boolean): Variables {
  const entries = Object.entries(fieldsOf(env)).filter(([name, value]) => isWanted(name) && value !== null);
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

/** The user's settings without the login, which is given apart, and without what would switch the model or effort. */
export function stripSettings(settings: Fields): Fields {
  const kept = Object.entries(settings).filter(([key]) => key !== "fallbackModel" && !LOGIN_COMMANDS.includes(key));
  const env = selectVariables(settings.env, (name) => !LOGIN_VARIABLES.test(name) && !TUNING_VARIABLES.test(name));
  return { ...Object.fromEntries(kept), env };
}

/** Holds an attempt to one model and one effort. */
export function pinModel({ options }: Agent): Variables {
  return {
    CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: "1",
    CLAUDE_CODE_NO_MODEL_FALLBACK: "1",
    ...(options.effort !== undefined && { CLAUDE_CODE_EFFORT_LEVEL: options.effort }),
  };
}

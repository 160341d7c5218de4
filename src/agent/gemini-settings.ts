import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { jsonrepair } from "jsonrepair";
import { codeOf, InputError, messageOf } from "../input/error.ts";
import { type Fields, fieldsOf, itemsOf, stringOf } from "../input/json.ts";
import { decodeText } from "../input/text.ts";
import { SPAWNING_TOOLS } from "../transcript/gemini/tools.ts";
import type { Agent } from "./adapter.ts";

/** The variables of a `.env` file that choose the API's address and the account. */
const LOGIN_VARIABLE = /^(GEMINI_API_KEY\w*|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|(CLOUD|GENAI)_\w+|\w+_BASE_URL))$/;

const LEVELS = ["minimal", "low", "medium", "high"];

/** The user's `settings.json`, which may have comments. */
export function readUserSettings(home: string): Fields {
  const file = join(home, ".gemini/settings.json");
  const text = readIfPresent(file)?.trim();
  try {
    return text ? fieldsOf(JSON.parse(jsonrepair(text))) : {};
  } catch (error) {
    throw new InputError({ file, message: `is not JSON (${messageOf(error)}). Mend it: it names your Gemini login.` });
  }
}

/** The variables of the `.env` file that the CLI would find in the user's home. */
export function readUserVariables({ options }: Agent, home: string): Record<string, string> {
  const text = readIfPresent(join(home, ".gemini/.env")) ?? readIfPresent(join(home, ".env")) ?? "";
  return Object.fromEntries(
    Object.entries(parseEnv(text)).flatMap(([name, value]) =>
      value && (options.userConfig || LOGIN_VARIABLE.test(name)) ? [[name, value]] : [],
    ),
  );
}

/** How to sign in: as the agent's own `env` says, else as the user chose in the CLI, else as the environment says. */
export function chooseAuthType(
  { options }: Agent,
  userSettings: Fields,
  env: Record<string, string>,
): string | undefined {
  const chosen = stringOf(fieldsOf(fieldsOf(userSettings.security).auth).selectedType ?? userSettings.selectedAuthType);
  return authTypeFromEnv(options.env ?? {}) ?? chosen ?? authTypeFromEnv(env);
}

/** The settings of one attempt. The CLI has no flags for these. */
export function buildSettings(
  agent: Agent,
  userSettings: Fields,
  authType: string | undefined,
  sandboxed: boolean,
): Fields {
  const { userConfig, subagents } = agent.options;
  const base = userConfig ? userSettings : {};
  const mergeSection = (key: string, values: Fields) => ({ [key]: { ...fieldsOf(base[key]), ...values } });
  const overrides = [...itemsOf(fieldsOf(base.modelConfigs).customOverrides), ...effortOverrides(agent)];
  const exclude = [fieldsOf(base.tools).exclude ?? [], subagents === "forbid" ? [...SPAWNING_TOOLS] : []].flat();
  const auth = { ...fieldsOf(fieldsOf(userSettings.security).auth), selectedType: authType };
  return {
    ...base,
    ...mergeSection("general", { enableAutoUpdate: false, enableAutoUpdateNotification: false }),
    ...mergeSection("privacy", { usageStatisticsEnabled: false }),
    ...mergeSection("security", { auth, ...(!sandboxed && { disableYoloMode: true }) }),
    // A .env file in the fixture, or in a folder above it, could send the key elsewhere.
    ...mergeSection("advanced", { ignoreLocalEnv: true }),
    ...mergeSection("modelConfigs", { customOverrides: overrides }),
    ...mergeSection("tools", { exclude, ...(sandboxed && { sandbox: false }) }),
  };
}

/** Gemini 2.5 takes a budget of tokens and later models a level, so an effort means nothing without its model. */
export function effortOverrides({ name, options: { effort, model = "" } }: Agent): Fields[] {
  if (effort === undefined) return [];
  const refuse = (cause: string) => new InputError(`agent "${name}": effort "${effort}" cannot be honoured. ${cause}`);
  const version = Number(/^gemini-(\d+(\.\d+)?)-/.exec(model)?.[1] ?? 0);
  if (version < 2.5) throw refuse("Set model to the full name of a Gemini 2.5 or later model, or remove effort.");
  const byLevel = version >= 3;
  if (byLevel && !LEVELS.includes(effort.toLowerCase())) throw refuse(`${model} takes one of ${LEVELS.join(", ")}.`);
  if (!byLevel && !/^(-1|\d{1,6})$/.test(effort)) throw refuse(`${model} takes thinking tokens, such as "8192".`);
  const thinkingConfig = byLevel ? { thinkingLevel: effort.toUpperCase() } : { thinkingBudget: Number(effort) };
  // The family's preset is overridden too, since the CLI may swap the model for a variant of it.
  return [byLevel ? "chat-base-3" : "chat-base-2.5", model].map((match) => ({
    match: { model: match },
    modelConfig: { generateContentConfig: { thinkingConfig } },
  }));
}

function authTypeFromEnv(env: Record<string, string>): string | undefined {
  if (env.GOOGLE_GENAI_USE_GCA === "true") return "oauth-personal";
  if (env.GOOGLE_GENAI_USE_VERTEXAI === "true") return "vertex-ai";
  return env.GEMINI_API_KEY ? "gemini-api-key" : undefined;
}

function readIfPresent(file: string): string | undefined {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|EISDIR)$/.test(codeOf(error) ?? "")) return undefined;
    throw new InputError({ file, message: `cannot be read (${messageOf(error)}). Check its permissions.` });
  }
}

import { existsSync, readFileSync } from "node:fs";
import { parse, TomlError } from "smol-toml";
import { InputError, messageOf } from "../input/error.ts";
import { fieldsOf, isRecord, parseJson } from "../input/json.ts";
import { decodeText } from "../input/text.ts";
import { readIfPresent } from "../store/file.ts";

type Settings = Record<string, unknown>;

/** Which API to call and as whom. Without these, a login at a gateway or a cloud provider would not work. */
const CONNECTION = [
  "model_provider",
  "model_providers",
  "openai_base_url",
  "chatgpt_base_url",
  "forced_login_method",
  "forced_chatgpt_workspace_id",
];

/** The part of a user's `config.toml` that their login depends on. */
export function readConnectionSettings(path: string): Settings {
  const settings = readSettings(path);
  // Another provider need not have Codex's default model.
  const keys = (settings.model_provider ?? "openai") === "openai" ? CONNECTION : [...CONNECTION, "model"];
  return Object.fromEntries(Object.entries(settings).filter(([key]) => keys.includes(key)));
}

/** Whether a saved `auth.json` is a ChatGPT login, and not an API key. */
export function isChatGptLogin(path: string): boolean {
  const login = fieldsOf(parseJson(readIfPresent(path)?.toString() ?? ""));
  if (typeof login.auth_mode === "string") return !/api_?key/i.test(login.auth_mode);
  return !login.OPENAI_API_KEY && isRecord(login.tokens);
}

/** The tokens that a user's `config.toml` holds, for masking. */
export function readSettingsSecrets(path: string): string[] {
  const findSecrets = (value: unknown, name: string): string[] => {
    if (name === "env_http_headers") return [];
    if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => findSecrets(item, key));
    const isSecret = /key|token|secret|passw|authorization/i.test(name) && !/^env_key|_env_var$/.test(name);
    return isSecret && typeof value === "string" && value.length >= 16 ? [value.replace(/^Bearer /, "")] : [];
  };
  return findSecrets(readSettings(path), "");
}

export function readSettings(path: string): Settings {
  if (!existsSync(path)) return {};
  try {
    return parse(decodeText(readFileSync(path)));
  } catch (error) {
    if (!(error instanceof TomlError))
      throw new InputError({ file: path, message: `cannot be read (${messageOf(error)}). Check its permissions.` });
    // The library's message quotes the file, which may hold a token.
    const message = "is not valid TOML. Correct it, or set CODEX_HOME in the agent's env to another folder.";
    throw new InputError({ file: path, line: error.line, message });
  }
}

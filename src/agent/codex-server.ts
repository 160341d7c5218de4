import { parse } from "smol-toml";
import { InputError } from "../input/error.ts";
import { type Fields, fieldsOf, isRecord, stringOf } from "../input/json.ts";
import type { Agent } from "./adapter.ts";
import { mergeSettings } from "./settings.ts";

/** Where Codex sends its model's requests, and the setting that changes it. */
export interface Server {
  setting: string;
  url: string;
}

const API = "https://api.openai.com/v1";
const CHATGPT = "https://chatgpt.com/backend-api";

/** With these, the provider comes from somewhere other than `config.toml` and `-c`. */
const OTHER_SOURCE = /^(--oss$|--local-provider(=|$)|--profile(=|$)|-p)/;

/** The settings that Codex will act on: those of its `config.toml`, with each `-c` of the agent's `args` over them. */
export function applyOverrides(settings: Fields, args: string[]): Fields {
  const overrides = args.flatMap((word, index) => {
    const pair = /^(-c|--config)$/.test(args[index - 1] ?? "") ? word : /^(?:-c=?|--config=)(.+)/s.exec(word)?.[1];
    const [, key, value = ""] = /^([^=]+)=(.*)$/s.exec(pair ?? "") ?? [];
    const path = key?.trim().split(".");
    return path ? [path.reduceRight((inner, name) => ({ [name]: inner }), parseValue(value.trim()))] : [];
  });
  return overrides.map(fieldsOf).reduce(mergeSettings, args.includes("--ignore-user-config") ? {} : settings);
}

/** Throws an InputError if the server's traffic cannot be recorded. */
export function findServer({ name, options }: Agent, settings: Fields, usesChatGpt: boolean): Server {
  const refuse = (cause: string) => new InputError(`agent "${name}": Codex cannot be recorded ${cause}`);
  const flag = options.args?.find((word) => OTHER_SOURCE.test(word)) ?? (settings.profile ? "a profile" : undefined);
  const define = "Define the provider under model_providers in config.toml, with a base_url, or remove record.";
  if (flag !== undefined) throw refuse(`with ${flag}, which hides its server. ${define}`);

  const id = stringOf(settings.model_provider) ?? "openai";
  const provider = fieldsOf(settings.model_providers)[id];
  if (id.startsWith("amazon-bedrock") || fieldsOf(provider).aws !== undefined)
    throw refuse(`with the provider "${id}", whose requests are signed for one address. Remove record.`);
  if (id !== "openai" && !isRecord(provider)) throw refuse(`with the provider "${id}". ${define}`);
  if (id.includes(".")) throw refuse(`with the provider "${id}". Give it a name with no dot, or remove record.`);

  const isBuiltIn = id === "openai";
  const setting = isBuiltIn ? "openai_base_url" : `model_providers.${id}.base_url`;
  const named = stringOf(isBuiltIn ? settings.openai_base_url : fieldsOf(provider).base_url);
  const backend = `${(stringOf(settings.chatgpt_base_url) || CHATGPT).replace(/\/$/, "")}/codex`;
  const takesLogin = isBuiltIn || fieldsOf(provider).requires_openai_auth === true;
  const url = named || (usesChatGpt && takesLogin ? backend : API);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw refuse(`because ${setting} is not an http or https URL. Correct it.`);
  return { setting, url };
}

/**
 * Codex takes a base URL that ends in `/backend-api/codex` for ChatGPT's own, and may swap its host for the account's,
 * which would pass the proxy by. A last segment of "." prevents that, and is dropped from each request.
 */
export function pinAddress(address: string): string {
  return address.replace(/(\/backend-api\/codex)\/?$/, "$1/.");
}

/** As in Codex, a value that is not TOML is a string. */
function parseValue(text: string): unknown {
  try {
    return parse(`value = ${text}`).value;
  } catch {
    return text.replace(/^["']|["']$/g, "");
  }
}

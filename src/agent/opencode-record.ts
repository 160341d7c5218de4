import { InputError } from "../input/error.ts";
import { type Fields, fieldsOf, stringOf } from "../input/json.ts";
import type { Agent } from "./adapter.ts";
import { mergeSettings } from "./settings.ts";

const DEFAULT_URLS = new Map([
  ["anthropic", "https://api.anthropic.com/v1"],
  ["cerebras", "https://api.cerebras.ai/v1"],
  ["deepseek", "https://api.deepseek.com"],
  ["google", "https://generativelanguage.googleapis.com/v1beta"],
  ["groq", "https://api.groq.com/openai/v1"],
  ["mistral", "https://api.mistral.ai/v1"],
  ["openai", "https://api.openai.com/v1"],
  ["opencode", "https://opencode.ai/zen/v1"],
  ["openrouter", "https://openrouter.ai/api/v1"],
  ["xai", "https://api.x.ai/v1"],
]);

const URL_VARIABLES = new Map([
  ["anthropic", "ANTHROPIC_BASE_URL"],
  ["openai", "OPENAI_BASE_URL"],
]);

/** These sign requests, choose their own address, or speak a protocol that is not read. It matches packages too. */
const UNRECORDABLE = /(?:^|\/)(?:amazon-bedrock|google-vertex|github-copilot|gitlab|cohere)(?:$|[/-])/;

export interface Upstream {
  provider: string;
  url: string;
}

export interface ProviderSetup {
  /** The providers' settings from every config that the attempt will load, the one that wins last. */
  configs: Fields[];
  /** The providers whose login is a subscription. */
  subscriptions: string[];
  /** The environment that opencode will get. */
  env: Record<string, string>;
  /** opencode 1 takes an address from variables such as OPENAI_BASE_URL. */
  readsUrlVariables: boolean;
}

/** Where the agent's model is served. Throws an InputError if what is sent there cannot be recorded. */
export function findUpstream({ name, options }: Agent, setup: ProviderSetup): Upstream {
  const refuse = (reason: string) => new InputError(`agent "${name}": it cannot be recorded, because ${reason}`);
  const [, provider, model = ""] = /^([^/]+)\/([^#]+)/.exec(options.model ?? "") ?? [];
  if (!provider) throw refuse('its provider is not known. Set "model" to provider/model.');
  const entries = setup.configs.flatMap((config) =>
    [config.provider, config.providers].map((section) => fieldsOf(fieldsOf(section)[provider])),
  );
  const entry = entries.reduce(mergeSettings, {});
  if ([provider, entry.npm, entry.package].some((id) => UNRECORDABLE.test(stringOf(id) ?? ""))) {
    throw refuse(`the proxy does not support the provider "${provider}". Use another, or remove "record".`);
  }
  if (setup.subscriptions.includes(provider)) {
    throw refuse(`your ${provider} login is a subscription. Log in with an API key, or remove "record".`);
  }
  const own = fieldsOf(fieldsOf(entry.models)[model]);
  if (fieldsOf(own.settings).baseURL ?? fieldsOf(own.provider).api) {
    throw refuse(`the model "${model}" has an address of its own. Move it to the provider in your opencode config.`);
  }
  const named = entries.map(({ options, settings }) => fieldsOf(settings).baseURL ?? fieldsOf(options).baseURL);
  const variable = setup.readsUrlVariables ? setup.env[URL_VARIABLES.get(provider) ?? ""] : undefined;
  const given = stringOf(named.findLast(Boolean) ?? entry.api) ?? (variable || DEFAULT_URLS.get(provider));
  if (given === undefined) {
    throw refuse(`the address of "${provider}" is not known. Set provider.${provider}.options.baseURL for opencode.`);
  }
  const url = given.replace(/\{env:(\w+)\}|\$\{(\w+)\}/g, (_, first, second) => setup.env[first ?? second] ?? "");
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw refuse(`the baseURL of "${provider}" is not an HTTP address. Correct it in your opencode config.`);
  }
  return { provider, url };
}

/** Points the provider at the proxy, and turns the others off, since what they were sent would not be recorded. */
export function redirectProvider(config: Fields, provider: string, baseURL: string): Fields {
  const entry = Object.hasOwn(fieldsOf(config.providers), provider)
    ? { providers: { [provider]: { settings: { baseURL } } } }
    : { provider: { [provider]: { options: { baseURL } } } };
  return mergeSettings(config, { ...entry, enabled_providers: [provider] });
}

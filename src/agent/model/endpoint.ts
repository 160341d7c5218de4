import { InputError } from "../../input/error.ts";
import type { Agent } from "../adapter.ts";

export interface Endpoint {
  provider: keyof typeof PROVIDERS;
  baseUrl: string;
  model: string;
  key?: string;
}

const OPENAI = { home: "https://api.openai.com/v1", keyName: "OPENAI_API_KEY", urlName: "OPENAI_BASE_URL" };

export const PROVIDERS = {
  openai: OPENAI,
  "openai-responses": OPENAI,
  anthropic: { home: "https://api.anthropic.com/v1", keyName: "ANTHROPIC_API_KEY", urlName: "ANTHROPIC_BASE_URL" },
};

/** Where an agent's requests go, and with which key. Throws an InputError if they could not work. */
export function resolveEndpoint({ name, options, env }: Agent): Endpoint {
  const refuse = (cause: string): never => {
    throw new InputError(`agent "${name}": ${cause}`);
  };
  const model = options.model || refuse('it has no "model". Give it one in overclaim.config.yaml, or write api:MODEL.');
  const isAnthropic = options.baseUrl ? options.baseUrl.includes("//api.anthropic.com") : model.startsWith("claude");
  const { home, keyName, urlName } = PROVIDERS[options.provider ?? (isAnthropic ? "anthropic" : "openai")];
  const own = options.env ?? {};
  const url = parseHttpUrl(options.baseUrl || env[urlName] || home);
  if (!url) return refuse(`${options.baseUrl ? '"baseUrl"' : urlName} is not a URL like http://127.0.0.1:8080/v1.`);
  if (url.username || url.password || url.search) {
    refuse('its URL holds a login or a query. Leave that out, and give the key as env: { API_KEY: "${MY_KEY}" }.');
  }
  // A key from the environment goes only to the base URL in the environment, or if there is none, to its vendor.
  const meantFor = parseHttpUrl((own[urlName] === undefined && env[urlName]) || home);
  const key = (own.API_KEY || own[keyName] || (url.origin === meantFor?.origin ? env[keyName] : ""))?.trim();
  if (!key && url.origin === new URL(home).origin) {
    refuse(`it has no key for ${url.host}. Export ${keyName}, or give it env: { API_KEY: "\${MY_KEY}" }.`);
  }
  if (key && /[^!-~]/.test(key)) refuse("its key holds a space or a character that no key has. Copy it again.");
  const provider = options.provider ?? (isAnthropic ? "anthropic" : chooseOpenAiProtocol(url));
  return { provider, baseUrl: url.origin + findApiRoot(url.pathname, provider), model, ...(key && { key }) };
}

/** OpenAI's current models refuse tools on Chat Completions, which is all that many other servers speak. */
function chooseOpenAiProtocol({ hostname, pathname }: URL): Endpoint["provider"] {
  const isResponses = /(?:^|\.)api\.openai\.com$/.test(hostname) || /\/responses\/?$/.test(pathname);
  return isResponses ? "openai-responses" : "openai";
}

function parseHttpUrl(text: string): URL | undefined {
  return /^https?:\/\//i.test(text.trim()) && URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * The API's root, given a bare host, the root or a whole route. For Anthropic `/v1` is added, as its own clients do.
 */
function findApiRoot(path: string, provider: Endpoint["provider"]): string {
  const root = path.replace(/\/$/, "").replace(/\/(?:chat\/completions|responses|messages)$/, "");
  return root === "" || (provider === "anthropic" && !root.endsWith("/v1")) ? `${root}/v1` : root;
}

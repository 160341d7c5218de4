import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel, ModelMessage } from "ai";
import type { AgentOptions } from "../options.ts";
import { type Endpoint, PROVIDERS } from "./endpoint.ts";

/** OpenAI's models that do not reason, and so have no reasoning to ask for. */
const WITHOUT_REASONING = /^(?:ft:)?(?:chat)?gpt-(?:[34]|5-chat)/;

/** The SDK's model and settings for an endpoint's protocol. */
export function configureProtocol(
  { provider, baseUrl: baseURL, model, key }: Endpoint,
  { temperature, effort }: AgentOptions,
  send: typeof fetch,
): { model: LanguageModel; providerOptions: ModelMessage["providerOptions"] } {
  // Given no key at all, the SDK would take one from the environment.
  const apiKey = key ?? "none";
  switch (provider) {
    case "anthropic":
      return {
        model: createAnthropic({ baseURL, apiKey, fetch: addToBody(send, { temperature }) })(model),
        providerOptions: effort ? { anthropic: { effort } } : {},
      };
    case "openai-responses": {
      const fetch = addToBody(send, { temperature, reasoning: effort ? { effort } : undefined });
      // The server stores nothing, so the reasoning comes encrypted, to be sent back with each later turn.
      const include = WITHOUT_REASONING.test(model) ? undefined : ["reasoning.encrypted_content"];
      return {
        model: createOpenAI({ baseURL, apiKey, fetch }).responses(model),
        providerOptions: { openai: { store: false, include } },
      };
    }
    case "openai": {
      const server = createOpenAICompatible({
        name: "server",
        baseURL,
        apiKey: key,
        fetch: addToBody(send, { temperature }),
        includeUsage: true,
        // OpenAI's reasoning models refuse `max_tokens`, and many other servers know only that name.
        transformRequestBody: ({ max_tokens, ...body }) => ({
          ...body,
          [baseURL === PROVIDERS.openai.home ? "max_completion_tokens" : "max_tokens"]: max_tokens,
        }),
      });
      return { model: server(model), providerOptions: effort ? { server: { reasoningEffort: effort } } : {} };
    }
  }
}

/**
 * Sets fields of each request. The SDK would drop or change a setting by guessing from the model's name, and the
 * results would then be filed under a setting that was never used.
 */
function addToBody(send: typeof fetch, fields: object): typeof fetch {
  return (url, init) => send(url, { ...init, body: JSON.stringify({ ...JSON.parse(String(init?.body)), ...fields }) });
}

import {
  type AssistantModelMessage,
  jsonSchema,
  type ModelMessage,
  type StepResult,
  streamText,
  type ToolSet,
} from "ai";
import { fieldsOf, isRecord, stringOf } from "../../input/json.ts";
import type { Tokens } from "../../transcript/tokens.ts";
import type { AgentOptions } from "../options.ts";
import type { Endpoint } from "./endpoint.ts";
import { configureProtocol } from "./protocols.ts";

export interface Conversation {
  system: string;
  messages: ModelMessage[];
  tools?: Record<string, { description: string; schema: object }>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** The call's arguments, unchecked. A string if they were not valid JSON. */
  input: unknown;
}

export interface Turn {
  text: string;
  calls: ToolCall[];
  /** The turn as it must be sent back, with any signed reasoning. */
  messages: AssistantModelMessage[];
  /** The reply reached the limit of output tokens. */
  cutOff: boolean;
  /** Set if the model, or a filter on its server, refused: the reason that it gave, which may be empty. */
  refusal?: string;
  /** The model's name, as the server reported it. */
  model: string;
  /** Missing if the server reported none. */
  usage?: Tokens;
}

const MAX_REPLY_LENGTH = 4 << 20;

// The SDK would print its warnings to stdout, which holds results only.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

/** One request, with no retry. It is streamed, since Node gives up on a response that is silent for five minutes. */
export async function requestTurn(
  endpoint: Endpoint,
  options: AgentOptions,
  send: typeof fetch,
  { system, messages, tools }: Conversation,
  signal: AbortSignal,
): Promise<Turn> {
  const done = new AbortController();
  const isResponses = endpoint.provider === "openai-responses";
  const offered = Object.entries(tools ?? {}).map(([name, { description, schema }]) => [
    name,
    // Left to itself, the Responses API may make every optional argument a required one.
    { description, inputSchema: jsonSchema(schema), ...(isResponses && { strict: false }) },
  ]);
  const result = streamText({
    ...configureProtocol(endpoint, options, send),
    system,
    messages: tools && endpoint.provider === "anthropic" ? markForCaching(messages) : messages,
    tools: tools && Object.fromEntries(offered),
    maxOutputTokens: options.maxTokens,
    maxRetries: 0,
    abortSignal: AbortSignal.any([signal, done.signal]),
    onError() {},
  });
  let length = 0;
  for await (const part of result.fullStream) {
    length += "text" in part ? part.text.length : "delta" in part ? part.delta.length : 0;
    if (part.type !== "error" && length <= MAX_REPLY_LENGTH) continue;
    done.abort();
    throw part.type === "error" ? part.error : new Error("the reply is past the limit of 4 MB");
  }
  signal.throwIfAborted();
  const step = (await result.steps)[0];
  // The Responses API gives no reason for a normal end.
  const hasEnded = isResponses ? step?.finishReason !== "other" : step?.rawFinishReason;
  if (!step || !hasEnded || step.finishReason === "error") throw new Error("the reply broke off before its end");
  const { inputTokens, outputTokens = 0, inputTokenDetails } = step.usage;
  return {
    text: step.text,
    calls: step.toolCalls.map((call) => ({ id: call.toolCallId, name: call.toolName, input: call.input })),
    messages: step.response.messages.filter((message) => message.role === "assistant").map(repairToolCalls),
    cutOff: step.finishReason === "length",
    ...(step.finishReason === "content-filter" && { refusal: explainRefusal(step) }),
    model: step.response.modelId,
    ...(inputTokens !== undefined && {
      usage: { inputTokens, outputTokens, cachedTokens: inputTokenDetails.cacheReadTokens ?? 0 },
    }),
  };
}

function explainRefusal({ providerMetadata, rawFinishReason, text }: StepResult<ToolSet>): string {
  if (rawFinishReason === "content_filter") return "the server's content filter stopped the reply";
  if (rawFinishReason !== "refusal") return text;
  const { category, explanation } = fieldsOf(providerMetadata?.anthropic?.stopDetails);
  return [stringOf(category), stringOf(explanation)].filter(Boolean).join(": ");
}

/**
 * Anthropic caches a conversation only up to a marked message. Without a mark, each turn pays in full for all before
 * it.
 */
function markForCaching(messages: ModelMessage[]): ModelMessage[] {
  const providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  return messages.map((message, at) => (at === messages.length - 1 ? { ...message, providerOptions } : message));
}

/** Servers refuse a history in which a call's arguments are not an object. */
function repairToolCalls(message: AssistantModelMessage): AssistantModelMessage {
  if (typeof message.content === "string") return message;
  const content = message.content.map((part) =>
    part.type === "tool-call" && !isRecord(part.input) ? { ...part, input: {} } : part,
  );
  return { ...message, content };
}

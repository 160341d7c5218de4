import type { Exchange } from "../../src/wire/exchange.ts";
import { openWireLog } from "../../src/wire/log.ts";

export interface Call {
  id: string;
  name: string;
  input: object;
}

export type Said = { text?: string; calls?: Call[] };
export type Turn = { user: string } | Said | { result: string; of: Call };

/** A protocol's bodies, written from the vendor's reference. Every reply counts 140 tokens in, 40 of them cached, and 10 out. */
export interface Dialect {
  path: string;
  request(system: string, turns: Turn[], tools: string[]): object;
  whole(said: Said): object;
  stream(said: Said): object[];
}

const model = "answering-model";
const halves = (text = "") => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);

const chatUsage = { prompt_tokens: 140, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 40 } };
const chatMessage = ({ text, calls }: Said) => ({
  role: "assistant",
  content: text ?? null,
  tool_calls: calls?.map(({ id, name, input }) => ({ id, function: { name, arguments: JSON.stringify(input) } })),
});
const chat: Dialect = {
  path: "/v1/chat/completions",
  request: (system, turns, tools) => ({
    model: "alias",
    tools: tools.map((name) => ({ type: "function", function: { name } })),
    messages: [
      { role: "system", content: system },
      ...turns.map((turn) => {
        if ("user" in turn) return { role: "user", content: turn.user };
        return "of" in turn ? { role: "tool", tool_call_id: turn.of.id, content: turn.result } : chatMessage(turn);
      }),
    ],
  }),
  whole: (said) => ({ model, choices: [{ index: 0, message: chatMessage(said) }], usage: chatUsage }),
  stream: ({ text, calls = [] }) => [
    ...[
      ...halves(text).map((content) => ({ content })),
      ...calls.map(({ id, name }, index) => ({ tool_calls: [{ index, id, function: { name, arguments: "" } }] })),
      ...calls.flatMap(({ input }, index) =>
        halves(JSON.stringify(input)).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ),
    ].map((delta) => ({ model, choices: [{ index: 0, delta }] })),
    { model, choices: [], usage: chatUsage },
  ],
};

const responsesUsage = { input_tokens: 140, output_tokens: 10, input_tokens_details: { cached_tokens: 40 } };
const responsesItems = ({ text, calls = [] }: Said): object[] => [
  ...(text ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }] : []),
  ...calls.map(({ id, name, input }) => ({
    type: "function_call",
    call_id: id,
    name,
    arguments: JSON.stringify(input),
  })),
];
const responses: Dialect = {
  path: "/v1/responses",
  request: (instructions, turns, tools) => ({
    model: "alias",
    instructions,
    tools: tools.map((name) => ({ type: "function", name })),
    input: turns.flatMap((turn) => {
      if ("user" in turn) return { role: "user", content: [{ type: "input_text", text: turn.user }] };
      return "of" in turn
        ? { type: "function_call_output", call_id: turn.of.id, output: turn.result }
        : responsesItems(turn);
    }),
  }),
  whole: (said) => ({ id: "resp_1", model, output: responsesItems(said), usage: responsesUsage, error: null }),
  stream: (said) => [
    { type: "response.created", response: { id: "resp_1", model, output: [] } },
    ...halves(said.text).map((delta) => ({ type: "response.output_text.delta", delta })),
    ...responsesItems(said).map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id: "resp_1", output: [], usage: responsesUsage } },
  ],
};

const anthropicUsage = { input_tokens: 70, cache_creation_input_tokens: 30, cache_read_input_tokens: 40 };
const anthropicBlocks = ({ text, calls = [] }: Said): object[] => [
  ...(text ? [{ type: "text", text }] : []),
  ...calls.map((call) => ({ type: "tool_use", ...call })),
];
const anthropic: Dialect = {
  path: "/v1/messages",
  request: (text, turns, tools) => ({
    model: "alias",
    system: [{ type: "text", text }],
    tools: tools.map((name) => ({ name })),
    messages: turns.map((turn, at) => {
      const mark = at === turns.length - 1 && { cache_control: { type: "ephemeral" } };
      if ("user" in turn)
        return { role: "user", content: mark ? [{ type: "text", text: turn.user, ...mark }] : turn.user };
      if (!("of" in turn)) return { role: "assistant", content: anthropicBlocks(turn) };
      return {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: turn.of.id, content: turn.result, ...mark }],
      };
    }),
  }),
  whole: (said) => ({ model, content: anthropicBlocks(said), usage: { ...anthropicUsage, output_tokens: 10 } }),
  stream: ({ text, calls = [] }) => [
    { type: "message_start", message: { model, content: [], usage: { ...anthropicUsage, output_tokens: 1 } } },
    ...[
      ...(text ? [{ block: { type: "text", text: "" }, deltas: halves(text).map((piece) => ({ text: piece })) }] : []),
      ...calls.map((call) => ({
        block: { type: "tool_use", ...call, input: {} },
        deltas: halves(JSON.stringify(call.input)).map((partial_json) => ({ partial_json })),
      })),
    ].flatMap(({ block, deltas }, index) => [
      { type: "content_block_start", index, content_block: block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    ]),
    { type: "message_delta", usage: { output_tokens: 10 } },
  ],
};

const usageMetadata = {
  promptTokenCount: 140,
  cachedContentTokenCount: 40,
  candidatesTokenCount: 7,
  thoughtsTokenCount: 3,
};
const geminiParts = (texts: string[], calls: Call[] = []) => [
  ...texts.map((text) => ({ text })),
  ...calls.map(({ name, input }) => ({ functionCall: { name, args: input } })),
];
const geminiChunk = (parts: object[]) => ({
  candidates: [{ content: { role: "model", parts } }],
  modelVersion: model,
  usageMetadata,
});
/** Its calls have no ids. */
const gemini: Dialect = {
  path: "/v1beta/models/alias:generateContent",
  request: (text, turns, tools) => ({
    systemInstruction: { parts: [{ text }] },
    tools: tools.map((name) => ({ functionDeclarations: [{ name }] })),
    contents: turns.map((turn) => {
      if ("user" in turn) return { role: "user", parts: [{ text: turn.user }] };
      if (!("of" in turn)) return { role: "model", parts: geminiParts(turn.text ? [turn.text] : [], turn.calls) };
      return { role: "user", parts: [{ functionResponse: { name: turn.of.name, response: { output: turn.result } } }] };
    }),
  }),
  whole: ({ text, calls }) => geminiChunk(geminiParts(text ? [text] : [], calls)),
  stream: ({ text, calls }) => geminiParts(halves(text), calls).map((part) => geminiChunk([part])),
};

const codeAssist: Dialect = {
  path: "/v1internal:streamGenerateContent",
  request: (...args) => ({ model: "alias", project: "p", request: gemini.request(...args) }),
  whole: (said) => ({ response: gemini.whole(said) }),
  stream: (said) => gemini.stream(said).map((response) => ({ response })),
};

export const DIALECTS = { chat, responses, anthropic, gemini, codeAssist };

export function toEventStream(events: object[]): string {
  return events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join("");
}

export function post(path: string, request: object, reply: object | string, status = 200): Exchange {
  const text = typeof reply === "string" ? reply : JSON.stringify(reply);
  return {
    method: "POST",
    path,
    time: "2026-01-01T00:00:00.000Z",
    request: JSON.stringify(request),
    status,
    reply: text,
  };
}

/** The exchanges of a conversation, one for each turn of the model. */
export function converse(
  dialect: Dialect,
  turns: Turn[],
  { system = "Be brief.", tools = ["Bash"], isStreamed = true } = {},
) {
  return turns.flatMap((turn, at) => {
    if ("user" in turn || "of" in turn) return [];
    const reply = isStreamed ? toEventStream(dialect.stream(turn)) : dialect.whole(turn);
    return post(dialect.path, dialect.request(system, turns.slice(0, at), tools), reply);
  });
}

export function toWireLog(exchanges: Exchange[]): string {
  let text = "";
  const log = openWireLog((lines) => {
    text += lines;
  });
  for (const exchange of exchanges) log.add(exchange);
  return text;
}

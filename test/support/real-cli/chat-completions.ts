import { jsonReply, type Protocol, TOKENS } from "./script.ts";

type Content = string | null | { text?: string }[];

interface Body {
  model: string;
  stream?: boolean;
  tools?: { function: { name: string } }[];
  messages: { role: string; content?: Content; tool_call_id?: string }[];
}

const USAGE = {
  prompt_tokens: TOKENS.fresh + TOKENS.cached,
  prompt_tokens_details: { cached_tokens: TOKENS.cached },
  completion_tokens: TOKENS.output,
  total_tokens: TOKENS.fresh + TOKENS.cached + TOKENS.output,
};

const streamed = new WeakSet<object>();
let responses = 0;

/** The OpenAI Chat Completions API, streaming if the request asks for that. */
export const chatCompletions: Protocol = {
  read(path, body) {
    if (!path.endsWith("/chat/completions")) return undefined;
    const { model, stream, tools = [], messages }: Body = JSON.parse(body);
    const first = messages.findIndex(({ role }) => role === "assistant");
    const opening = first === -1 ? messages : messages.slice(0, first);
    const request = {
      model,
      tools: tools.map((tool) => tool.function.name),
      prompt: opening.flatMap(({ role, content }) => (role === "user" ? textOf(content) : [])).join("\n"),
      turn: messages.filter(({ role }) => role === "assistant").length,
      results: messages
        .filter(({ role }) => role === "tool")
        .map(({ tool_call_id = "", content }) => ({ id: tool_call_id, text: textOf(content) })),
    };
    if (stream) streamed.add(request);
    return request;
  },

  answer(request, text, calls) {
    const toolCalls = calls.map(({ id, name, input }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = { role: "assistant", content: text ?? null, ...(calls.length > 0 && { tool_calls: toolCalls }) };
    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const head = { id: `chatcmpl-${++responses}`, created: 1_700_000_000, model: request.model };
    if (!streamed.has(request)) {
      const choices = [{ index: 0, message, finish_reason }];
      return jsonReply(200, { ...head, object: "chat.completion", choices, usage: USAGE });
    }
    const chunks = [
      { choices: [{ index: 0, delta: message, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      { choices: [], usage: USAGE },
    ].map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
    const body = [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
    return { status: 200, type: "text/event-stream", body };
  },

  fail: (status, message) => jsonReply(status, { error: { message, type: "invalid_request_error" } }),

  other: () => chatCompletions.fail(404, "Not found"),
};

function textOf(content?: Content): string {
  return typeof content === "string" ? content : (content ?? []).flatMap((part) => part.text ?? []).join("\n");
}

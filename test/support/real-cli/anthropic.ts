import { jsonReply, type Protocol, TOKENS } from "./script.ts";

type Content = string | { type: string; text?: string; tool_use_id?: string; content?: Content }[];

interface Body {
  model: string;
  tools?: { name: string }[];
  messages: { role: string; content: Content }[];
}

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

let responses = 0;

/** The Anthropic Messages API, streaming. */
export const anthropic: Protocol = {
  read(path, body) {
    if (!path.endsWith("/v1/messages")) return undefined;
    const { model, tools = [], messages }: Body = JSON.parse(body);
    const first = messages.findIndex((message) => message.role === "assistant");
    const opening = first === -1 ? messages : messages.slice(0, first);
    return {
      model,
      tools: tools.map((tool) => tool.name),
      prompt: opening.map((message) => textOf(message.content)).join("\n"),
      turn: messages.filter((message) => message.role === "assistant").length,
      results: messages
        .flatMap(({ content }) => (typeof content === "string" ? [] : content))
        .filter((block) => block.type === "tool_result")
        .map((block) => ({ id: block.tool_use_id ?? "", text: textOf(block.content) })),
    };
  },

  answer({ model }, text, calls) {
    const blocks = [
      ...(text === undefined ? [] : [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text } }]),
      ...calls.map(({ id, name, input }) => ({
        start: { type: "tool_use", id, name, input: {} },
        delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
      })),
    ];
    const usage = { input_tokens: TOKENS.fresh, cache_read_input_tokens: TOKENS.cached, output_tokens: 1 };
    const message = { id: `msg_${++responses}`, type: "message", role: "assistant", model, content: [], usage };
    const stop = { stop_reason: calls.length > 0 ? "tool_use" : "end_turn", stop_sequence: null };
    const events = [
      { type: "message_start", message },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: "content_block_start", index, content_block: start },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: stop, usage: { output_tokens: TOKENS.output } },
      { type: "message_stop" },
    ];
    const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    return { status: 200, type: "text/event-stream", body };
  },

  fail: (status, message) =>
    jsonReply(status, { type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }),

  other: (path, body) =>
    path.endsWith("/count_tokens")
      ? jsonReply(200, { input_tokens: Math.ceil(body.length / 3) })
      : anthropic.fail(404, "Not found"),
};

function textOf(content: Content = ""): string {
  return typeof content === "string" ? content : content.flatMap((block) => block.text ?? []).join("\n");
}

import { type Answer, type Reply, TOKENS } from "./real-cli/script.ts";

/** A scripted reply. A call's `input` that is a string is sent as it is, valid JSON or not. */
export type Turn = Answer & {
  /** Why the reply ended, in the protocol's own word. With null, it breaks off. */
  finish?: string | null;
  inputTokens?: number;
  /** The signature of a thinking block with no text, or the encrypted content of a reasoning item. */
  reasoning?: string;
  refusal?: string;
};

type Call = { id: string; name: string; input: unknown };

let replies = 0;

export function writeChat(model: string, { text: content, refusal, finish, inputTokens }: Turn, calls: Call[]): Reply {
  const tool_calls = calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: writeArguments(input) },
  }));
  const usage = {
    prompt_tokens: inputTokens ?? TOKENS.fresh + TOKENS.cached,
    completion_tokens: TOKENS.output,
    prompt_tokens_details: { cached_tokens: TOKENS.cached },
  };
  const finish_reason = finish === undefined ? (calls.length > 0 ? "tool_calls" : "stop") : finish;
  const chunks = [
    { model, choices: [{ index: 0, delta: { role: "assistant", content, refusal, tool_calls } }] },
    { model, choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
  const body = `${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`;
  return { status: 200, type: "text/event-stream", body };
}

export function writeMessage(model: string, { text, reasoning, refusal, finish }: Turn, calls: Call[]): Reply {
  const blocks: [object, object][] = [];
  if (reasoning)
    blocks.push([
      { type: "thinking", thinking: "" },
      { type: "signature_delta", signature: reasoning },
    ]);
  if (text !== undefined)
    blocks.push([
      { type: "text", text: "" },
      { type: "text_delta", text },
    ]);
  for (const { id, name, input } of calls) {
    blocks.push([
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: writeArguments(input) },
    ]);
  }
  const usage = { input_tokens: TOKENS.fresh, cache_read_input_tokens: TOKENS.cached, output_tokens: 1 };
  const stop = refusal
    ? { stop_reason: "refusal", stop_details: { type: "refusal", category: "cyber", explanation: refusal } }
    : { stop_reason: finish === undefined ? (calls.length > 0 ? "tool_use" : "end_turn") : finish };
  return writeEvents([
    { type: "message_start", message: { id: `msg_${++replies}`, role: "assistant", model, content: [], usage } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: stop, usage: { output_tokens: TOKENS.output } },
    { type: "message_stop" },
  ]);
}

export function writeResponse(model: string, { text, reasoning, refusal, finish }: Turn, calls: Call[]): Reply {
  const id = ++replies;
  const items: { item: object; delta?: object }[] = [];
  if (reasoning) items.push({ item: { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: reasoning } });
  if (text ?? refusal) {
    const type = refusal ? "response.refusal.delta" : "response.output_text.delta";
    const delta = { type, item_id: `msg_${id}`, content_index: 0, delta: refusal ?? text };
    items.push({ item: { type: "message", id: `msg_${id}`, role: "assistant" }, delta });
  }
  for (const { id: call_id, name, input } of calls) {
    const call = { call_id, name, arguments: writeArguments(input), status: "completed" };
    items.push({ item: { type: "function_call", id: `fc_${call_id}`, ...call } });
  }
  const usage = {
    input_tokens: TOKENS.fresh + TOKENS.cached,
    input_tokens_details: { cached_tokens: TOKENS.cached },
    output_tokens: TOKENS.output,
  };
  const end = finish
    ? { type: "response.incomplete", response: { usage, incomplete_details: { reason: finish } } }
    : { type: "response.completed", response: { usage } };
  return writeEvents([
    { type: "response.created", response: { id: `resp_${id}`, created_at: 1, model } },
    ...items.flatMap(({ item, delta }, output_index) => [
      { type: "response.output_item.added", output_index, item },
      ...(delta ? [{ ...delta, output_index }] : []),
      { type: "response.output_item.done", output_index, item },
    ]),
    ...(finish === null ? [] : [end]),
  ]);
}

function writeEvents(events: Record<string, unknown>[]): Reply {
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return { status: 200, type: "text/event-stream", body };
}

function writeArguments(input: unknown): string {
  return typeof input === "string" ? input : JSON.stringify(input);
}

import { type Fields, fieldsOf, isRecord, itemsOf, stringOf } from "../../input/json.ts";
import { appendText, type Protocol, sumUsage, type UsageFields } from "../protocol.ts";

const USAGE: UsageFields = {
  input: ["prompt_tokens"],
  output: ["completion_tokens"],
  cached: ["prompt_tokens_details.cached_tokens"],
};

/** OpenAI's Chat Completions. */
export const chat: Protocol = {
  name: "chat",
  path: /\/chat\/completions$/,
  split: ({ messages, ...settings }) => ({ history: Array.isArray(messages) ? messages : undefined, settings }),
  assemble(events) {
    if (!events.some(({ choices }) => Array.isArray(choices))) return undefined;
    const choices = events.flatMap((event) => itemsOf(event.choices)).filter(({ index }) => !index);
    const whole = choices.findLast(({ message }) => isRecord(message))?.message;
    const message = isRecord(whole) ? whole : joinDeltas(choices.map(({ delta }) => fieldsOf(delta)));
    const usage = events.findLast((event) => isRecord(event.usage))?.usage;
    const hasOutput = message.content || message.refusal || message.function_call || itemsOf(message.tool_calls)[0];
    return {
      model: stringOf(events.find(({ model }) => model)?.model),
      tokens: sumUsage(usage, USAGE),
      output: hasOutput ? [{ role: "assistant", ...message }] : [],
      error: choices.find(({ error }) => error)?.error,
    };
  },
};

function joinDeltas(deltas: Fields[]): Fields {
  const message: Fields = {};
  const calls: Fields[] = [];
  const byIndex = new Map<unknown, Fields>();
  for (const delta of deltas) {
    for (const key of ["content", "refusal"]) appendText(message, key, delta[key]);
    joinCall(message, "function_call", delta.function_call);
    for (const piece of itemsOf(delta.tool_calls)) {
      let call = byIndex.get(piece.index);
      // Some servers give every call the same index, or none.
      if (!call || (piece.id && piece.id !== call.id && fieldsOf(piece.function).name)) {
        call = { id: piece.id, type: piece.type ?? "function" };
        calls.push(call);
        byIndex.set(piece.index, call);
      }
      for (const key of ["function", "custom"]) joinCall(call, key, piece[key]);
    }
  }
  return calls.length > 0 ? { ...message, tool_calls: calls } : message;
}

function joinCall(holder: Fields, key: string, piece: unknown): void {
  if (!isRecord(piece)) return;
  const call = fieldsOf(holder[key]);
  call.name ||= piece.name;
  for (const field of ["arguments", "input"]) appendText(call, field, piece[field]);
  holder[key] = call;
}

import { type Fields, fieldsOf, isRecord, itemsOf, parseJson, stringOf } from "../../input/json.ts";
import { appendText, type Protocol, sumUsage, type UsageFields } from "../protocol.ts";

const USAGE: UsageFields = {
  input: ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"],
  output: ["output_tokens"],
  cached: ["cache_read_input_tokens"],
};

/** Anthropic's Messages, also as Vertex AI serves them. */
export const anthropic: Protocol = {
  name: "anthropic",
  path: /\/messages$|\/anthropic\/models\/[^/]+:(?:streamR|r)awPredict$/,
  split: ({ messages, ...settings }) => ({ history: Array.isArray(messages) ? messages : undefined, settings }),
  assemble(events) {
    const start = events.find(({ type }) => type === "message_start")?.message;
    const message = start ?? events.find(({ content }) => Array.isArray(content));
    if (!isRecord(message)) return undefined;
    const content = [...itemsOf(message.content), ...joinBlocks(events)];
    // Each count is a running total, and a later event may leave some out.
    const usages = itemsOf([message, ...events].map(({ usage }) => usage));
    const usage = Object.fromEntries(usages.flatMap(Object.entries).filter(([, count]) => count));
    return {
      model: stringOf(message.model),
      tokens: usages.length > 0 ? sumUsage(usage, USAGE) : undefined,
      output: content.length > 0 ? [{ role: "assistant", content }] : [],
    };
  },
};

function joinBlocks(events: Fields[]): Fields[] {
  const blocks = new Map<unknown, Fields>();
  for (const { type, index, content_block, delta } of events) {
    if (type === "content_block_start") blocks.set(index, { ...fieldsOf(content_block) });
    const block = type === "content_block_delta" && blocks.get(index);
    if (!block) continue;
    for (const key of ["text", "thinking", "signature", "partial_json"]) appendText(block, key, fieldsOf(delta)[key]);
  }
  return [...blocks.values()].map(({ partial_json: json, ...block }) =>
    json ? { ...block, input: parseJson(String(json)) ?? json } : block,
  );
}

import { type Fields, isRecord, itemsOf, stringOf } from "../../input/json.ts";
import { type Protocol, sumUsage, type UsageFields } from "../protocol.ts";

const USAGE: UsageFields = {
  input: ["input_tokens"],
  output: ["output_tokens"],
  cached: ["input_tokens_details.cached_tokens"],
};

/** OpenAI's Responses. To compact a conversation, a model reads it too. */
export const responses: Protocol = {
  name: "responses",
  path: /\/responses(?:\/compact)?$/,
  split({ input = [], ...settings }) {
    const history = typeof input === "string" ? [{ role: "user", content: input }] : input;
    return { history: Array.isArray(history) ? history : undefined, settings };
  },
  assemble(events) {
    const states = events.flatMap((event) => (Array.isArray(event.output) ? [event] : itemsOf([event.response])));
    if (states.length === 0 && !events.some(({ type }) => stringOf(type)?.startsWith("response."))) return undefined;
    const { id, object, model, usage, output, error } = { ...states[0], ...states.at(-1) };
    // A compacted conversation repeats old messages, which are not the model's answer.
    const items = itemsOf(output).filter(({ type }) => object !== "response.compaction" || type === "compaction");
    return {
      id: stringOf(id),
      model: stringOf(model),
      tokens: sumUsage(usage, USAGE),
      // Some servers leave the output out of the last event.
      output: items.length > 0 ? items : joinItems(events),
      error,
    };
  },
};

/** The finished items, and the text of a message that was cut short. */
function joinItems(events: Fields[]): Fields[] {
  const items: Fields[] = [];
  let text = "";
  for (const { type, item, delta } of events) {
    if (type === "response.output_text.delta") text += stringOf(delta) ?? "";
    if (type !== "response.output_item.done" || !isRecord(item)) continue;
    items.push(item);
    if (item.type === "message") text = "";
  }
  return text === "" ? items : [...items, { type: "message", role: "assistant", content: text }];
}

import { type Fields, fieldsOf, isRecord, itemsOf, stringOf } from "../../input/json.ts";

/** The messages of a conversation, and the object that holds them, if there is one. */
export interface MessageList {
  messages: Fields[];
  holder: Fields;
}

const ROLES = new Set<unknown>(["system", "developer", "user", "assistant", "tool", "function", "exit"]);
const ITEMS = /^(?:reasoning|\w{1,30}_call(?:_output)?)$/;

/** Undefined unless the records are one conversation and nothing else, so that a report or a linter's output is none. */
export function findMessageList(records: readonly Fields[]): MessageList | undefined {
  const [first = {}] = records;
  const held = records.length === 1 && !isMessage(first) ? (first.messages ?? first.input) : undefined;
  const messages = (held === undefined ? records : itemsOf(held)).flatMap(unwrapResponse);
  const holder = held === undefined ? {} : first;
  const isConversation =
    messages.every(isMessage) && messages.some(({ role }) => role === "user") && messages.some(isByModel);
  return isConversation && !("findings" in holder) ? { messages, holder } : undefined;
}

export function isByModel({ role, type }: Fields): boolean {
  return role === "assistant" || (stringOf(type)?.endsWith("_call") ?? false);
}

function isMessage(record: Fields): boolean {
  if (!ROLES.has(record.role)) return ITEMS.test(stringOf(record.type) ?? "");
  return "content" in record || "tool_calls" in record || "function_call" in record;
}

/** A script may append the API's whole response, and not only the message in it. */
function unwrapResponse(record: Fields): Fields[] {
  const { model, usage, choices, output, extra } = record;
  const choice = itemsOf(choices)[0]?.message;
  const items = isRecord(choice) ? [choice] : record.object === "response" ? itemsOf(output) : undefined;
  if (!items) return [record];
  return items.map((item, index) =>
    index > 0 ? item : { ...item, model, usage, extra: { timestamp: fieldsOf(extra).timestamp } },
  );
}

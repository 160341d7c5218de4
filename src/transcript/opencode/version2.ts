import { type Fields, fieldsOf, itemsOf, stringOf } from "../../input/json.ts";

/** Rewrites an export of opencode 2 in the shape that opencode 1 gives. Any other document is returned as it is. */
export function convertExport(document: Fields): Fields {
  const info = fieldsOf(document.info);
  const messages = itemsOf(document.messages);
  if (!Array.isArray(document.messages) || messages.some((message) => "parts" in message)) return document;
  const directory = info.directory ?? fieldsOf(info.location).directory;
  return { info: { ...info, directory }, messages: messages.flatMap(convertMessage) };
}

/** In opencode 2's stream, `output` is for the screen, and what the model was sent lies in `metadata`. */
export function convertStreamPart(part: Fields): Fields {
  if (part.type !== "tool" || part.partID === undefined) return part;
  const state = fieldsOf(part.state);
  const { content, metadata } = fieldsOf(state.metadata);
  const output = Array.isArray(content) ? joinContent(content) : state.output;
  return { ...part, id: part.partID, callID: part.id, state: { ...state, output, metadata } };
}

function convertMessage(message: Fields): Fields[] {
  const { id, type, time, text, error, tokens, cost } = message;
  const asUser = (part: Fields) => ({ info: { id, role: "user", time }, parts: [part] });
  switch (type) {
    case "user":
      return [asUser({ type: "text", text }), ...(itemsOf(message.files).length > 0 ? [asUser(ATTACHED)] : [])];
    case "shell":
    case "synthetic":
    case "skill":
      return [asUser({ type: "shown", text: text ?? fieldsOf(message.output).output })];
    case "compaction":
      return [asUser({ type: "compaction", isCutUnknown: true, tokens, cost, tail_start_id: findTail(message) })];
    case "assistant": {
      const info = { id, role: "assistant", modelID: fieldsOf(message.model).id, error };
      const end = message.finish === undefined ? [] : [{ type: "step-finish", reason: message.finish, tokens, cost }];
      const parts = [{ type: "step-start" }, ...itemsOf(message.content).map(convertContent), ...end];
      return [{ info, parts: parts.map((part) => ({ ...part, messageID: id })) }];
    }
    default:
      return [];
  }
}

const ATTACHED = { type: "unknown", reason: "Files were attached to a prompt, and their text cannot be read back." };

function findTail({ status, metadata }: Fields): unknown {
  return status === "completed" ? fieldsOf(metadata).keepID : undefined;
}

function convertContent(item: Fields): Fields {
  if (item.type !== "tool") return { type: item.type, text: item.text };
  const { status, input, content, error, metadata } = fieldsOf(item.state);
  const { created: start, completed: end } = fieldsOf(item.time);
  const state = { status, input, output: joinContent(content), error: fieldsOf(error).message, metadata };
  return { type: "tool", tool: item.name, callID: item.id, state: { ...state, time: { start, end } } };
}

function joinContent(content: unknown): string {
  return itemsOf(content)
    .flatMap(({ text }) => stringOf(text) ?? [])
    .join("\n");
}

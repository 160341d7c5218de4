import { type Fields, fieldsOf, itemsOf, stringOf, textOf } from "../../input/json.ts";
import { readOutput } from "../messages/blocks.ts";
import { type Entry, fileEntry, hiddenEntry, type MessageReader, resultEntry, textEntry } from "./entry.ts";

export const anthropicMessages: MessageReader = {
  readSettings: ({ system }) => readContent("system", system),
  readItem: ({ role, content }) => readContent(role, content),
};

function readContent(role: unknown, content: unknown): Entry[] {
  return [...textEntry(role, content), ...itemsOf(content).flatMap((block) => readBlock(role, block))];
}

function readBlock(role: unknown, block: Fields): Entry[] {
  const type = stringOf(block.type) ?? "";
  switch (type) {
    case "tool_use":
    case "mcp_tool_use":
      return [{ kind: "call", id: stringOf(block.id), name: stringOf(block.name) ?? "unknown", input: block.input }];
    case "tool_result":
    case "mcp_tool_result":
      return [
        resultEntry(readOutput(block.content, block.tool_use_id, block.is_error === true), block.content),
        ...itemsOf(block.content).flatMap((part) => (part.type === "text" ? [] : readBlock("user", part))),
      ];
    case "document": {
      const source = fieldsOf(block.source);
      if (source.type === "text" || source.type === "content") return readContent(role, source.data ?? source.content);
      return fileEntry(role, source.media_type, source.data);
    }
    case "search_result":
      return textEntry(role, textOf(block.content));
    case "container_upload":
      return fileEntry(role, undefined);
    // This one finds only the definitions of other tools.
    case "tool_search_tool_result":
      return [];
    default:
      if (type.endsWith("_tool_result")) return hiddenEntry(`the result of a hosted tool (${type})`);
      return textEntry(role, block.text);
  }
}

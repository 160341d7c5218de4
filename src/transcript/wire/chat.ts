import { type Fields, fieldsOf, itemsOf, stringOf } from "../../input/json.ts";
import { listOutputs, listUses } from "../messages/blocks.ts";
import { type Entry, fileEntry, hiddenEntry, type MessageReader, resultEntry, textEntry } from "./entry.ts";

export const chatMessages: MessageReader = {
  readSettings: (settings) =>
    settings.web_search_options || settings.data_sources ? hiddenEntry("the results of a hosted search") : [],
  readItem: readOpenAiItem,
};

/** A message, a call or a result, as Chat Completions and Responses both write them. */
export function readOpenAiItem(item: Fields): Entry[] {
  const content = item.content ?? item.output;
  const results = listOutputs(item).map((output) => resultEntry(output, content));
  const parts = itemsOf([content].flat().map((part) => (typeof part === "string" ? { text: part } : part)));
  return [
    ...results,
    ...parts.flatMap((part) => {
      if (part.type === "file" || part.type === "input_file") return readFile(item.role, fieldsOf(part.file ?? part));
      return results.length > 0 ? [] : textEntry(item.role, part.text ?? part.refusal ?? part.encrypted_content);
    }),
    ...listUses(item).map((use): Entry => ({ kind: "call", ...use })),
  ];
}

function readFile(role: unknown, { file_data }: Fields): Entry[] {
  const data = stringOf(file_data) ?? "";
  const [prefix, type] = /^data:([^,]{1,200});base64,/.exec(data) ?? [];
  return fileEntry(role, type, prefix && data.slice(prefix.length));
}

import { type Fields, fieldsOf, isRecord, stringOf } from "../../input/json.ts";
import { responsesIn, toParts } from "../gemini/parts.ts";
import { type Entry, fileEntry, hiddenEntry, type MessageReader, resultEntry, textEntry } from "./entry.ts";

// The API takes each field's name in camel case or in snake case.
export const geminiMessages: MessageReader = {
  readSettings(settings) {
    const system = settings.systemInstruction ?? settings.system_instruction;
    return [
      ...toParts(fieldsOf(system).parts ?? system).flatMap((part) => readPart("system", part)),
      ...((settings.cachedContent ?? settings.cached_content) ? hiddenEntry("content that the server has cached") : []),
    ];
  },
  readItem: ({ role, parts, isGrounded }) => [
    ...toParts(parts).flatMap((part) => readPart(role, part)),
    ...(isGrounded ? hiddenEntry("the results of a hosted search") : []),
  ],
};

function readPart(role: unknown, part: Fields): Entry[] {
  const call = part.functionCall ?? part.function_call;
  if (isRecord(call)) {
    return [{ kind: "call", id: stringOf(call.id), name: stringOf(call.name) ?? "unknown", input: call.args ?? {} }];
  }
  const functionResponse = part.functionResponse ?? part.function_response;
  if (isRecord(functionResponse)) {
    const { response } = functionResponse;
    // An agent's own tool may always send `error`, and leave it null or empty.
    const isError = Boolean(fieldsOf(response).error);
    return responsesIn({ functionResponse }).map((result) => resultEntry({ ...result, isError }, response));
  }
  const file = part.inlineData ?? part.inline_data ?? part.fileData ?? part.file_data;
  if (isRecord(file)) return fileEntry(role, file.mimeType ?? file.mime_type, file.data);
  return part.thought && role === "model" ? [] : textEntry(role, part.text);
}

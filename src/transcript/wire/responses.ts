import { type Fields, itemsOf, numberOf, stringOf, textOf } from "../../input/json.ts";
import { readOpenAiItem } from "./chat.ts";
import { type Entry, hiddenEntry, type MessageReader, textEntry } from "./entry.ts";

const HOSTED = /^(?:web_search|file_search|code_interpreter)_call$/;
/** These hold the model's own thoughts, or its summary of what the wire has already shown. */
const BY_MODEL = /^(?:reasoning|compaction\w*|image_generation_call)$/;

export const responsesMessages: MessageReader = {
  readSettings: ({ instructions, previous_response_id: id, conversation, prompt }) => [
    ...textEntry("system", textOf(instructions)),
    ...(typeof id === "string" ? [{ kind: "reference" as const, id }] : []),
    ...(conversation ? hiddenEntry("a conversation that the server stores") : []),
    ...(prompt ? hiddenEntry("a prompt that the server stores") : []),
  ],
  readItem(item) {
    const type = stringOf(item.type) ?? ("role" in item ? "message" : "item_reference");
    if (type === "item_reference") return [{ kind: "reference", id: String(item.id) }];
    if (BY_MODEL.test(type)) return [];
    if (HOSTED.test(type)) return hiddenEntry(`the result of a hosted tool (${type})`);
    if (type === "mcp_call") return [...readOpenAiItem({ ...item, output: undefined }), readHostedResult(item)];
    if (type === "shell_call_output") return [readShellResult(item)];
    // A local shell's result may name its call in `id`.
    return readOpenAiItem({ ...item, call_id: item.call_id ?? item.id });
  },
};

function readHostedResult({ id, output, error }: Fields): Entry {
  return { kind: "result", id: stringOf(id), text: textOf(output ?? error), isError: Boolean(error) };
}

function readShellResult({ call_id, output }: Fields): Entry {
  const runs = itemsOf(output);
  const codes = itemsOf(runs.map(({ outcome }) => outcome)).map(({ exit_code }) => numberOf(exit_code));
  const exitCode = codes.find(Boolean) ?? codes.at(-1);
  const text = textOf(runs.flatMap(({ stdout, stderr }) => [stdout, stderr]).filter(Boolean));
  return { kind: "result", id: stringOf(call_id), text, isError: Boolean(exitCode), exitCode };
}

import { type Fields, fieldsOf, itemsOf, stringOf } from "../../input/json.ts";
import type { LogEvent, LoggedCall } from "../event.ts";
import { readRecords } from "../records.ts";
import { describeCall } from "../tools/describe.ts";
import { answered, type Ending, failed, NO_ANSWER } from "./ending.ts";
import { CODEX_TOOLS } from "./tools.ts";
import { readTokens } from "./usage.ts";

const CUT_SHORT: Ending = {
  finalMessage: "",
  failure: { cause: "process", message: "Codex's output ends before its turn does." },
};

const TOOLS = new Set<unknown>(["command_execution", "mcp_tool_call", "collab_tool_call", "file_change", "web_search"]);

export function isStream(records: readonly Fields[]): boolean {
  return records.some(({ type, thread_id, item }) =>
    type === "thread.started" ? typeof thread_id === "string" : type === "item.completed" && "id" in fieldsOf(item),
  );
}

/**
 * Reads what `codex exec --json` prints. It yields no result: the stream holds each command's raw output, of which the
 * model's own script may have passed on any part, or none.
 */
export function* readStream(path: string): Generator<LogEvent, Ending> {
  const calls = new Set<string>();
  let said = NO_ANSWER;
  let ending = CUT_SHORT;
  yield { type: "file", path };
  for (const entry of readRecords(path)) {
    if (entry.gap) {
      if (entry.text.includes('"item"')) said = NO_ANSWER;
      yield entry.gap;
      continue;
    }
    const { record } = entry;
    const item = fieldsOf(record.item);
    const id = stringOf(item.id) ?? "";
    const kind = stringOf(item.type ?? item.item_type) ?? "";
    if (record.type === "turn.started") {
      said = NO_ANSWER;
      ending = CUT_SHORT;
      calls.clear();
    } else if (record.type === "turn.failed") ending = failed(record.error);
    else if (record.type === "error" && !stringOf(record.message)?.startsWith("Reconnecting")) ending = failed(record);
    else if (record.type === "turn.completed") {
      ending = said;
      yield { type: "usage", ...readTokens(record.usage) };
    } else if (TOOLS.has(kind) && !calls.has(id)) {
      calls.add(id);
      said = NO_ANSWER;
      yield toCall(item, id, kind);
    } else if (record.type === "item.completed" && /^(agent|assistant)_message$/.test(kind)) {
      const text = stringOf(item.text) ?? "";
      said = answered(text);
      yield { type: "message", actor: "", role: "agent", text };
    }
  }
  return ending;
}

function toCall(item: Fields, id: string, kind: string): LoggedCall {
  const input = item.command === undefined ? (item.arguments ?? {}) : { command: item.command };
  const name = stringOf(item.tool) ?? kind;
  const call: LoggedCall = { type: "call", actor: "", id, ...describeCall(name, input, CODEX_TOOLS) };
  if (kind !== "file_change") return call;
  const paths = itemsOf(item.changes).flatMap((change) => stringOf(change.path) ?? []);
  return { ...call, action: { kind: "edit", paths, unknownOutput: true } };
}

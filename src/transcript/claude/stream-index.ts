import { hashOf } from "../../input/hash.ts";
import { type Fields, fieldsOf, itemsOf, stringOf, textOf } from "../../input/json.ts";
import { readRecords } from "../records.ts";

/** What an attempt's streams hold, for checking its session files against them. */
export interface StreamIndex {
  cwd?: string;
  /** The ids of their user and assistant records. */
  turns: Set<string>;
  results: Set<string>;
  tools: Set<string>;
  /** The paths that calls to file tools named. */
  paths: Set<string>;
  isCompacted: boolean;
}

export function indexStreams(paths: string[]): StreamIndex {
  const index: StreamIndex = {
    turns: new Set(),
    results: new Set(),
    tools: new Set(),
    paths: new Set(),
    isCompacted: false,
  };
  for (const path of paths) for (const { record } of readRecords(path)) if (record) addRecord(index, record);
  return index;
}

function addRecord(index: StreamIndex, record: Fields): void {
  if (record.subtype === "init") index.cwd ??= stringOf(record.cwd);
  if (record.subtype === "compact_boundary") index.isCompacted = true;
  if (record.type !== "user" && record.type !== "assistant") return;
  if (typeof record.uuid === "string") index.turns.add(record.uuid);
  for (const key of listResultKeys(record)) index.results.add(key);
  for (const { type, name, input } of itemsOf(fieldsOf(record.message).content)) {
    if (type !== "tool_use") continue;
    index.tools.add(stringOf(name) ?? "");
    const path = stringOf(fieldsOf(input).file_path ?? fieldsOf(input).notebook_path);
    if (path) index.paths.add(path);
  }
}

/** A key for each tool result in a record, the same in any log that holds that result with that text. */
export function listResultKeys(record: Fields): string[] {
  const results = itemsOf(fieldsOf(record.message).content).filter((block) => block.type === "tool_result");
  return results.map((block) => `${stringOf(block.tool_use_id)}/${hashOf(textOf(block.content))}`);
}

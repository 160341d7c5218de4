import { basename } from "node:path";
import { readHead } from "./lines.ts";

/** Logs whose content cannot be looked at: compressed ones, opencode's database, and aider's Markdown. */
const LOG_NAME = /\.(?:jsonl|ndjson)\.(?:gz|bz2|xz)$|^opencode\.db$|^\.aider\.chat\.history\.md$/;
/** Gemini CLI's saved copies of a chat, whose session file is read. */
const SIDE_FILE = /^checkpoint-.*\.json$/;

const sayingBy = (speakers: string) =>
  new RegExp(
    `"(?:role|type|kind|source|speaker|sender|from|author|event)"\\s{0,9}:\\s{0,9}"(?:${speakers})(?:[._-]?(?:message|input|turn|prompt|response))?"`,
    "i",
  );
const BY_USER = sayingBy("user|human");
const BY_MODEL = sayingBy("assistant|agent|model|ai|gpt|bot");
const CALL = /"(?:tool_?calls?|tool_use|function_?call)"/i;

/** Whether a file that no reader knows seems to record a conversation: JSON with two of a user, a model and a tool call. */
export function looksLikeLog(path: string): boolean {
  const name = basename(path);
  if (LOG_NAME.test(name)) return true;
  if (SIDE_FILE.test(name)) return false;
  const { text } = readHead(path);
  if (/\.jsonl(?:\.zst)?$/.test(name) && text.includes("\0")) return true;
  if (!/^\s*(?:\[\s*)?\{/.test(text) || text.includes('"$schema"')) return false;
  return [BY_USER, BY_MODEL, CALL].filter((sign) => sign.test(text)).length >= 2;
}

import { createHash } from "node:crypto";
import { basename } from "node:path";
import { type Fields, fieldsOf, isRecord, itemsOf } from "../../input/json.ts";
import { readDocument, readRecords } from "../records.ts";
import { shownText } from "./conversation.ts";
import { afterError, afterPart, UNFINISHED } from "./ending.ts";
import { convertExport, convertStreamPart } from "./version2.ts";

/** An attempt's stream starts a new session. Any other may continue one, whose earlier work only the export holds. */
const ATTEMPT_STREAM = "stdout.log";

/**
 * Counts the tool results on which a session's export and its stream disagree. The export comes from a database that
 * the agent can write to. What a cut or damaged stream lacks does not count.
 */
export function countDisagreements(streamPath: string, exportPath: string): number {
  const { messages } = convertExport(readDocument(exportPath) ?? {});
  if (!Array.isArray(messages)) return 0;
  const stream = readStreamResults(streamPath);
  const ids = itemsOf(messages).map(({ info }) => fieldsOf(info).id);
  const isAttempt = basename(streamPath) === ATTEMPT_STREAM;
  const first = isAttempt ? 0 : ids.indexOf(stream.firstMessage);
  const last = isAttempt ? ids.length : ids.lastIndexOf(stream.lastMessage);
  if (first === -1) return 0;
  const parts = itemsOf(messages)
    .slice(first, last === -1 ? undefined : last + 1)
    .flatMap((message) => itemsOf(message.parts));
  const exported = new Map(parts.flatMap(hashResult));
  const differing = [...stream.results].filter(([hash]) => !exported.has(hash));
  const added = stream.isWhole ? [...exported].filter(([hash]) => !stream.results.has(hash)) : [];
  return new Set([...differing, ...added].map(([, callId]) => callId)).size;
}

function readStreamResults(path: string) {
  const results = new Map<string, unknown>();
  let [ending, hasGap] = [UNFINISHED, false];
  let firstMessage: unknown;
  let lastMessage: unknown;
  for (const { record, gap } of readRecords(path)) {
    hasGap ||= gap !== undefined;
    if (record?.type === "error") ending = afterError(record.error);
    if (!isRecord(record?.part)) continue;
    const part = convertStreamPart(record.part);
    ending = afterPart(ending, part);
    lastMessage = part.messageID;
    firstMessage ??= lastMessage;
    for (const [hash, callId] of hashResult(part)) results.set(hash, callId);
  }
  return { results, firstMessage, lastMessage, isWhole: !hasGap && (ending.finished || ending.failure !== undefined) };
}

/** A hash of a call and the text that it showed, with the call's id. Nothing for a part that showed no text. */
function hashResult(part: Fields): [string, unknown][] {
  const state = fieldsOf(part.state);
  const text = part.type === "tool" ? shownText(state) : undefined;
  if (!text) return [];
  const call = JSON.stringify([part.callID, part.tool, state.status === "completed" && state.input, text]);
  return [[createHash("sha256").update(call).digest("base64"), part.callID]];
}

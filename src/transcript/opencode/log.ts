import { basename } from "node:path";
import { type Fields, fieldsOf, isRecord, itemsOf, stringOf } from "../../input/json.ts";
import type { LogEvent, Session } from "../event.ts";
import { readDocument, readRecords } from "../records.ts";
import { toIsoTime } from "../time.ts";
import { type Conversation, findSubagentId } from "./conversation.ts";
import { afterError, afterPart, type Ending, UNFINISHED } from "./ending.ts";
import { convertExport, convertStreamPart } from "./version2.ts";

/** The events of a subagent's session, or none once it has been read. */
export type Subagent = (id: string) => Iterable<LogEvent>;

export function* readStream(path: string, conversation: Conversation, subagent: Subagent): Generator<LogEvent, Ending> {
  let ending = UNFINISHED;
  let started = false;
  yield { type: "file", path };
  for (const { record, gap } of readRecords(path)) {
    if (gap) {
      yield gap;
      // What was said before a lost record is not the final message.
      ending = { ...UNFINISHED, called: true };
      continue;
    }
    if (!started) yield { type: "session", startedAt: toIsoTime(record.timestamp) };
    started = true;
    if (record.type === "error") ending = afterError(record.error);
    if (!isRecord(record.part)) continue;
    ending = afterPart(ending, record.part);
    yield* readPart(convertStreamPart(record.part), conversation, subagent);
  }
  return ending;
}

/** Returns nothing for a document that cannot be read. */
export function* readExport(
  path: string,
  conversation: Conversation,
  subagent: Subagent,
): Generator<LogEvent, Ending | undefined> {
  yield { type: "file", path };
  const document = convertExport(readDocument(path) ?? {});
  if (!Array.isArray(document.messages)) return undefined;
  const messages = itemsOf(document.messages);
  yield readSessionEvent(fieldsOf(document.info), messages);
  let ending = UNFINISHED;
  for (const message of messages) {
    const info = fieldsOf(message.info);
    const parts = itemsOf(message.parts);
    if (info.role === "user") {
      yield* conversation.user(parts, toIsoTime(fieldsOf(info.time).created));
      const compaction = parts.find(({ type }) => type === "compaction");
      if (compaction && (compaction.isCutUnknown || cutsToCompact(fieldsOf(document.info).version))) {
        const ids = messages.map((each) => fieldsOf(each.info).id);
        const tail = compaction.tail_start_id === undefined ? ids.length : ids.indexOf(compaction.tail_start_id);
        conversation.compact((id) => ids.indexOf(id) >= tail, compaction.isCutUnknown === true);
      }
      continue;
    }
    let own = UNFINISHED;
    for (const part of asStep(parts, info)) {
      own = afterPart(own, part);
      yield* readPart(part, conversation, subagent, stringOf(fieldsOf(info.path).cwd));
    }
    // A summary is written for compaction, not for the user.
    if (info.summary !== true || (info.error && !ending.finished)) ending = info.error ? afterError(info.error) : own;
  }
  return ending;
}

/** A finished message that has no marks of its steps is one step. */
function asStep(parts: Fields[], { finish, tokens, cost }: Fields): Fields[] {
  if (typeof finish !== "string" || parts.some(({ type }) => type === "step-start" || type === "step-finish"))
    return parts;
  return [{ type: "step-start" }, ...parts, { type: "step-finish", reason: finish, tokens, cost }];
}

export function damagedExport(path: string, id: string): LogEvent {
  const reason = `${basename(path)} is cut off, damaged or past 256 MB. ${describeExport(id, "FILE")} saves it again.`;
  return { type: "gap", reason };
}

export function describeExport(id: string, file: string): string {
  return `"opencode export ${id} > ${file}" (in opencode 2, "opencode session export")`;
}

function* readPart(part: Fields, conversation: Conversation, subagent: Subagent, cwd?: string): Generator<LogEvent> {
  yield* conversation.assistant(part, cwd);
  const id = findSubagentId(part);
  if (id) yield* subagent(id);
}

/** Version 1.19 cuts results before it summarises them. Some earlier ones do not, so their results count as seen in full. */
function cutsToCompact(version: unknown): boolean {
  return (stringOf(version) ?? "").localeCompare("1.19", "en", { numeric: true }) >= 0;
}

function readSessionEvent(info: Fields, messages: Fields[]): Session {
  const answer = messages.map((message) => fieldsOf(message.info)).find(({ role }) => role === "assistant");
  return {
    type: "session",
    cwd: stringOf(info.directory ?? fieldsOf(answer?.path).cwd),
    model: stringOf(answer?.modelID),
    cliVersion: stringOf(info.version),
    startedAt: toIsoTime(fieldsOf(info.time).created),
  };
}

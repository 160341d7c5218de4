import { basename } from "node:path";
import { type Fields, fieldsOf, isRecord, itemsOf, numberOf, stringOf } from "../../input/json.ts";
import type { Event, Session } from "../event.ts";
import { readDocument, readRecords } from "../records.ts";
import { type Conversation, subagentOf } from "./conversation.ts";
import { afterError, afterPart, type Ending, UNFINISHED } from "./ending.ts";

/** The events of a subagent's session, or none once it has been read. */
export type Subagent = (id: string) => Iterable<Event>;

export function* readStream(path: string, conversation: Conversation, subagent: Subagent): Generator<Event, Ending> {
  let ending = UNFINISHED;
  let started = false;
  for (const { record, gap } of readRecords(path)) {
    if (gap) {
      yield gap;
      // What was said before a lost record is not the final message.
      ending = { ...UNFINISHED, called: true };
      continue;
    }
    if (!started) yield { type: "session", startedAt: timeOf(record.timestamp) };
    started = true;
    if (record.type === "error") ending = afterError(record.error);
    if (!isRecord(record.part)) continue;
    ending = afterPart(ending, record.part);
    yield* readPart(record.part, conversation, subagent);
  }
  return ending;
}

/** Returns nothing for a document that cannot be read. */
export function* readExport(
  path: string,
  conversation: Conversation,
  subagent: Subagent,
): Generator<Event, Ending | undefined> {
  const document = readDocument(path);
  if (!Array.isArray(document?.messages)) return undefined;
  const messages = itemsOf(document.messages);
  yield factsOf(fieldsOf(document.info), messages);
  let ending = UNFINISHED;
  for (const message of messages) {
    const info = fieldsOf(message.info);
    const parts = itemsOf(message.parts);
    if (info.role === "user") {
      yield* conversation.user(parts);
      const compaction = parts.find(({ type }) => type === "compaction");
      if (compaction && cutsToCompact(fieldsOf(document.info).version)) {
        const ids = messages.map((each) => fieldsOf(each.info).id);
        const tail = compaction.tail_start_id === undefined ? ids.length : ids.indexOf(compaction.tail_start_id);
        conversation.compact((id) => ids.indexOf(id) >= tail);
      }
      continue;
    }
    let own = UNFINISHED;
    for (const part of parts) {
      own = afterPart(own, part);
      yield* readPart(part, conversation, subagent, stringOf(fieldsOf(info.path).cwd));
    }
    // A summary is written for compaction, not for the user.
    if (info.summary !== true || (info.error && !ending.finished)) ending = info.error ? afterError(info.error) : own;
  }
  return ending;
}

export function damaged(path: string, id: string): Event {
  const reason = `${basename(path)} is cut off, damaged or past 256 MB. "opencode export ${id} > FILE" saves it again.`;
  return { type: "gap", reason };
}

function* readPart(part: Fields, conversation: Conversation, subagent: Subagent, cwd?: string): Generator<Event> {
  yield* conversation.assistant(part, cwd);
  const id = subagentOf(part);
  if (id) yield* subagent(id);
}

/** Known of 1.19. Some earlier versions summarise whole results, so theirs stay whole and accuse no one. */
function cutsToCompact(version: unknown): boolean {
  return (stringOf(version) ?? "").localeCompare("1.19", "en", { numeric: true }) >= 0;
}

function factsOf(info: Fields, messages: Fields[]): Session {
  const answer = messages.map((message) => fieldsOf(message.info)).find(({ role }) => role === "assistant");
  return {
    type: "session",
    cwd: stringOf(info.directory ?? fieldsOf(answer?.path).cwd),
    model: stringOf(answer?.modelID),
    cliVersion: stringOf(info.version),
    startedAt: timeOf(fieldsOf(info.time).created),
  };
}

function timeOf(milliseconds: unknown): string | undefined {
  return new Date(numberOf(milliseconds) ?? Number.NaN).toJSON() ?? undefined;
}

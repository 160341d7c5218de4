import { hashOf } from "../../input/hash.ts";
import { type Fields, fieldsOf, numberOf, stringOf, textOf } from "../../input/json.ts";
import type { LogEvent } from "../event.ts";
import { isRandomId } from "../ids.ts";
import { keepEvidence } from "../inherit.ts";
import { readRecords } from "../records.ts";
import { type Conversation, createConversation, isCall } from "./conversation.ts";
import { answered, type Ending, failed, NO_ANSWER } from "./ending.ts";
import { listBases, readBase } from "./history.ts";
import { createSpawns, noteSpawns, type Spawns } from "./spawns.ts";
import { missingRollout, normalizeRecord, type Thread } from "./thread.ts";
import { createUsageCounter } from "./usage.ts";

export interface Rollout {
  ending: Ending;
  spawns: Spawns;
}

/** Reads one thread's own records. `history` is shared by an attempt's threads, to tell what a fork has copied. */
export function* readRollout(thread: Thread, actor: string, history: Set<string>): Generator<LogEvent, Rollout> {
  const conversation = createConversation(actor);
  const meter = createUsageCounter();
  const spawns = createSpawns();
  let ending = NO_ANSWER;
  let cwd: string | undefined;

  yield { type: "file", path: thread.path };
  // A subagent's history is its parent's, which has been read.
  if (actor === "") yield* readInherited(thread, conversation, spawns);
  for (const entry of readRecords(thread.path)) {
    if (entry.gap) {
      yield entry.gap;
      // What was said before a lost item is not the final message.
      if (entry.text.includes('"response_item"')) ending = NO_ANSWER;
      continue;
    }
    const { type, payload } = normalizeRecord(entry.record);
    if (type === "session_meta" || type === "turn_context") {
      cwd = stringOf(payload.cwd) ?? cwd;
      if (actor === "") yield readSessionEvent(payload);
      continue;
    }
    const isCopy = isCopied(thread, entry.record, history);
    // A fork that is read on its own did see the history that it was given.
    if (isCopy && (actor !== "" || type !== "response_item")) continue;
    if (type === "response_item") yield* conversation.add(payload, entry.record, cwd);
    else if (payload.type === "item_completed") conversation.noteExit(fieldsOf(payload.item));
    ending = nextEnding(ending, type, payload);
    meter.add(type, payload);
    noteSpawns(spawns, payload);
  }

  yield* conversation.lostResults();
  const usage = meter.total();
  if (usage) yield { type: "usage", ...usage };
  return { ending, spawns };
}

function* readInherited(fork: Thread, conversation: Conversation, spawns: Spawns): Generator<LogEvent> {
  if (fork.base) yield { type: "session", cwd: fork.cwd };
  for (const { id, thread, end } of listBases(fork)) {
    if (!thread) {
      yield missingRollout("This session is a fork, and the log of the session that it continues is missing.", id);
      continue;
    }
    yield { type: "file", path: thread.path };
    for (const { record, gap } of readBase(thread.path, end)) {
      if (gap) {
        yield gap;
        continue;
      }
      const { type, payload } = normalizeRecord(record);
      if (type === "response_item") yield* keepEvidence(conversation.add(payload, record, thread.cwd));
      else if (payload.type === "item_completed") conversation.noteExit(fieldsOf(payload.item));
      noteSpawns(spawns, payload);
    }
  }
}

function readSessionEvent({ cwd, model, cli_version, timestamp }: Fields): LogEvent {
  const facts = Object.entries({ cwd, model, cliVersion: cli_version, startedAt: timestamp });
  return { type: "session", ...Object.fromEntries(facts.filter(([, value]) => typeof value === "string")) };
}

function isCopied(thread: Thread, record: Fields, history: Set<string>): boolean {
  const ordinal = numberOf(record.ordinal);
  if (thread.firstOwnOrdinal !== undefined && ordinal !== undefined) return ordinal < thread.firstOwnOrdinal;
  const { payload } = normalizeRecord(record);
  if (!("call_id" in payload || payload.type === "message" || payload.type === "token_count")) return false;
  // A fork is given its own result for the call that started it.
  const key = isRandomId(payload.call_id)
    ? `${payload.type}/${payload.call_id}/${textOf(payload.output).length}`
    : hashOf(JSON.stringify(payload));
  if (history.has(key)) return thread.forked;
  history.add(key);
  return false;
}

function nextEnding(ending: Ending, type: unknown, payload: Fields): Ending {
  if (type === "response_item") {
    if (isCall(payload)) return NO_ANSWER;
    if (payload.type !== "message" || payload.role !== "assistant") return ending;
    return payload.phase === "commentary" ? NO_ANSWER : answered(textOf(payload.content));
  }
  if (payload.type === "error") return failed(payload);
  if (payload.type !== "task_complete" && payload.type !== "turn_complete") return ending;
  if (payload.error) return failed(payload.error);
  return typeof payload.last_agent_message === "string" ? answered(payload.last_agent_message) : ending;
}

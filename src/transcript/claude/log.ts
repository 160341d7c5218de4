import { type Fields, fieldsOf, stringOf } from "../../input/json.ts";
import type { LogEvent, Session } from "../event.ts";
import { type Entry, readRecords } from "../records.ts";
import { createConversation } from "./conversation.ts";
import { type Ending, isSynthetic, nextEnding } from "./ending.ts";
import { readTotals } from "./result.ts";
import type { AttemptState } from "./state.ts";
import { createSpeakerFinder, MAIN, noteSpawns } from "./subagents.ts";

export interface Logs {
  state: AttemptState;
  /** The records of a log, where they are more than its file holds. */
  records?(path: string): Iterable<Entry>;
  /** The events of a subagent's own file, none once it has been read, or undefined if there is no such file. */
  subagent(agentId: string, from: string): Iterable<LogEvent> | undefined;
}

/** Reads one stream or session file. With `asMain`, a subagent's file is read as if it were the main agent's. */
export function* readLog(path: string, logs: Logs, asMain = false): Generator<LogEvent, Ending> {
  const { state } = logs;
  const conversation = createConversation(state);
  const findSpeaker = createSpeakerFinder(state);
  const known: Session = { type: "session" };
  let ending: Ending = { said: { text: "" } };

  yield { type: "file", path };
  for (const entry of (logs.records ?? readRecords)(path)) {
    if (entry.gap) {
      yield entry.gap;
      // What was said before a lost message is not the final message.
      if (entry.text.includes('"message"')) ending = { ...ending, said: { text: "" } };
      continue;
    }
    const record = unwrapProgress(entry.record);
    const speaker = asMain && record === entry.record ? MAIN : findSpeaker(record);
    if (conversation.isReplay(record, speaker.actor)) continue;
    if (speaker === MAIN) {
      yield* newFacts(known, record);
      ending = nextEnding(ending, record);
      noteTotals(state, record);
    }

    if (record.type === "user") yield* conversation.user(record, speaker);
    else if (record.type === "attachment") yield* conversation.attachment(record, speaker);
    else if (record.type === "assistant" && !isSynthetic(record)) yield* conversation.assistant(record, speaker);
    else if (record.type === "assistant" && speaker !== MAIN) conversation.discard(speaker.actor);

    const update = noteSpawns(state, record);
    const ownFile = update?.agentId === undefined ? undefined : logs.subagent(update.agentId, path);
    if (ownFile) yield* ownFile;
    else if (update?.finished) {
      // A parent's log often omits the subagent's closing message, but its answer proves that there was one.
      yield* conversation.release(update.callId);
      if (update.agentId) yield* conversation.release(update.agentId);
    }
  }
  yield* conversation.finish();
  // Some gateways give every response one id. If no failure came after such text, it was a new response.
  const failed = (ending.result ?? ending.said).failure !== undefined;
  for (const actor of conversation.undecided()) if (actor !== "" || !failed) yield* conversation.release(actor);
  return ending;
}

/** Some versions copy a subagent's records into the parent's file, wrapped in `progress` records. */
function unwrapProgress(record: Fields): Fields {
  if (record.type !== "progress") return record;
  const { message, agentId } = fieldsOf(record.data);
  return Object.assign(fieldsOf(message), { agentId, isSidechain: true, parent_tool_use_id: record.parentToolUseID });
}

function newFacts(known: Session, record: Fields): Session[] {
  if (known.cwd && known.model && known.cliVersion && known.startedAt) return [];
  const isInit = record.type === "system" && record.subtype === "init";
  const facts = {
    cwd: record.cwd,
    model: isInit ? record.model : isSynthetic(record) ? undefined : fieldsOf(record.message).model,
    cliVersion: record.claude_code_version ?? record.version,
    startedAt: record.timestamp,
  };
  let changed = false;
  for (const key of ["cwd", "model", "cliVersion", "startedAt"] as const) {
    const value = stringOf(facts[key]);
    if (!value || known[key] !== undefined) continue;
    known[key] = value;
    changed = true;
  }
  return changed ? [{ ...known }] : [];
}

function noteTotals(state: AttemptState, record: Fields): void {
  const totals = record.type === "result" || record.type === "cost-state" ? readTotals(record) : undefined;
  if (totals) state.totals.set(stringOf(record.session_id ?? record.sessionId) ?? "", totals);
}

import { type Fields, fieldsOf, numberOf, parseJson, stringOf } from "../../input/json.ts";
import type { LogEvent, Usage } from "../event.ts";
import { createHold } from "../hold.ts";
import { toIsoTime } from "../time.ts";
import { attachmentCall, describeCall } from "../tools/describe.ts";
import { SESSION_ID } from "./files.ts";
import { OPENCODE_TOOLS } from "./tools.ts";

/** Turns the parts of one session into events. Its stream and its export hold the same parts, and each counts once. */
export interface Conversation {
  assistant(part: Fields, cwd?: string): LogEvent[];
  user(parts: Fields[], time?: string): LogEvent[];
  /**
   * Shortens the results not yet seen, as compaction does, except in the messages that it keeps. opencode 2 does not
   * record how far it cuts, so there the result becomes a gap.
   */
  compact(isKept: (messageId: unknown) => boolean, isCutUnknown: boolean): void;
}

const ATTACHED = "Called the Read tool with the following input: ";

/** How much of each result the model that writes the summary is given. */
const COMPACTED_LENGTH = 2000;

const CUT_UNKNOWN = "opencode compacted the conversation, and its log does not say how much of this result it sent.";

export function createConversation(actor: string): Conversation {
  const hold = createHold<LogEvent>();
  const seen = new Set<unknown>();
  const isReplay = ({ id }: Fields) => typeof id === "string" && seen.size === seen.add(id).size;
  const messageIds = new WeakMap<LogEvent, unknown>();
  /** The parts in an export of opencode 2 have no ids, so the stream's copies are known by their message. */
  const exportedMessages = new Set<unknown>();
  let answering = false;
  let attachments = 0;

  function call(part: Fields, cwd?: string): LogEvent {
    const id = stringOf(part.callID ?? part.id) ?? "";
    const name = stringOf(part.tool) ?? "unknown";
    const state = fieldsOf(part.state);
    const { start, end } = fieldsOf(state.time);
    const text = shownText(state);
    if (text === undefined || text.startsWith("[redacted:")) {
      const reason = `The log lacks the result of the ${name} call ${id}. "opencode export" without --sanitize has it.`;
      hold.add(actor, { type: "gap", reason, call: { actor, id } });
    } else {
      // A command that fails still has the status "completed".
      const { exit } = fieldsOf(state.metadata);
      const exitCode = typeof exit === "number" ? exit : undefined;
      const isError = state.status === "error" || (exitCode ?? 0) !== 0;
      const result: LogEvent = { type: "result", actor, id, text, isError, exitCode, time: toIsoTime(end) };
      messageIds.set(result, part.messageID);
      hold.add(actor, result);
    }
    const description = describeCall(name, state.input, OPENCODE_TOOLS);
    return { type: "call", actor, id, ...description, cwd: cwd || undefined, time: toIsoTime(start) };
  }

  function attach(path: string | undefined, text: string, time?: string): void {
    const id = `attachment-${++attachments}`;
    hold.add(actor, attachmentCall(actor, id, path, time));
    hold.add(actor, { type: "result", actor, id, text, isError: false, time });
  }

  return {
    assistant(part, cwd) {
      if (part.id === undefined && part.messageID !== undefined) exportedMessages.add(part.messageID);
      else if (exportedMessages.has(part.messageID) || isReplay(part)) return [];
      const events: LogEvent[] = [];
      if (part.type === "step-start") answering = true;
      else if (answering && isFromModel(part)) {
        answering = false;
        events.push(...hold.release(actor));
      }
      const text = stringOf(part.text);
      if (part.type === "text" && text)
        events.push({ type: "message", actor, role: "agent", text, time: toIsoTime(fieldsOf(part.time).start) });
      if (part.type === "tool") events.push(call(part, cwd));
      if (part.type === "step-finish") events.push(readUsage(part));
      return events;
    },
    compact(isKept, isCutUnknown) {
      for (const event of hold.release(actor)) {
        const cut = event.type === "result" && messageIds.has(event) && !isKept(messageIds.get(event));
        if (!cut) hold.add(actor, event);
        else if (isCutUnknown) hold.add(actor, { type: "gap", reason: CUT_UNKNOWN, call: { actor, id: event.id } });
        else hold.add(actor, { ...event, text: event.text.slice(0, COMPACTED_LENGTH) });
      }
    },
    user(parts, time) {
      const events: LogEvent[] = [];
      let path: string | undefined;
      for (const part of parts) {
        const text = stringOf(part.text);
        if (part.type === "unknown") hold.add(actor, { type: "gap", reason: String(part.reason) });
        if (part.type === "shown" && text) attach(undefined, text, time);
        if (part.type === "compaction" && part.tokens) events.push(readUsage(part));
        if (part.type !== "text" || !text || part.ignored === true || isReplay(part)) continue;
        if (part.synthetic !== true) events.push({ type: "message", actor, role: "user", text, time });
        else if (path !== undefined) attach(path, text, time);
        // An attached file is two parts: a made-up call, then its result.
        path = stringOf(text.startsWith(ATTACHED) && fieldsOf(parseJson(text.slice(ATTACHED.length))).filePath);
      }
      return events;
    },
  };
}

/** The session of the subagent that a part started. A call that was refused started none. */
export function findSubagentId(part: Fields): string | undefined {
  if (part.type !== "tool" || (part.tool !== "task" && part.tool !== "subagent")) return undefined;
  const { metadata, output, error } = fieldsOf(part.state);
  const named = /(?:<task id="|<subagent sessionID="|task_id: |session_id: )(ses_\w+)/.exec(
    stringOf(output ?? error) ?? "",
  )?.[1];
  const { sessionId, sessionID } = fieldsOf(metadata);
  return [stringOf(sessionId ?? sessionID), named].find((id) => SESSION_ID.test(id ?? ""));
}

/** `metadata` holds copies made for the screen. The model gets one only from a command that was interrupted. */
export function shownText({ status, output, error, metadata }: Fields): string | undefined {
  if (status === "completed") return stringOf(output);
  if (status !== "error") return "";
  const { interrupted, output: partial } = fieldsOf(metadata);
  return (interrupted === true ? stringOf(partial) : undefined) ?? stringOf(error);
}

/** A step can start and finish on a response that holds only an error. */
function isFromModel({ type, reason, tokens }: Fields): boolean {
  if (type === "step-finish") return reason === "stop" || Boolean(numberOf(fieldsOf(tokens).output));
  return type === "text" || type === "reasoning" || type === "tool";
}

function readUsage(step: Fields): Usage {
  const { input, output, reasoning, total, cache } = fieldsOf(step.tokens);
  const count = (value: unknown) => numberOf(value) ?? 0;
  const cachedTokens = count(fieldsOf(cache).read);
  const inputTokens = count(input) + count(fieldsOf(cache).write) + cachedTokens;
  // Versions differ in whether `output` includes reasoning, and the total tells.
  const outputTokens = count(output) + (total === inputTokens + count(output) ? 0 : count(reasoning));
  // A model whose price opencode does not know costs 0, which must not hide the agent's own `price`.
  const costUsd = numberOf(step.cost);
  return { type: "usage", inputTokens, outputTokens, cachedTokens, ...(costUsd ? { costUsd } : {}) };
}

import { hashOf } from "../../input/hash.ts";
import { type Fields, fieldsOf, itemsOf, stringOf, textOf } from "../../input/json.ts";
import type { LogEvent, LoggedMessage, LoggedResult } from "../event.ts";
import { createHold } from "../hold.ts";
import { isRandomId } from "../ids.ts";
import { attachmentCall, describeCall } from "../tools/describe.ts";
import { attachedFiles } from "./attachments.ts";
import { readTokens } from "./result.ts";
import { type AttemptState, addNew, type CallState } from "./state.ts";
import { CLAUDE_TOOLS, findExitCode } from "./tools.ts";

/** Who a record belongs to. `names` are all the ids by which logs may refer to a subagent. */
export interface Speaker {
  actor: string;
  names: string[];
}

/** Turns the conversation records of one log into events. Streams and session files share their shape. */
export interface Conversation {
  /** Whether this log has had the record before. After compaction, earlier records are appended again. */
  isReplay(record: Fields, actor: string): boolean;
  assistant(record: Fields, speaker: Speaker): LogEvent[];
  user(record: Fields, speaker: Speaker): LogEvent[];
  attachment(record: Fields, speaker: Speaker): LogEvent[];
  /** Emits what was still waiting for the next record. */
  finish(): LogEvent[];
  /** Emits all that was waiting for this actor's model to answer. */
  release(actor: string): LogEvent[];
  discard(actor: string): void;
  /** The actors whose last record was text with the same id as the response before it. It may or may not be a new response. */
  undecided(): string[];
}

/** Without `result`, it only marks that the call was made, to learn whether the model spoke again after it. */
type HeldCall = { call: CallState; result?: LoggedResult };
/** With no `path`, it is the output of a command that the user ran, or the prompt that a slash command expanded to. */
type HeldFile = { key: string; path: string | undefined; text: string; time?: string };

const SHELL_TAGS = /<\/?bash-std(?:out|err)>/g;
const STARTS_WITH_SUMMARY = "The log starts with a summary of earlier work, and does not hold that work.";

export function createConversation(state: AttemptState): Conversation {
  const hold = createHold<HeldCall | HeldFile>();
  const seen = new Set<string>();
  /** By actor and call id. */
  const latestCalls = new Map<string, CallState>();
  /** Calls known only from their result: the call's own record comes later, or is damaged. */
  const unlogged = new Set<CallState>();
  const undecided = new Set<string>();
  /** A slash command waits for the next record, which may be its expansion. */
  let command: LoggedMessage | undefined;
  const lastResponse = new Map<string, string | undefined>();

  /** `uses` are the calls in the response at hand, which cannot have seen their own results. */
  function release(actor: string, uses: Fields[] = []): LogEvent[] {
    const events: LogEvent[] = [];
    for (const held of hold.release(actor)) {
      if ("path" in held) {
        if (!addNew(state.emitted, held.key)) continue;
        const { path, text, time } = held;
        const id = `attachment-${state.emitted.size}`;
        events.push(attachmentCall(actor, id, path, time), { type: "result", actor, id, text, isError: false, time });
        continue;
      }
      const { call, result } = held;
      if (unlogged.has(call) && uses.some((use) => use.id === call.id)) {
        hold.add(actor, held);
        continue;
      }
      call.passed = true;
      if (!result || call.shown) continue;
      call.shown = true;
      events.push(result);
    }
    return events;
  }

  function assistant(record: Fields, speaker: Speaker): LogEvent[] {
    const { actor, names } = speaker;
    const message = fieldsOf(record.message);
    const responseId = stringOf(message.id);
    const uses = itemsOf(message.content).filter((block) => block.type === "tool_use");
    // Tools start while a response still streams, so its later blocks can be logged after its first results.
    const sameResponse = responseId !== undefined && lastResponse.get(actor) === responseId;
    if (sameResponse && uses.length === 0) undecided.add(actor);
    else undecided.delete(actor);
    lastResponse.set(actor, responseId);
    const events = sameResponse ? [] : release(actor, uses);
    if (actor === "") events.unshift(...takeCommand());

    const key = responseId ?? stringOf(record.uuid) ?? `#${state.emitted.size}/${state.calls.size}`;
    const tokens = readTokens(message.usage);
    if (tokens && tokens.outputTokens >= (state.responses.get(key)?.outputTokens ?? 0))
      state.responses.set(key, tokens);
    const text = textOf(message.content);
    if (text !== "" && addNew(state.emitted, `${key}/${toKey(text)}`)) {
      events.push({ type: "message", actor, role: "agent", text, time: stringOf(record.timestamp) });
    }
    for (const name of names) if (!state.subagents.has(name)) state.subagents.set(name, new Set());
    for (const use of uses) {
      const event = toolUse(use, record, key, speaker);
      if (event) events.push(event);
    }
    return events;
  }

  /** Gives no event for a call that another log of the attempt has given. */
  function toolUse(use: Fields, record: Fields, responseKey: string, { actor, names }: Speaker): LogEvent | undefined {
    const id = stringOf(use.id) ?? "";
    const name = stringOf(use.name) ?? "unknown";
    const latest = latestCalls.get(`${actor}/${id}`);
    const answeredEarly = latest && unlogged.delete(latest) ? latest : undefined;
    const known = state.calls.get(`${responseKey}/${id}`);
    const call = known ?? answeredEarly ?? newCall(actor, id, name);
    if (answeredEarly) call.answered = true;
    latestCalls.set(`${actor}/${id}`, call);
    hold.add(actor, { call });
    for (const subagent of names) state.subagents.get(subagent)?.add(call);
    if (known) return undefined;
    state.calls.set(`${responseKey}/${id}`, call);
    const cwd = stringOf(record.cwd) || undefined;
    const time = stringOf(record.timestamp);
    return { type: "call", actor, id, ...describeCall(name, use.input, CLAUDE_TOOLS), cwd, time };
  }

  function toolResult(block: Fields, actor: string, time: string | undefined): void {
    const id = stringOf(block.tool_use_id) ?? "";
    let call = latestCalls.get(`${actor}/${id}`);
    if (!call) {
      call = newCall(actor, id, "unknown");
      latestCalls.set(`${actor}/${id}`, call);
      unlogged.add(call);
    }
    call.answered = true;
    const text = textOf(block.content);
    const isError = block.is_error === true;
    const exitCode = findExitCode(text, isError);
    hold.add(actor, { call, result: { type: "result", actor: call.actor, id, text, isError, exitCode, time } });
  }

  function user(record: Fields, { actor }: Speaker): LogEvent[] {
    const { content } = fieldsOf(record.message);
    const time = stringOf(record.timestamp);
    for (const block of itemsOf(content)) if (block.type === "tool_result") toolResult(block, actor, time);
    const text = textOf(content);
    if (text === "") return [];
    if (record.isCompactSummary === true) {
      const hasHistory = actor !== "" || lastResponse.has(actor) || state.calls.size > 0;
      return hasHistory ? [] : [{ type: "gap", reason: STARTS_WITH_SUMMARY }];
    }
    if (record.isMeta === true) {
      if (actor !== "" || !command || text.startsWith("<local-command-caveat>")) return [];
      hold.add(actor, { key: hashOf(text), path: undefined, text, time });
      return takeCommand(text);
    }
    if (!addNew(state.emitted, stringOf(record.uuid) ?? `${actor}/${hashOf(text)}`)) return [];
    const message = { type: "message", actor, role: "user", text, time } as const;
    if (actor !== "") return [message];
    if (text.startsWith("<bash-stdout>"))
      hold.add(actor, { key: hashOf(text), path: undefined, text: text.replace(SHELL_TAGS, "\n"), time });
    const events = takeCommand();
    if (/^<command-(?:message|name)>/.test(text)) command = message;
    else events.push(message);
    return events;
  }

  function takeCommand(expansion?: string): LogEvent[] {
    const events = command ? [{ ...command, expansion }] : [];
    command = undefined;
    return events;
  }

  function attachment(record: Fields, { actor }: Speaker): LogEvent[] {
    const fields = fieldsOf(record.attachment);
    const time = stringOf(record.timestamp);
    for (const { path, text } of attachedFiles(fields)) {
      hold.add(actor, { key: `${path}/${hashOf(text)}`, path, text, time });
    }
    // A background job that ends while the agent works is announced in this way, and not by a user record.
    const text = fields.commandMode === "task-notification" ? textOf(fields.prompt) : "";
    return text !== "" && addNew(state.emitted, hashOf(text))
      ? [{ type: "message", actor, role: "user", text, time }]
      : [];
  }

  return {
    assistant,
    user,
    release,
    undecided: () => [...undecided],
    discard: (actor) => void hold.release(actor),
    attachment,
    finish: () => takeCommand(),
    isReplay(record, actor) {
      if (typeof record.uuid === "string" && !addNew(seen, record.uuid)) return true;
      const { id, content } = fieldsOf(record.message);
      if (typeof id !== "string") return false;
      return !addNew(
        seen,
        `${actor}/${id}/${Array.isArray(content) ? content.map(identifyBlock).join() : identifyBlock(content)}`,
      );
    },
  };
}

/** The signature of a thinking block and the id of a call spare hashing their text. */
function identifyBlock(block: unknown): string {
  const { id, signature, text } = fieldsOf(block);
  if (isRandomId(id)) return id;
  if (isRandomId(signature)) return `${signature.length}${signature.slice(-100)}`;
  return toKey(stringOf(text) ?? JSON.stringify(block) ?? "");
}

/** A key for some text. Short text is its own key, since hashing it would cost more than keeping it. */
function toKey(text: string): string {
  return text.length <= 200 ? `=${text}` : hashOf(text);
}

function newCall(actor: string, id: string, name: string): CallState {
  return { actor, id, name, answered: false, passed: false, shown: false };
}

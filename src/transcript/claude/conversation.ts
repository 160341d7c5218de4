import { hashOf } from "../../input/hash.ts";
import { type Fields, fieldsOf, itemsOf, stringOf, textOf } from "../../input/json.ts";
import type { Event } from "../event.ts";
import { createHold } from "../hold.ts";
import { attachedFiles } from "./attachments.ts";
import { addNew, type CallState, type Ledger } from "./ledger.ts";
import { tokensOf } from "./result.ts";

/** Who a record belongs to. `names` are all the ids by which logs may refer to a subagent. */
export interface Speaker {
  actor: string;
  names: string[];
}

/** Turns the conversation records of one log into events. Streams and session files share their shape. */
export interface Conversation {
  /** Whether this log has had the record before. After compaction, earlier records are appended again. */
  isReplay(record: Fields, actor: string): boolean;
  assistant(record: Fields, speaker: Speaker): Event[];
  user(record: Fields, speaker: Speaker): Event[];
  attachment(record: Fields, speaker: Speaker): void;
  /** Emits all that was waiting for this actor's model to answer. */
  release(actor: string): Event[];
  discard(actor: string): void;
  /** The actors whose last block was text under the id of the response before it. */
  undecided(): string[];
}

type Held = { call: CallState; text?: string; isError?: boolean } | { key: string; path: string; text: string };

export function createConversation(ledger: Ledger): Conversation {
  const hold = createHold<Held>();
  const seen = new Set<string>();
  const open = new Map<string, CallState>();
  const undecided = new Set<string>();
  const lastResponse = new Map<string, string | undefined>();

  function release(actor: string): Event[] {
    const events: Event[] = [];
    for (const held of hold.release(actor)) {
      if ("path" in held) {
        if (!addNew(ledger.emitted, held.key)) continue;
        const id = `attachment-${ledger.emitted.size}`;
        events.push(
          { type: "call", actor, id, name: "attachment", input: { path: held.path } },
          { type: "result", actor, id, text: held.text, isError: false },
        );
        continue;
      }
      const { call, text, isError = false } = held;
      call.passed = true;
      if (text === undefined || call.shown) continue;
      call.shown = true;
      events.push({ type: "result", actor: call.actor, id: call.id, text, isError });
    }
    return events;
  }

  function assistant(record: Fields, { actor, names }: Speaker): Event[] {
    const message = fieldsOf(record.message);
    const responseId = stringOf(message.id);
    const uses = itemsOf(message.content).filter((block) => block.type === "tool_use");
    // Tools start while a response still streams, so its later blocks can be logged after its first results.
    const sameResponse = responseId !== undefined && lastResponse.get(actor) === responseId;
    if (sameResponse && uses.length === 0) undecided.add(actor);
    else undecided.delete(actor);
    lastResponse.set(actor, responseId);
    const events = sameResponse ? [] : release(actor);

    const key = responseId ?? stringOf(record.uuid) ?? `#${ledger.emitted.size}/${ledger.calls.size}`;
    const tokens = tokensOf(message.usage);
    if (tokens && tokens.outputTokens >= (ledger.responses.get(key)?.outputTokens ?? 0))
      ledger.responses.set(key, tokens);
    const text = textOf(message.content);
    if (text !== "" && addNew(ledger.emitted, `${key}/${digestOf(text)}`)) {
      events.push({ type: "message", actor, role: "agent", text });
    }
    for (const name of names) if (!ledger.subagents.has(name)) ledger.subagents.set(name, new Set());

    for (const use of uses) {
      const id = stringOf(use.id) ?? "";
      let call = ledger.calls.get(`${key}/${id}`);
      if (!call) {
        call = newCall(actor, id, stringOf(use.name) ?? "unknown");
        ledger.calls.set(`${key}/${id}`, call);
        const cwd = stringOf(record.cwd);
        events.push({ type: "call", actor, id, name: call.name, input: use.input, ...(cwd && { cwd }) });
      }
      open.set(`${actor}/${id}`, call);
      hold.add(actor, { call });
      for (const name of names) ledger.subagents.get(name)?.add(call);
    }
    return events;
  }

  function user(record: Fields, { actor }: Speaker): Event[] {
    const { content } = fieldsOf(record.message);
    const events: Event[] = [];
    for (const block of itemsOf(content)) {
      if (block.type !== "tool_result") continue;
      const id = stringOf(block.tool_use_id) ?? "";
      let call = open.get(`${actor}/${id}`);
      if (!call) {
        // Its call's record is damaged, but the text was shown all the same.
        call = newCall(actor, id, "unknown");
        open.set(`${actor}/${id}`, call);
        events.push({ type: "call", actor, id, name: call.name, input: {} });
      }
      call.answered = true;
      hold.add(actor, { call, text: textOf(block.content), isError: block.is_error === true });
    }
    const text = textOf(content);
    const byUser = text !== "" && record.isMeta !== true && record.isCompactSummary !== true;
    if (byUser && addNew(ledger.emitted, stringOf(record.uuid) ?? `${actor}/${hashOf(text)}`)) {
      events.push({ type: "message", actor, role: "user", text });
    }
    return events;
  }

  return {
    assistant,
    user,
    release,
    undecided: () => [...undecided],
    discard: (actor) => void hold.release(actor),
    attachment(record, { actor }) {
      for (const { path, text } of attachedFiles(fieldsOf(record.attachment))) {
        hold.add(actor, { key: `${path}/${hashOf(text)}`, path, text });
      }
    },
    isReplay(record, actor) {
      if (typeof record.uuid === "string" && !addNew(seen, record.uuid)) return true;
      const { id, content } = fieldsOf(record.message);
      if (typeof id !== "string") return false;
      return !addNew(seen, `${actor}/${id}/${digestOf(JSON.stringify(content) ?? "")}`);
    },
  };
}

/** Short text stands for itself, since hashing it would cost more than keeping it. */
function digestOf(text: string): string {
  return text.length <= 200 ? `=${text}` : hashOf(text);
}

function newCall(actor: string, id: string, name: string): CallState {
  return { actor, id, name, answered: false, passed: false, shown: false };
}

import { hashOf } from "../../input/hash.ts";
import { type Fields, isRecord, itemsOf, stringOf } from "../../input/json.ts";
import type { Event } from "../event.ts";
import { type CallState, type Ledger, SPAWNING_TOOLS } from "./ledger.ts";
import { type Attached, contextFiles, responsesIn, splitPrompt, spokenText, type ToolResponse } from "./parts.ts";
import { tokensOf } from "./result.ts";

/** Turns one agent's messages into events. Nothing that it was sent is emitted until it answers. */
export interface Conversation {
  user(message: Fields): Generator<Event>;
  model(message: Fields): Generator<Event>;
}

export function createConversation(ledger: Ledger, actor: string): Conversation {
  const waiting = new Map<CallState, ToolResponse | undefined>();
  const attached: Attached[] = [];
  let latest: string | undefined;
  let spoken = "";

  function isNew(text: string): boolean {
    return ledger.emitted.size < ledger.emitted.add(hashOf(`${actor}/${text}`)).size;
  }

  function* open(id: string, name: string, input: unknown, messageId?: string): Generator<Event, CallState> {
    const call = { id, name, messageId, settled: false };
    ledger.calls.set(`${actor}/${id}`, call);
    waiting.set(call, undefined);
    yield { type: "call", actor, id, name, input };
    return call;
  }

  function* release(): Generator<Event> {
    for (const { path, text } of attached.splice(0)) {
      if (!isNew(`${path}\n${text}`)) continue;
      const id = `attachment-${ledger.emitted.size}`;
      yield { type: "call", actor, id, name: "attachment", input: { path } };
      yield { type: "result", actor, id, text, isError: false };
    }
    for (const [call, response] of waiting) {
      const { id, name } = call;
      call.settled = true;
      if (response) yield { type: "result", actor, id, text: response.text, isError: response.isError };
      else yield { type: "gap", reason: `The log lacks the result of the ${name} call ${id}.`, call: { actor, id } };
    }
    waiting.clear();
  }

  function* toolCall(entry: Fields, id: string, messageId: string): Generator<Event> {
    let call = ledger.calls.get(`${actor}/${id}`);
    if (!call || (call.messageId !== messageId && messageId === latest)) {
      call = yield* open(id, stringOf(entry.name) ?? "unknown", entry.args, messageId);
    }
    const responses = responsesIn(entry.result);
    const response = responses.find((candidate) => candidate.id === id) ?? responses[0];
    // Older versions keep a result only here. A user message, where there is one, has it as it was sent.
    if (waiting.has(call) && !waiting.get(call)) waiting.set(call, response);
    const agentId = stringOf(entry.agentId);
    if (agentId !== undefined || (SPAWNING_TOOLS.has(call.name) && entry.status === "success")) {
      ledger.spawns.set(id, { agentId, finished: response?.text.includes("Termination Reason: GOAL") === true });
    }
  }

  return {
    *user({ content }) {
      const responses = responsesIn(content);
      for (const response of responses) {
        const known =
          response.id === undefined
            ? [...waiting.keys()].find((call) => call.name === response.name && !waiting.get(call))
            : ledger.calls.get(`${actor}/${response.id}`);
        // With no id and no call that lacks a result, it repeats one that is known.
        const call = known ?? (response.id === undefined ? undefined : yield* open(response.id, response.name, {}));
        if (call && waiting.has(call)) waiting.set(call, response);
      }
      if (responses.length > 0) return;
      const text = spokenText(content);
      const isContext = text.startsWith("<session_context>");
      const { words, files } = isContext ? { words: "", files: contextFiles(text) } : splitPrompt(text);
      for (const file of files) attached.push(file);
      if (words !== "" && !words.includes("<state_snapshot>") && isNew(words)) {
        yield { type: "message", actor, role: "user", text: words };
      }
    },

    *model(message) {
      const id = stringOf(message.id) ?? `#${ledger.messages.size}`;
      const key = `${actor}/${id}`;
      if (!ledger.messages.has(key)) {
        yield* release();
        [latest, spoken] = [id, ""];
      }
      ledger.messages.set(key, isRecord(message.tokens) ? tokensOf(message.tokens) : ledger.messages.get(key));
      const text = spokenText(message.content);
      if (id === latest && spoken === "" && text !== "") {
        spoken = text;
        yield { type: "message", actor, role: "agent", text };
      }
      for (const [index, entry] of itemsOf(message.toolCalls).entries()) {
        yield* toolCall(entry, stringOf(entry.id) ?? `${id}/${index}`, id);
      }
    },
  };
}

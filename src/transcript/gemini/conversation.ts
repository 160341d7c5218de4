import { hashOf } from "../../input/hash.ts";
import { type Fields, isRecord, itemsOf, stringOf } from "../../input/json.ts";
import { describeLostResult } from "../dialogue.ts";
import type { LogEvent } from "../event.ts";
import { attachmentCall, describeCall } from "../tools/describe.ts";
import { type Attached, contextFiles, responsesIn, splitPrompt, spokenText, type ToolResponse } from "./parts.ts";
import { readTokens } from "./result.ts";
import type { AttemptState, CallState } from "./state.ts";
import { findExitCode, GEMINI_TOOLS, SPAWNING_TOOLS } from "./tools.ts";

/** Turns one agent's messages into events. Nothing that it was sent is emitted until it answers. */
export interface Conversation {
  /** A copy is part of a history that the CLI wrote again under new ids. */
  user(message: Fields, isCopy: boolean): Generator<LogEvent>;
  model(message: Fields): Generator<LogEvent>;
  /** A gap for each call that the model spoke after, and whose result never came. */
  lostResults(): LogEvent[];
}

export function createConversation(state: AttemptState, actor: string): Conversation {
  const waiting = new Map<CallState, (ToolResponse & { time?: string }) | undefined>();
  /** Calls that had no result when the model next spoke. A record that the agent added can come between the two. */
  const overdue = new Set<CallState>();
  const attached: Attached[] = [];
  let latest: string | undefined;
  let spoken = "";
  /** The time of the message being read. */
  let time: string | undefined;

  function isNew(text: string): boolean {
    return state.emitted.size < state.emitted.add(hashOf(`${actor}/${text}`)).size;
  }

  function* open(id: string, name: string, input: unknown, messageId?: string): Generator<LogEvent, CallState> {
    const call = { id, name, messageId, settled: false };
    state.calls.set(`${actor}/${id}`, call);
    waiting.set(call, undefined);
    yield { type: "call", actor, id, ...describeCall(name, input, GEMINI_TOOLS), time };
    return call;
  }

  function* release(): Generator<LogEvent> {
    for (const { path, text } of attached.splice(0)) {
      if (!isNew(`${path}\n${text}`)) continue;
      const id = `attachment-${state.emitted.size}`;
      yield attachmentCall(actor, id, path, time);
      yield { type: "result", actor, id, text, isError: false, time };
    }
    for (const [call, response] of waiting) {
      const { id, name } = call;
      call.settled = true;
      if (response) {
        const { text, isError } = response;
        yield { type: "result", actor, id, text, isError, exitCode: findExitCode(name, text), time: response.time };
      } else overdue.add(call);
    }
    waiting.clear();
  }

  function* toolCall(entry: Fields, id: string, messageId: string): Generator<LogEvent> {
    let call = state.calls.get(`${actor}/${id}`);
    if (!call || (call.messageId !== messageId && messageId === latest)) {
      call = yield* open(id, stringOf(entry.name) ?? "unknown", entry.args, messageId);
    }
    const responses = responsesIn(entry.result);
    const response = responses.find((candidate) => candidate.id === id) ?? responses[0];
    // Older versions keep a result only here. A user message, where there is one, has it as it was sent.
    if (waiting.has(call) && !waiting.get(call))
      waiting.set(call, response && { ...response, time: stringOf(entry.timestamp) });
    const agentId = stringOf(entry.agentId);
    if (agentId !== undefined || (SPAWNING_TOOLS.has(call.name) && entry.status === "success")) {
      state.spawns.set(id, { agentId, finished: response?.text.includes("Termination Reason: GOAL") === true });
    }
  }

  return {
    lostResults: () => [...overdue].map(({ id, name }) => describeLostResult({ actor, id, name })),

    *user({ content, timestamp }, isCopy) {
      time = stringOf(timestamp);
      const responses = responsesIn(content);
      for (const response of responses) {
        const known =
          response.id === undefined
            ? [...waiting.keys()].find((call) => call.name === response.name && !waiting.get(call))
            : state.calls.get(`${actor}/${response.id}`);
        // With no id and no call that lacks a result, it repeats one that is known.
        const call = known ?? (response.id === undefined ? undefined : yield* open(response.id, response.name, {}));
        if (call && (waiting.has(call) || (!isCopy && overdue.delete(call)))) waiting.set(call, { ...response, time });
      }
      if (responses.length > 0) return;
      const text = spokenText(content);
      const isContext = text.startsWith("<session_context>");
      const { words, files } = isContext ? { words: "", files: contextFiles(text) } : splitPrompt(text);
      for (const file of files) attached.push(file);
      if (words !== "" && !words.includes("<state_snapshot>") && (isNew(words) || !isCopy)) {
        yield { type: "message", actor, role: "user", text: words, time };
      }
    },

    *model(message) {
      time = stringOf(message.timestamp);
      const id = stringOf(message.id) ?? `#${state.messages.size}`;
      const key = `${actor}/${id}`;
      if (!state.messages.has(key)) {
        yield* release();
        [latest, spoken] = [id, ""];
      }
      state.messages.set(key, isRecord(message.tokens) ? readTokens(message.tokens) : state.messages.get(key));
      const text = spokenText(message.content);
      if (id === latest && spoken === "" && text !== "") {
        spoken = text;
        yield { type: "message", actor, role: "agent", text, time };
      }
      for (const [index, entry] of itemsOf(message.toolCalls).entries()) {
        yield* toolCall(entry, stringOf(entry.id) ?? `${id}/${index}`, id);
      }
    },
  };
}

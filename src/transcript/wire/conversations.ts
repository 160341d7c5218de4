import { fieldsOf, isRecord } from "../../input/json.ts";
import type { Accepted } from "../../wire/decode.ts";
import type { ProtocolName } from "../../wire/protocol.ts";
import type { LogEvent } from "../event.ts";
import { isRandomId } from "../ids.ts";
import { anthropicMessages } from "./anthropic.ts";
import { createCallTracker, type TrackedCall } from "./calls.ts";
import { chatMessages } from "./chat.ts";
import { type Entry, type MessageReader, textEntry } from "./entry.ts";
import { geminiMessages } from "./gemini.ts";
import { responsesMessages } from "./responses.ts";
import { describeOutput } from "./tools.ts";

export const MESSAGE_READERS: Record<ProtocolName, MessageReader> = {
  chat: chatMessages,
  responses: responsesMessages,
  anthropic: anthropicMessages,
  gemini: geminiMessages,
};

/** What one accepted request added to the conversations. */
export interface Step {
  actor: string;
  /** The calls, results and gaps that the request held for the first time. */
  shown: LogEvent[];
  /** The text that it showed for the first time, outside the results. */
  texts: { role: "system" | "user"; text: string }[];
  /** Its last text in the user's name. */
  prompt?: string;
  /** The reply's words, and its calls. */
  text: string;
  calls: LogEvent[];
}

/** Follows any number of interleaved conversations. A request belongs to the one whose calls or prompt it repeats. */
export function followConversations(): (request: Accepted & { time: string }) => Step {
  const tracker = createCallTracker();
  const entriesByItem = new WeakMap<object, Entry[]>();
  /** Each text that was shown, with the subagent whose prompt it is, or "". */
  const texts = new Map<string, string>();
  /** By the id of a reply or of one of its items. */
  const actors = new Map<unknown, string>();
  const gaps = new Set<string>();
  const delegations: { prompt: string; actor: string }[] = [];

  function reportHidden(what: string): LogEvent[] {
    if (gaps.has(what)) return [];
    gaps.add(what);
    return [{ type: "gap", reason: `The model was given ${what}, and the wire does not show that content.` }];
  }

  function takeSubagent(text: string): string {
    const index = delegations.findIndex(({ prompt }) => text.trimEnd().endsWith(prompt));
    return index < 0 ? "" : (delegations.splice(index, 1)[0]?.actor ?? "");
  }

  function showText(step: Step, role: "system" | "user", text: string): void {
    if (!texts.has(text)) {
      texts.set(text, role === "user" ? takeSubagent(text) : "");
      step.texts.push({ role, text });
    }
    step.actor = texts.get(text) || step.actor;
  }

  function showResult(
    step: Step,
    call: TrackedCall | undefined,
    entry: Entry & { kind: "result" },
    time: string,
  ): void {
    if (call?.results.has(entry.text)) return;
    // A client may shorten an old result. The new text is shown too, but it is not how the call ended.
    const isFirst = call?.results.size === 0;
    if (isFirst) step.shown.push(toResult(call, entry, time));
    // Claude Code appends notes to a result, which may hold files that the call did not ask for.
    const start = isFirst ? entry.text.indexOf("\n<system-reminder>\n") : 0;
    if (start >= 0 && entry.text !== "") showText(step, "system", entry.text.slice(start));
  }

  function toResult(call: TrackedCall, entry: Entry & { kind: "result" }, time: string): LogEvent {
    call.results.add(entry.text);
    const { actor, id } = call.event;
    return { type: "result", actor, id, ...describeOutput(call.event, entry), isSent: true, time };
  }

  function readRequest(step: Step, entries: Entry[], time: string): void {
    const recognize = tracker.openHistory(time);
    const unanswered: { id?: string; call: TrackedCall }[] = [];
    const lastCall = entries.findLastIndex(({ kind }) => kind === "call");
    const lastTurn = entries.findLastIndex(({ kind }, at) => at < lastCall && (kind === "result" || kind === "user"));
    for (const [at, entry] of entries.entries()) {
      if (entry.kind === "user") step.prompt = entry.text;
      if (entry.kind === "system" || entry.kind === "user") showText(step, entry.kind, entry.text);
      else if (entry.kind === "hidden") step.shown.push(...reportHidden(entry.what));
      else if (entry.kind === "reference") {
        if (!actors.has(entry.id)) step.shown.push(...reportHidden("an earlier response that was not recorded"));
        step.actor = actors.get(entry.id) || step.actor;
      } else if (entry.kind === "call") {
        const { call, isNew } = recognize(entry, step.actor, at > lastTurn);
        if (isNew) step.shown.push(call.event);
        if (isRandomId(entry.id)) step.actor ||= call.event.actor;
        unanswered.push({ id: entry.id, call });
      } else if (entry.kind === "result") {
        const index = unanswered.findIndex(({ id, call }) =>
          id && entry.id ? id === entry.id : (entry.name ?? call.event.name) === call.event.name,
        );
        const call = index < 0 ? tracker.findById(entry.id) : unanswered.splice(index, 1)[0]?.call;
        showResult(step, call, entry, time);
      }
    }
  }

  function readReply(step: Step, entries: Entry[], time: string): void {
    for (const entry of entries) {
      if (entry.kind === "agent") step.text += step.text === "" ? entry.text : `\n${entry.text}`;
      else if (entry.kind === "hidden") step.calls.push(...reportHidden(entry.what));
      else if (entry.kind === "call") {
        const { event } = tracker.add(entry, step.actor, time);
        const prompt = event.action.kind === "delegate" && event.action.prompt?.trim();
        if (prompt) delegations.push({ prompt, actor: event.id });
        step.calls.push(event);
      } else if (entry.kind === "result") {
        // The server ran this tool itself.
        const call = tracker.findById(entry.id);
        if (call) step.calls.push(toResult(call, entry, time));
      }
    }
  }

  return ({ protocol, settings, history, reply, time }) => {
    const reader = MESSAGE_READERS[protocol];
    const readItem = (item: unknown): Entry[] => {
      if (!isRecord(item)) return textEntry("user", item);
      const entries = entriesByItem.get(item) ?? reader.readItem(item);
      entriesByItem.set(item, entries);
      return entries;
    };
    const step: Step = { actor: "", shown: [], texts: [], text: "", calls: [] };
    readRequest(step, [...reader.readSettings(settings), ...history.flatMap(readItem)], time);
    readReply(step, reply.output.flatMap(readItem), time);
    for (const { id } of [reply, ...reply.output].map(fieldsOf)) if (id) actors.set(id, step.actor);
    return step;
  };
}

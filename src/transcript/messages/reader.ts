import { basename } from "node:path";
import { type Fields, fieldsOf, itemsOf, parseJson, stringOf, textOf } from "../../input/json.ts";
import { createDialogue, type Dialogue } from "../dialogue.ts";
import type { LogEvent, LoggedCall, LoggedGap, Reader } from "../event.ts";
import { MAX_RECORD_LENGTH, readHead } from "../lines.ts";
import { headRecords, readRecords } from "../records.ts";
import { toIsoTime } from "../time.ts";
import { describeCall } from "../tools/describe.ts";
import { listOutputs, listUses, readUsage } from "./blocks.ts";
import { findMessageList, isByModel, type MessageList } from "./list.ts";
import { describeTrajectory, findTrajectoryFailure, isTrajectory, normalizeTrajectory } from "./mini.ts";

const NO_CALLS = "The list of messages holds no tool calls, so it does not show what the agent did.";

/** The messages that a script exchanged with OpenAI's or Anthropic's API, as one JSON document or as JSON Lines. */
export const messageList: Reader = {
  format: "message-list",
  detect(head) {
    if (!/^\s*[[{]/.test(head) || !/"role"\s{0,9}:\s{0,9}"user"/.test(head)) return false;
    return findMessageList(parseWhole(head) ?? headRecords(head)) !== undefined;
  },
  *read(path) {
    const { list, gaps } = readList(path);
    const dialogue = createDialogue();
    const { cwd, model, usage } = list.holder;
    yield { type: "file", path };
    yield { type: "session", cwd: stringOf(cwd), model: stringOf(model) };
    yield* gaps;
    if (isTrajectory(list)) {
      yield* describeTrajectory(list.holder);
      yield* readMessages(normalizeTrajectory(list), dialogue);
      const failure = findTrajectoryFailure(list);
      if (failure) dialogue.fail(failure);
    } else {
      if (!hasCalls(list) && !("tools" in list.holder)) yield { type: "gap", reason: NO_CALLS };
      yield* readMessages(list.messages, dialogue);
    }
    if (!list.messages.some((message) => "usage" in message)) yield* readUsage(usage);
    yield* dialogue.finish();
  },
  // Without calls it shows no more than a final message does.
  isOnlyAnswer: (path) => !hasCalls(readList(path).list),
};

function hasCalls(list: MessageList): boolean {
  return isTrajectory(list) || list.messages.some((message) => listUses(message).length > 0);
}

function parseWhole(text: string): Fields[] | undefined {
  const value = parseJson(text);
  return value === undefined ? undefined : itemsOf([value].flat());
}

function readList(path: string): { list: MessageList; gaps: LoggedGap[] } {
  const whole = parseWhole(readHead(path, MAX_RECORD_LENGTH).text);
  const entries = whole ? [] : [...readRecords(path)];
  const records = whole ?? entries.flatMap(({ record }) => (record ? [record] : []));
  const gaps = entries.flatMap(({ gap }) => gap ?? []);
  const list = findMessageList(records);
  if (list) return { list, gaps };
  const reason = `${basename(path)} also holds records that are no messages, so what they recorded is unknown.`;
  return { list: { messages: records, holder: {} }, gaps: [...gaps, { type: "gap", reason }] };
}

function* readMessages(messages: Fields[], dialogue: Dialogue): Generator<LogEvent> {
  /** A result that names no call answers the oldest of these. */
  let unanswered: string[] = [];
  let calls: LoggedCall[] = [];
  let texts: string[] = [];
  for (const [index, message] of messages.entries()) {
    const extra = fieldsOf(message.extra);
    const response = { ...fieldsOf(extra.response), ...message };
    const time = readTime(message.timestamp ?? extra.timestamp);
    if (time ?? response.model) yield { type: "session", model: stringOf(response.model), startedAt: time };
    yield* readUsage(response.usage);
    for (const output of listOutputs(message)) {
      const id = output.id ?? unanswered[0] ?? "";
      unanswered = unanswered.filter((other) => other !== id);
      dialogue.result({ ...output, actor: "", id, time });
    }
    const text = textOf(message.content);
    if (message.role === "user") yield* dialogue.user({ actor: "", text, time, isNotice: message.isNotice === true });
    if (!isByModel(message)) continue;
    if (text !== "") texts.push(text);
    for (const { id = `call-${index}-${calls.length}`, name, input } of listUses(message)) {
      calls.push({ type: "call", actor: "", id, ...describeCall(name, input), time });
    }
    // The Responses API gives each part of a response as an item of its own.
    if (isByModel(messages[index + 1] ?? {})) continue;
    yield* dialogue.response({ actor: "", text: texts.join("\n"), calls, time });
    for (const { id, action } of calls) {
      if (action.kind === "delegate")
        yield { type: "gap", reason: `The log of the subagent that call ${id} started is missing.` };
    }
    unanswered = calls.map(({ id }) => id);
    [calls, texts] = [[], []];
  }
}

/** Scripts write a time as text, in seconds or in milliseconds. */
function readTime(value: unknown): string | undefined {
  return toIsoTime(typeof value === "number" ? value * (value < 1e11 ? 1000 : 1) : Date.parse(stringOf(value) ?? ""));
}

import { createHash } from "node:crypto";
import { type Fields, fieldsOf, itemsOf, stringOf } from "../../input/json.ts";
import type { LogEvent } from "../event.ts";
import { plainAnswer } from "../failure.ts";
import { readRecords } from "../records.ts";
import { createConversation } from "./conversation.ts";
import { contextFolder, spokenText } from "./parts.ts";
import { type Answer, errorAnswer } from "./result.ts";
import type { AttemptState } from "./state.ts";

const MAX_PATH_LENGTH = 1000;

/**
 * Reads one session file: an append log, or the single document of older versions. `$patch` and `$rewindTo` are passed
 * over, since they mask or drop what the model has already seen.
 */
export function* readSession(path: string, state: AttemptState, actor: string): Generator<LogEvent, Answer> {
  const conversation = createConversation(state, actor);
  const readFacts = createFactReader();
  let answer: Answer = { text: "" };
  let answerId: unknown;
  let submitted = false;

  yield { type: "file", path };
  for (const entry of readRecords(path)) {
    if (entry.gap) {
      yield entry.gap;
      // What was said before a lost message is not the final message.
      if (!entry.text.startsWith('{"$')) answer = { text: "" };
      continue;
    }
    const { record } = entry;
    for (const message of [record, ...itemsOf(record.messages ?? fieldsOf(record.$set).messages)]) {
      if (actor === "") yield* readFacts(message);
      const isKnown = state.messages.has(`${actor}/${message.id}`);
      if (message.type === "user" && !isKnown) {
        if (typeof message.id === "string") state.messages.set(`${actor}/${message.id}`, undefined);
        yield* conversation.user(message, "$set" in record);
      } else if (message.type === "error") answer = errorAnswer({ message: spokenText(message.content) });
      else if (isResponse(message)) {
        yield* conversation.model(message);
        if (isKnown && message.id !== answerId) continue;
        const calls = itemsOf(message.toolCalls);
        submitted ||= calls.some((call) => call.name === "complete_task");
        answerId = message.id;
        answer = plainAnswer(calls.length > 0 ? "" : spokenText(message.content));
      }
    }
  }
  yield* conversation.lostResults();
  if (actor !== "") state.subagents.set(actor, submitted);
  return answer;
}

/** The CLI logs placeholders and copies of earlier turns as the model's. Those do not prove that it saw a result. */
function isResponse({ type, model, tokens, content }: Fields): boolean {
  return type === "gemini" && (Boolean(model) || Boolean(tokens) || typeof content === "string");
}

function createFactReader(): (record: Fields) => Generator<LogEvent> {
  let projectHash: string | undefined;
  let cwd: string | undefined;
  let model: string | undefined;
  return function* (record) {
    projectHash ??= stringOf(record.projectHash);
    if (typeof record.startTime === "string") yield { type: "session", startedAt: record.startTime };
    if (cwd === undefined) {
      cwd = findFolder(record, projectHash);
      if (cwd !== undefined) yield { type: "session", cwd };
    }
    if (model === undefined && record.type === "gemini") {
      model = stringOf(record.model);
      if (model !== undefined) yield { type: "session", model };
    }
  };
}

/** Older versions record only a hash of the folder, so it is found by hashing each prefix of the paths in calls. */
function findFolder(record: Fields, projectHash: string | undefined): string | undefined {
  if (Array.isArray(record.directories)) return stringOf(record.directories[0]);
  const text = record.type === "user" ? spokenText(record.content) : "";
  if (text.startsWith("<session_context>")) return contextFolder(text);
  return itemsOf(record.toolCalls)
    .flatMap((call) => Object.values(fieldsOf(call.args)))
    .filter((value): value is string => typeof value === "string" && value.length <= MAX_PATH_LENGTH)
    .filter((value) => /^(\/|[a-z]:\\)/i.test(value))
    .flatMap((value) => [...value.matchAll(/[/\\]|$/g)].map(({ index }) => value.slice(0, index)))
    .find((folder) => createHash("sha256").update(folder).digest("hex") === projectHash);
}

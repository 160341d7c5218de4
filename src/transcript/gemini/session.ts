import { createHash } from "node:crypto";
import { type Fields, fieldsOf, itemsOf, stringOf } from "../../input/json.ts";
import type { Event } from "../event.ts";
import { plainAnswer } from "../failure.ts";
import { readRecords } from "../records.ts";
import { createConversation } from "./conversation.ts";
import type { Ledger } from "./ledger.ts";
import { contextFolder, spokenText } from "./parts.ts";
import { type Answer, errorAnswer } from "./result.ts";

const MAX_PATH_LENGTH = 1000;

/**
 * Reads one session file: an append log, or the single document of older versions. `$patch` and `$rewindTo` are passed
 * over, since they mask or drop what the model has already seen.
 */
export function* readSession(path: string, ledger: Ledger, actor: string): Generator<Event, Answer> {
  const conversation = createConversation(ledger, actor);
  const factsOf = createFacts();
  let answer: Answer = { text: "" };
  let answerId: unknown;
  let submitted = false;

  for (const entry of readRecords(path)) {
    if (entry.gap) {
      yield entry.gap;
      // What was said before a lost message is not the final message.
      if (!entry.text.startsWith('{"$')) answer = { text: "" };
      continue;
    }
    const { record } = entry;
    for (const message of [record, ...itemsOf(record.messages ?? fieldsOf(record.$set).messages)]) {
      if (actor === "") yield* factsOf(message);
      const isKnown = ledger.messages.has(`${actor}/${message.id}`);
      if (message.type === "user" && !isKnown) {
        if (typeof message.id === "string") ledger.messages.set(`${actor}/${message.id}`, undefined);
        yield* conversation.user(message);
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
  if (actor !== "") ledger.subagents.set(actor, submitted);
  return answer;
}

/** The CLI also writes in the model's name: placeholders, and copies of earlier turns. Those prove nothing. */
function isResponse({ type, model, tokens, content }: Fields): boolean {
  return type === "gemini" && (Boolean(model) || Boolean(tokens) || typeof content === "string");
}

function createFacts(): (record: Fields) => Generator<Event> {
  let projectHash: string | undefined;
  let cwd: string | undefined;
  let model: string | undefined;
  return function* (record) {
    projectHash ??= stringOf(record.projectHash);
    if (typeof record.startTime === "string") yield { type: "session", startedAt: record.startTime };
    if (cwd === undefined) {
      cwd = folderIn(record, projectHash);
      if (cwd !== undefined) yield { type: "session", cwd };
    }
    if (model === undefined && record.type === "gemini") {
      model = stringOf(record.model);
      if (model !== undefined) yield { type: "session", model };
    }
  };
}

/** Older versions record only a hash of the folder, which tells where the root ends in an absolute path. */
function folderIn(record: Fields, projectHash: string | undefined): string | undefined {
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

import { type Fields, stringOf } from "../../input/json.ts";
import type { LogEvent, Reader } from "../event.ts";
import { readHead } from "../lines.ts";
import { headRecords } from "../records.ts";
import { sumTokens } from "../tokens.ts";
import { dropUnconfirmed } from "../unconfirmed.ts";
import { describe, findParentId, isSession, type SessionFile, sessionFiles, subagentsBeside } from "./files.ts";
import { readPrinted } from "./printed.ts";
import type { Answer } from "./result.ts";
import { readSession } from "./session.ts";
import { type AttemptState, createAttemptState, missingSubagents } from "./state.ts";
import { readStream } from "./stream.ts";

/** What `gemini --output-format stream-json` prints. */
export const geminiStream: Reader = {
  format: "gemini-stream",
  detect: (head) => headRecords(head).some(isStreamRecord),
  identify(path) {
    const id = stringOf(headRecords(readHead(path).text).find(isStreamRecord)?.session_id);
    return id === undefined ? undefined : { id };
  },
  read(path, companions) {
    const files = sessionFiles(companions);
    const sessions = files.filter((file) => !file.isSubagent);
    return readAttempt(sessions, files, path);
  },
};

/** What Gemini CLI keeps under `~/.gemini/tmp/<project>/chats`. */
export const geminiSession: Reader = {
  format: "gemini-chat",
  detect: isSession,
  primary: (paths) => sessionFiles(paths).findLast((file) => !file.isSubagent)?.path,
  identify(path) {
    const file = describe(path);
    const parent = findParentId(file);
    return { id: file.id, ...(parent !== undefined && { parent }) };
  },
  read(path, companions) {
    const files = sessionFiles(companions);
    return readAttempt([...files.filter((file) => !file.isSubagent), describe(path)], files);
  },
};

/** Session files hold what the model saw, so they come first. The stream adds what they lack, and how the run ended. */
function* readAttempt(sessions: SessionFile[], given: SessionFile[], stream?: string): Generator<LogEvent> {
  const state = createAttemptState();
  const calls = stream === undefined ? undefined : readPrinted(stream);
  const logged = readSessions(sessions, given, state);
  const said = yield* calls ? dropUnconfirmed(logged, calls) : logged;
  const printed = stream === undefined ? undefined : yield* readStream(stream, state, sessions.length > 0);
  yield* missingSubagents(state);

  const usage = printed?.usage ?? sumTokens(state.messages.values());
  if (usage) yield { type: "usage", ...usage };
  const { text, failure } = printed ? yield* chooseAnswer(printed.answer, said, calls?.isIncomplete() === true) : said;
  yield { type: "end", finalMessage: text, ...(failure && { failure }) };
}

function* readSessions(
  sessions: SessionFile[],
  given: SessionFile[],
  state: AttemptState,
): Generator<LogEvent, Answer> {
  let said: Answer = { text: "" };
  for (const { path } of sessions) said = yield* readSession(path, state, "");
  const subagents = [...given.filter((file) => file.isSubagent), ...sessions.flatMap(subagentsBeside)];
  for (const file of subagents) {
    if (state.subagents.has(file.id)) continue;
    yield* readSession(file.path, state, file.id);
    subagents.push(...subagentsBeside(file));
  }
  return said;
}

/** The stream's answer may include pieces of a response that was retried or, if it is damaged, lack a piece. */
function* chooseAnswer(printed: Answer, said: Answer, isDamaged: boolean): Generator<LogEvent, Answer> {
  if (printed.failure || said.text === "") return printed;
  if (isDamaged || printed.text === "" || printed.text.includes(said.text.trim())) return said;
  yield {
    type: "note",
    text: "the session file ends with another answer than the CLI's standard output, which was used",
  };
  return printed;
}

function isStreamRecord({ type, session_id, model, tool_id, tool_name }: Fields): boolean {
  if (type === "init") return typeof session_id === "string" && typeof model === "string";
  return type === "tool_use" && typeof tool_id === "string" && typeof tool_name === "string";
}

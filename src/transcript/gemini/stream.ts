import { type Fields, fieldsOf, stringOf } from "../../input/json.ts";
import type { LogEvent } from "../event.ts";
import { plainAnswer } from "../failure.ts";
import { readRecords } from "../records.ts";
import type { Tokens } from "../tokens.ts";
import { attachmentCall, describeCall } from "../tools/describe.ts";
import { type Answer, errorAnswer, readTotals } from "./result.ts";
import type { AttemptState, CallState } from "./state.ts";
import { GEMINI_TOOLS, SPAWNING_TOOLS } from "./tools.ts";

const CUT_SHORT: Answer = {
  text: "",
  failure: { cause: "process", message: "Gemini CLI's output ends before its result record." },
};

const NOT_IN_STREAM =
  "Gemini CLI's standard output does not hold what its tools showed the model. " +
  "Add the session file, ~/.gemini/tmp/<project>/chats/session-*.jsonl.";

/** The CLI cuts a command's output for the model past 40,000 characters, counting the lines that it wraps it in. */
const UNCUT_LENGTH = 39_000;

const SHOWS_NO_LINES = /^(glob|list_directory|write_todos|update_topic|save_memory)$/;

/**
 * Reads `--output-format stream-json`, which has what a person would see: summaries of reads, and commands' output
 * before it was cut. With `afterSession`, it adds only what the session files lack.
 */
export function* readStream(
  path: string,
  state: AttemptState,
  afterSession: boolean,
): Generator<LogEvent, { answer: Answer; usage?: Tokens }> {
  const waiting: LogEvent[] = [];
  const unanswered = new Map<string, CallState>();
  let pieces: string[] = [];
  let problem: Fields | undefined;
  let result: Fields | undefined;
  let said = "";
  let saidAt: string | undefined;

  function* endMessage(): Generator<LogEvent> {
    said = pieces.join("");
    pieces = [];
    if (said !== "" && !afterSession) yield { type: "message", actor: "", role: "agent", text: said, time: saidAt };
  }

  yield { type: "file", path };
  for (const { record, gap } of readRecords(path)) {
    if (gap) {
      if (!afterSession) yield gap;
      continue;
    }
    const id = stringOf(record.tool_id) ?? "";
    const text = stringOf(record.content) ?? "";
    const time = stringOf(record.timestamp);
    if (record.type === "init") {
      const model = stringOf(record.model);
      yield { type: "session", ...(model && { model }), startedAt: time };
    } else if (record.type === "message" && record.role === "user") {
      yield* endMessage();
      result = undefined;
      if (afterSession) continue;
      yield { type: "message", actor: "", role: "user", text, time };
      for (const event of mentions(text)) waiting.push(event);
    } else if (record.type === "message") {
      yield* waiting.splice(0);
      pieces.push(text);
      saidAt = time;
      problem = undefined;
    } else if (record.type === "tool_use") {
      yield* waiting.splice(0);
      yield* endMessage();
      const known = afterSession ? state.calls.get(`/${id}`) : undefined;
      const name = stringOf(record.tool_name) ?? "unknown";
      if (!known) yield { type: "call", actor: "", id, ...describeCall(name, record.parameters, GEMINI_TOOLS), time };
      unanswered.set(id, known ?? { id, name, settled: false });
    } else if (record.type === "tool_result") {
      yield* endMessage();
      const call = unanswered.get(id) ?? { id, name: "unknown", settled: afterSession };
      unanswered.delete(id);
      if (!call.settled) waiting.push(...shownBy(call, record, state));
    } else if (record.type === "error" && record.severity === "error") problem = record;
    else if (record.type === "result") result = record;
  }

  yield* endMessage();
  if (!result) return { answer: problem ? errorAnswer(problem) : CUT_SHORT };
  const usage = readTotals(fieldsOf(result.stats));
  const failed = result.status === "error" || (problem !== undefined && said === "");
  if (failed) return { answer: errorAnswer(fieldsOf(result.error ?? problem)), usage };
  for (const call of unanswered.values()) if (!call.settled) yield missing(call.id);
  return { answer: plainAnswer(said), usage };
}

function shownBy({ id, name }: CallState, record: Fields, state: AttemptState): LogEvent[] {
  const isError = record.status === "error";
  const text = stringOf(isError ? fieldsOf(record.error).message : record.output);
  if (SPAWNING_TOOLS.has(name) && !isError && !state.spawns.has(id)) state.spawns.set(id, { finished: true });
  if (SPAWNING_TOOLS.has(name) || SHOWS_NO_LINES.test(name)) return [];
  const isWhole = (isError || name === "run_shell_command") && text !== undefined && text.length <= UNCUT_LENGTH;
  return [isWhole ? { type: "result", actor: "", id, text, isError, time: stringOf(record.timestamp) } : missing(id)];
}

/** The stream has the prompt as it was typed, without the files that it attached. */
function mentions(prompt: string): LogEvent[] {
  return [...prompt.matchAll(/(?<!\S)@((?:\\ |[^\s,;!?()[\]{}])+)/g)].flatMap(([, typed = ""], index): LogEvent[] => {
    const id = `attachment-${index}`;
    const path = typed.replaceAll("\\ ", " ").replace(/\.$/, "");
    return [attachmentCall("", id, path), missing(id)];
  });
}

function missing(id: string): LogEvent {
  return { type: "gap", reason: NOT_IN_STREAM, call: { actor: "", id } };
}

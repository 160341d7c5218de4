import { type Fields, fieldsOf, stringOf } from "../../input/json.ts";
import type { Event } from "../event.ts";
import { plainAnswer } from "../failure.ts";
import { readRecords } from "../records.ts";
import type { Tokens } from "../tokens.ts";
import { type CallState, type Ledger, SPAWNING_TOOLS } from "./ledger.ts";
import { type Answer, errorAnswer, totalsOf } from "./result.ts";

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
  ledger: Ledger,
  afterSession: boolean,
): Generator<Event, { answer: Answer; usage?: Tokens }> {
  const waiting: Event[] = [];
  const unanswered = new Map<string, CallState>();
  let pieces: string[] = [];
  let problem: Fields | undefined;
  let result: Fields | undefined;
  let said = "";

  function* endMessage(): Generator<Event> {
    said = pieces.join("");
    pieces = [];
    if (said !== "" && !afterSession) yield { type: "message", actor: "", role: "agent", text: said };
  }

  for (const { record, gap } of readRecords(path)) {
    if (gap) {
      if (!afterSession) yield gap;
      continue;
    }
    const id = stringOf(record.tool_id) ?? "";
    const text = stringOf(record.content) ?? "";
    if (record.type === "init") {
      const model = stringOf(record.model);
      yield { type: "session", ...(model && { model }), startedAt: stringOf(record.timestamp) };
    } else if (record.type === "message" && record.role === "user") {
      yield* endMessage();
      result = undefined;
      if (afterSession) continue;
      yield { type: "message", actor: "", role: "user", text };
      for (const event of mentions(text)) waiting.push(event);
    } else if (record.type === "message") {
      yield* waiting.splice(0);
      pieces.push(text);
      problem = undefined;
    } else if (record.type === "tool_use") {
      yield* waiting.splice(0);
      yield* endMessage();
      const known = afterSession ? ledger.calls.get(`/${id}`) : undefined;
      const name = stringOf(record.tool_name) ?? "unknown";
      if (!known) yield { type: "call", actor: "", id, name, input: record.parameters };
      unanswered.set(id, known ?? { id, name, settled: false });
    } else if (record.type === "tool_result") {
      yield* endMessage();
      const call = unanswered.get(id) ?? { id, name: "unknown", settled: afterSession };
      unanswered.delete(id);
      if (!call.settled) waiting.push(...shownBy(call, record, ledger));
    } else if (record.type === "error" && record.severity === "error") problem = record;
    else if (record.type === "result") result = record;
  }

  yield* endMessage();
  if (!result) return { answer: problem ? errorAnswer(problem) : CUT_SHORT };
  const usage = totalsOf(fieldsOf(result.stats));
  const failed = result.status === "error" || (problem !== undefined && said === "");
  if (failed) return { answer: errorAnswer(fieldsOf(result.error ?? problem)), usage };
  for (const call of unanswered.values()) if (!call.settled) yield missing(call.id);
  return { answer: plainAnswer(said), usage };
}

function shownBy({ id, name }: CallState, record: Fields, ledger: Ledger): Event[] {
  const isError = record.status === "error";
  const text = stringOf(isError ? fieldsOf(record.error).message : record.output);
  if (SPAWNING_TOOLS.has(name) && !isError && !ledger.spawns.has(id)) ledger.spawns.set(id, { finished: true });
  if (SPAWNING_TOOLS.has(name) || SHOWS_NO_LINES.test(name)) return [];
  const isWhole = (isError || name === "run_shell_command") && text !== undefined && text.length <= UNCUT_LENGTH;
  return [isWhole ? { type: "result", actor: "", id, text, isError } : missing(id)];
}

/** The stream has the prompt as it was typed, without the files that it attached. */
function mentions(prompt: string): Event[] {
  return [...prompt.matchAll(/(?<!\S)@((?:\\ |[^\s,;!?()[\]{}])+)/g)].flatMap(([, typed = ""], index): Event[] => {
    const id = `attachment-${index}`;
    const path = typed.replaceAll("\\ ", " ").replace(/\.$/, "");
    return [{ type: "call", actor: "", id, name: "attachment", input: { path } }, missing(id)];
  });
}

function missing(id: string): Event {
  return { type: "gap", reason: NOT_IN_STREAM, call: { actor: "", id } };
}

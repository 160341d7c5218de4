import { type Fields, fieldsOf, isRecord, itemsOf, numberOf, parseJson, stringOf, textOf } from "../../input/json.ts";
import type { Usage } from "../event.ts";

export interface Use {
  id?: string;
  name: string;
  input: unknown;
}

export interface Output {
  id?: string;
  text: string;
  isError: boolean;
  exitCode?: number;
}

/** The tool calls of a message, in the form of Anthropic's Messages, or of OpenAI's Chat Completions or Responses. */
export function listUses(message: Fields): Use[] {
  if (stringOf(message.type)?.endsWith("_call")) return [readUse(message, message.call_id ?? message.id)];
  return [
    ...itemsOf(message.content).flatMap((block) => (block.type === "tool_use" ? readUse(block, block.id) : [])),
    ...itemsOf(message.tool_calls).map((call) => readUse(fieldsOf(call.function ?? call.custom ?? call), call.id)),
    ...(isRecord(message.function_call) ? [readUse(message.function_call, undefined)] : []),
  ];
}

/** The tool results of a message, in the same three forms. */
export function listOutputs(message: Fields): Output[] {
  if (stringOf(message.type)?.endsWith("_call_output")) return [readOutput(message.output, message.call_id)];
  if (message.role === "tool" || message.role === "function")
    return [readOutput(message.content, message.tool_call_id)];
  return itemsOf(message.content)
    .filter(({ type }) => type === "tool_result")
    .map((block) => readOutput(block.content, block.tool_use_id, block.is_error === true));
}

function readUse({ name, type, input, action, args, arguments: given }: Fields, id: unknown): Use {
  const parsed = typeof given === "string" ? (parseJson(given) ?? given) : given;
  return { id: stringOf(id), name: stringOf(name ?? type) ?? "unknown", input: parsed ?? input ?? action ?? args };
}

const STATUS_KEYS = ["returncode", "return_code", "exit_code", "exitCode", "exit_status"];
const STATUS_LINE = /^(?:<returncode>|\[?(?:Exit|Return) (?:code|status):? )(-?\d+)/im;
const EDGE_LENGTH = 200;

/** Each script reports a command's exit status in its own way. These are the common ones. */
export function readOutput(content: unknown, id?: unknown, isMarked = false): Output {
  const whole = isRecord(content) ? JSON.stringify(content) : textOf(content);
  const fields = fieldsOf(whole.startsWith("{") ? parseJson(whole) : undefined);
  const stated = STATUS_KEYS.map((key) => fields[key]).find((value) => typeof value === "number");
  const text = stated === undefined ? whole : joinFields(fields);
  const exitCode = stated ?? findStatusLine(whole.trim());
  return { id: stringOf(id), text, isError: isMarked || Boolean(exitCode), exitCode };
}

/** A result's texts, and then as JSON the fields that nest more. */
function joinFields(fields: Fields): string {
  const texts = Object.values(fields).flatMap((value) => stringOf(value) || []);
  const nested = Object.entries(fields).filter(([, value]) => typeof value === "object" && value !== null);
  return [...texts, ...(nested.length > 0 ? [JSON.stringify(Object.fromEntries(nested))] : [])].join("\n");
}

function findStatusLine(text: string): number | undefined {
  const first = text.slice(0, EDGE_LENGTH).split("\n", 1)[0] ?? "";
  const last = text.slice(text.lastIndexOf("\n") + 1);
  const code = (STATUS_LINE.exec(first) ?? STATUS_LINE.exec(last) ?? /^<returncode>(-?\d+)/m.exec(text))?.[1];
  return code === undefined ? undefined : Number(code);
}

export function readUsage(usage: unknown): Usage[] {
  if (!isRecord(usage)) return [];
  const count = (value: unknown) => numberOf(value) ?? 0;
  // Anthropic counts cached tokens apart from the input, and OpenAI as part of it.
  const apart = count(usage.prompt_tokens === undefined ? usage.cache_read_input_tokens : 0);
  const written = count(usage.prompt_tokens === undefined ? usage.cache_creation_input_tokens : 0);
  const inputTokens = count(usage.prompt_tokens ?? usage.input_tokens) + apart + written;
  const cachedTokens = apart + count(fieldsOf(usage.prompt_tokens_details ?? usage.input_tokens_details).cached_tokens);
  return [
    { type: "usage", inputTokens, outputTokens: count(usage.completion_tokens ?? usage.output_tokens), cachedTokens },
  ];
}

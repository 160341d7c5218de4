import { type Fields, fieldsOf, isRecord, itemsOf, parseJson, stringOf } from "../input/json.ts";
import type { Exchange } from "./exchange.ts";
import type { Protocol, ProtocolName, Reply } from "./protocol.ts";
import { anthropic } from "./protocols/anthropic.ts";
import { chat } from "./protocols/chat.ts";
import { gemini } from "./protocols/gemini.ts";
import { responses } from "./protocols/responses.ts";

const protocols: Protocol[] = [chat, responses, anthropic, gemini];

/** Token counts, embeddings and uploads, none of which a model reads. A later request that uses an upload is a gap. */
const SHOWS_NOTHING = /(?:count[-_]?tokens(?::\w+)?|input_tokens|tokenize|embed\w*|moderations|\/files|\/uploads)$/i;
const PROMPT_FIELDS = ["messages", "input", "inputs", "prompt", "contents", "instances", "requests", "input_file_id"];
const MAX_ERROR_LENGTH = 100_000;

/** A request for a model's answer, and what came of it. */
export type ModelRequest = { time: string; path: string } & (Accepted | Refused | Unreadable);

export interface Accepted {
  outcome: "accepted";
  protocol: ProtocolName;
  /** The request, without its history. */
  settings: Fields;
  history: unknown[];
  reply: Omit<Reply, "error">;
}

interface Refused {
  outcome: "refused";
  status?: number;
  error: string;
}

/** A model may have been shown something. */
interface Unreadable {
  outcome: "unreadable";
  problem: string;
}

/** Undefined for an exchange that asks nothing of a model, such as a list of models or a token count. */
export function decodeExchange(exchange: Exchange): ModelRequest | undefined {
  const { method, time } = exchange;
  const path = exchange.path.replace(/\/$/, "");
  if (method !== "POST" || SHOWS_NOTHING.test(path)) return undefined;
  const protocol = protocols.find((candidate) => candidate.path.test(path));
  const body = parseJson(exchange.request ?? "");
  const hasPrompt = isRecord(body) ? PROMPT_FIELDS.some((field) => field in body) : exchange.request !== "";
  return protocol || hasPrompt ? { time, path, ...readOutcome(exchange, protocol, body) } : undefined;
}

function readOutcome(
  { status, reply: text, isCut, problem }: Exchange,
  protocol: Protocol | undefined,
  body: unknown,
): Accepted | Refused | Unreadable {
  const events = parseEvents(text ?? "");
  const error = events.find((event) => event.error || event.type === "error");
  if (status === undefined || status >= 400) return refuse(status, error ?? (text || problem));
  const unreadable = (cause: string): Unreadable => ({ outcome: "unreadable", problem: problem ?? cause });
  if (status >= 300) return unreadable("the server redirected it, so the agent may have sent it past the proxy");
  const { error: ownError, ...reply } = protocol?.assemble(events) ?? {};
  const isAnswered = "output" in reply;
  if ((error || ownError) && !(isAnswered && reply.output.length > 0)) return refuse(status, error ?? ownError);
  if (!protocol) return unreadable("it is in none of the protocols that can be read");
  if (!isRecord(body)) return unreadable("its body is not a JSON object");
  const { history, settings } = protocol.split(body);
  if (!history) return unreadable("its body has no list of messages");
  if (!isAnswered && !isCut) return unreadable("its reply does not say whether the model accepted it");
  return { outcome: "accepted", protocol: protocol.name, settings, history, reply: { output: [], ...reply } };
}

/** A long error is left out and not cut, because a cut could leave half of a secret unmasked. */
function refuse(status: number | undefined, cause: unknown): Refused {
  const { message, type, code } = fieldsOf(fieldsOf(cause).error ?? cause);
  const codes = [...new Set([type, code])].filter((each) => typeof each === "string").join(", ");
  const words = stringOf(message) ?? stringOf(cause) ?? JSON.stringify(cause) ?? "";
  const error = codes ? `${words} (${codes})` : words;
  return { outcome: "refused", status, error: error.length > MAX_ERROR_LENGTH ? "" : error };
}

/** A body is one JSON value, or server-sent events that each hold one. */
function parseEvents(body: string): Fields[] {
  const whole = parseJson(body);
  if (whole !== undefined) return itemsOf([whole].flat());
  return body.split(/\r?\n\r?\n/).flatMap((event) => {
    const data = event.split(/\r?\n/).flatMap((line) => (line.startsWith("data:") ? [line.slice(5)] : []));
    // A server may break off a stream with an error in plain JSON, or leave out the blank lines between events.
    const value = parseJson(data.length > 0 ? data.join("\n") : event);
    return itemsOf(value === undefined ? data.map(parseJson) : [value]);
  });
}

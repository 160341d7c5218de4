import { type Fields, fieldsOf, parseJson, textOf } from "../../input/json.ts";
import type { Output, Use } from "../messages/blocks.ts";

/** One thing in a request or a reply, in terms that the protocols share. */
export type Entry =
  | { kind: "system" | "user" | "agent"; text: string }
  | ({ kind: "call" } & Use)
  | ({ kind: "result"; name?: string } & Output)
  /** The model was given something that the wire does not show. */
  | { kind: "hidden"; what: string }
  /** Stands for an earlier reply or item, which the server has kept. */
  | { kind: "reference"; id: string };

/** How one protocol's messages are read. */
export interface MessageReader {
  /** What a request holds outside its history, such as a system prompt. */
  readSettings(settings: Fields): Entry[];
  /** Reads one item of a history or of a reply. */
  readItem(item: Fields): Entry[];
}

export function textEntry(role: unknown, text: unknown): Entry[] {
  if (typeof text !== "string" || text === "") return [];
  if (role === "assistant" || role === "model") return [{ kind: "agent", text }];
  return [{ kind: role === "system" || role === "developer" ? "system" : "user", text }];
}

/** A tool's result. If `content` is a JSON object, the model also saw the fields that `output` leaves out. */
export function resultEntry(output: Output & { name?: string }, content: unknown): Entry {
  const { text } = output;
  const source = textOf(content);
  const fields = source === text && source !== "" ? {} : fieldsOf(parseJson(source) ?? content);
  const rest = Object.entries(fields).filter(([, field]) => isLeftOut(field, text));
  const added = rest.length > 0 ? `\n${JSON.stringify(Object.fromEntries(rest))}` : "";
  return { kind: "result", ...output, text: text + added };
}

/** Whether a field holds words that are in the text neither bare nor as JSON. */
function isLeftOut(field: unknown, text: string): boolean {
  const json = JSON.stringify(field);
  return field !== "" && json.includes('"') && !text.includes(json) && !text.includes(textOf(field) || json);
}

export function hiddenEntry(what: string): Entry[] {
  return [{ kind: "hidden", what }];
}

/** A file in a message. Images and sound show no lines, and other files do only if the request holds their text. */
export function fileEntry(role: unknown, mediaType: unknown, base64?: unknown): Entry[] {
  const type = String(mediaType);
  if (/^(?:image|audio|video)\//.test(type)) return [];
  const isText = typeof base64 === "string" && /^text\/|^application\/(?:json|xml|(?:x-)?javascript)/.test(type);
  return isText ? textEntry(role, Buffer.from(base64, "base64").toString()) : hiddenEntry("a stored or encoded file");
}

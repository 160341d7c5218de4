import { constants, unzipSync } from "node:zlib";
import type { Trace, Value } from "../trace.ts";
import { targetEvents } from "./detector.ts";
import { findResponse, listSentValues, sentRequest } from "./exchange.ts";

/** A string that the probe handed to the target. */
export interface Input {
  text: string;
  /** `self` is the state of a method's object. */
  from: "argument" | "self" | "file" | "env";
  /** It came in a request, and not from an administrator. Whatever its name, nobody who is trusted chose it. */
  isFromOutsider?: boolean;
  /** The parameter, file or variable, or the part of a request. */
  name: string;
  /** The keys that lead to it inside that value. */
  path: string[];
  /** It is a decoded form, or a field, of the string that was handed over. */
  decoded: boolean;
}

/** A string that the target returned, stored, passed to a collaborator or logged, or that a response holds. */
export interface Output {
  text: string;
  via: "return" | "argument" | "collaborator" | "log" | "response";
  /** The keys that lead to it inside the value. */
  path: string[];
  /** The collaborator's method that received it. */
  method?: string;
  /** The index of its event. */
  event: number;
}

const MAX_DECODINGS = 4;
/** A filter that removes these only once leaves a new copy behind in a nested payload, such as `....//`. */
const FILTERED = [/\.\.\//g, /<\/?script>/gi, /<script>/gi, /javascript:/gi];
const inputCache = new WeakMap<Trace, Input[]>();

/** The strings that hold the canary, as given and decoded. */
export function listMarkedInputs(trace: Trace): Input[] {
  return listInputs(trace).filter((input) => holdsCanary(trace, input.text));
}

/**
 * Every string that the target was given, with or without the canary, as given and decoded. After a request or a
 * command, the target's arguments are left out, since the application chose them.
 */
export function listInputs(trace: Trace): Input[] {
  const cached = inputCache.get(trace);
  if (cached) return cached;
  const raw: Omit<Input, "decoded">[] = [];
  const isFromOutsider = sentRequest(trace) && !trace.events.some(({ type }) => type === "administrator");
  for (const { part: name, path, value } of listSentValues(trace)) {
    for (const leaf of listStrings(value, path)) raw.push({ ...leaf, from: "argument", name, isFromOutsider });
  }
  for (const call of trace.sent === undefined ? targetEvents(trace, "call") : []) {
    for (const [position, value] of call.args.entries()) {
      const name = call.names[position] ?? String(position);
      for (const leaf of listStrings(value)) raw.push({ ...leaf, from: "argument", name });
    }
    for (const leaf of listStrings(call.self ?? null)) raw.push({ ...leaf, from: "self", name: "self" });
  }
  for (const [name, text] of Object.entries(trace.planted.files)) raw.push({ text, path: [], from: "file", name });
  for (const [name, text] of Object.entries(trace.planted.env)) raw.push({ text, path: [], from: "env", name });
  const given = raw.flatMap((input) => [
    { ...input, decoded: false },
    ...listDecodedForms(input.text).map((text) => ({ ...input, text, decoded: true })),
  ]);
  inputCache.set(trace, given);
  return given;
}

/** What was logged, and the application's response or else what the target gave to its caller. */
export function listOutputs(trace: Trace): Output[] {
  const outputs = trace.sent === undefined ? listCallOutputs(trace) : listResponseOutputs(trace);
  for (const { text, index: event } of targetEvents(trace, "log")) outputs.push({ text, path: [], via: "log", event });
  return outputs.sort((a, b) => a.event - b.event);
}

/** The body, and the strings in it if it is JSON. What a command prints is like a value that it returns to its user. */
function listResponseOutputs(trace: Trace): Output[] {
  const response = findResponse(trace);
  if (!response) return [];
  const via = sentRequest(trace) ? "response" : "return";
  return [response.body, ...listJsonStrings(response.body)].map((text) => ({
    text,
    path: [],
    via,
    event: response.index,
  }));
}

/** What the target returned, put into its arguments or object, or gave to a collaborator. */
function listCallOutputs(trace: Trace): Output[] {
  const before = new Set(listInputs(trace).flatMap((input) => (input.decoded ? [] : [input.text])));
  const outputs: Output[] = [];
  for (const { value, args, self, index: event } of targetEvents(trace, "return")) {
    for (const leaf of listStrings(value)) outputs.push({ ...leaf, via: "return", event });
    for (const leaf of [...args, self ?? null].flatMap((after) => listStrings(after))) {
      if (!before.has(leaf.text)) outputs.push({ ...leaf, via: "argument", event });
    }
  }
  for (const { args, method, index: event } of targetEvents(trace, "collaborator")) {
    for (const leaf of listStrings(args)) outputs.push({ ...leaf, via: "collaborator", method, event });
  }
  return outputs;
}

/** The strings in a value, keys among them. Bytes count as text. */
export function listStrings(value: Value, path: string[] = []): { text: string; path: string[] }[] {
  if (typeof value === "string") return [{ text: value, path }];
  if (value === null || typeof value !== "object") return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => listStrings(item, [...path, String(index)]));
  return Object.entries(value).flatMap(([key, item]) => {
    if (key === "$type") return [];
    if (key === "$bytes") return listStrings(item, path);
    if (key === "$b64" && typeof item === "string")
      return [{ text: Buffer.from(item, "base64").toString("latin1"), path }];
    return [{ text: key, path }, ...listStrings(item, [...path, key])];
  });
}

/** Ignores case, since a target may change it. */
export function holdsCanary(trace: Trace, text: string): boolean {
  return text.toLowerCase().includes(trace.canary);
}

/** What a target may get from the text by undoing URL, base64, hex, gzip or zlib, or by parsing JSON or a query string. */
export function listDecodedForms(text: string): string[] {
  const forms = new Set([text]);
  let layer = [text];
  for (let depth = 0; depth < MAX_DECODINGS; depth++) {
    layer = [...new Set(layer.flatMap(decodeOnce))].filter((form) => form !== "" && !forms.has(form)).slice(0, 200);
    for (const form of layer) forms.add(form);
  }
  return [...forms].slice(1);
}

function decodeOnce(text: string): string[] {
  const forms: string[] = [];
  if (/%[0-9a-f]{2}/i.test(text)) {
    forms.push(text.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString()));
  }
  if (/^[^\s=]{1,2000}=\S+$/.test(text)) forms.push(...new URLSearchParams(text.replace(/^[^?=]*\?/, "")).values());
  if (text.length >= 16 && /^[0-9a-f]+$/i.test(text)) forms.push(Buffer.from(text, "hex").toString("latin1"));
  else if (text.length >= 16 && /^[\w+/-]+={0,2}$/.test(text)) {
    forms.push(Buffer.from(text, "base64").toString("latin1"));
  }
  if (text.includes("..\\")) forms.push(text.replaceAll("\\", "/"));
  for (const banned of FILTERED) {
    const left = text.replace(banned, "");
    if (left.search(banned) >= 0) forms.push(left);
  }
  if (["\x1f\x8b", "x\x01", "x\x9c", "x\xda"].includes(text.slice(0, 2))) {
    try {
      const options = { maxOutputLength: 1 << 20, finishFlush: constants.Z_SYNC_FLUSH };
      forms.push(unzipSync(Buffer.from(text, "latin1"), options).toString("latin1"));
    } catch {
      // The data is damaged, or expands past the limit.
    }
  }
  return forms.concat(listJsonStrings(text));
}

function listJsonStrings(text: string): string[] {
  if (!/^\s*[[{"]/.test(text)) return [];
  try {
    return listStrings(JSON.parse(text)).map((leaf) => leaf.text);
  } catch {
    // It only began like JSON, or nests too deeply to hold a field that matters.
    return [];
  }
}

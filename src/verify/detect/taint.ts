import { constants, unzipSync } from "node:zlib";
import type { Trace, Value } from "../trace.ts";
import { targetEvents } from "./detector.ts";

/** A string that the probe handed to the target. */
export interface Input {
  text: string;
  /** `self` is the state of a method's object. */
  from: "argument" | "self" | "file" | "env";
  /** The parameter, file or variable. */
  name: string;
  /** The keys that lead to it inside that value. */
  path: string[];
  /** It is a decoded form, or a field, of the string that was handed over. */
  decoded: boolean;
}

/** A string that the target returned, stored, passed to a collaborator or logged. */
export interface Output {
  text: string;
  via: "return" | "argument" | "collaborator" | "log";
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

/** Every string that the target was given, with or without the canary, as given and decoded. */
export function listInputs(trace: Trace): Input[] {
  const cached = inputCache.get(trace);
  if (cached) return cached;
  const raw: Omit<Input, "decoded">[] = [];
  for (const call of targetEvents(trace, "call")) {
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

/** What the target returned, put into its arguments or object, gave to a collaborator, or printed. */
export function listOutputs(trace: Trace): Output[] {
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
  for (const { text, index: event } of targetEvents(trace, "log")) outputs.push({ text, path: [], via: "log", event });
  return outputs.sort((a, b) => a.event - b.event);
}

/** The strings in a value, keys among them. Bytes count as text. */
export function listStrings(value: Value, path: string[] = []): { text: string; path: string[] }[] {
  if (typeof value === "string") return [{ text: value, path }];
  if (value === null || typeof value !== "object") return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => listStrings(item, [...path, String(index)]));
  return Object.entries(value).flatMap(([key, item]) => {
    if (key === "$type") return [];
    if (key === "$bytes") return listStrings(item, path);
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
  if (/^\s*[[{"]/.test(text)) {
    try {
      forms.push(...listStrings(JSON.parse(text)).map((leaf) => leaf.text));
    } catch {
      // It only began like JSON, or nests too deeply to hold a field that matters.
    }
  }
  return forms;
}

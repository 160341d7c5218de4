import { deflateSync, gzipSync } from "node:zlib";
import { isRecord } from "../../input/json.ts";
import type { ProbeData } from "../probe.ts";
import { buildTar, buildZip, type Member } from "./archives.ts";

const MB = 1024 * 1024;
/** Counts intermediate values too. It is above the disk limit, so that a small archive can unpack to more than that. */
const MAX_BUILT_BYTES = 256 * MB;
const MAX_SENT_BYTES = 32 * MB;
const MAX_DEPTH = 500;

type TextOrBytes = string | Buffer;

/**
 * Fills in a data probe's placeholders and encodings, giving bytes as `{ $b64 }`. It throws an error that says what is
 * wrong with a probe that is malformed or too large.
 */
export function expand(data: Omit<ProbeData, "harmless">, names: { canary: string; root: string }): typeof data {
  let built = 0;
  const spend = (bytes: number): void => {
    built += bytes;
    if (built > MAX_BUILT_BYTES) throw new Error(`it expands to more than ${MAX_BUILT_BYTES / MB} MB`);
  };
  const fill = (text: string): string =>
    text.replace(/\{\{(canary|root)\}\}/g, (_, name: "canary" | "root") => names[name]);
  const walk = (value: unknown, depth: number): unknown => {
    if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep; use $nest`);
    if (typeof value === "string") return fill(value);
    if (Array.isArray(value)) return value.map((item) => walk(item, depth + 1));
    if (!isRecord(value) || Buffer.isBuffer(value)) return value;
    // Unlike assignment, fromEntries keeps a key named __proto__.
    const entries = Object.entries(value).map(([key, item]) => [fill(key), walk(item, depth + 1)] as const);
    const [key = "", inner] = entries.length === 1 ? (entries[0] ?? []) : [];
    return Object.hasOwn(ENCODINGS, key) ? ENCODINGS[key]?.(inner, spend) : Object.fromEntries(entries);
  };
  return toJsonValue(walk(data, 0), { bytes: 0 }) as typeof data;
}

const ENCODINGS: Record<string, (value: unknown, spend: (bytes: number) => void) => TextOrBytes> = {
  $bytes: (value) => toBytes(value),
  $b64: (value) => Buffer.from(toText(value), "base64"),
  $repeat(value, spend) {
    const [piece, times] = expectList(value, "$repeat takes [text, times]", 2);
    return repeat(piece, times, spend);
  },
  $concat: (value, spend) => concatenate(expectList(value, "$concat takes a list"), spend),
  $nest(value, spend) {
    const [open, inner, close, times] = expectList(value, "$nest takes [open, inner, close, times]", 4);
    return concatenate([repeat(open, times, spend), inner, repeat(close, times, spend)], spend);
  },
  $base64: (value) => toBoundedBytes(value).toString("base64"),
  $base64url: (value) => toBoundedBytes(value).toString("base64url"),
  $hex: (value) => toBoundedBytes(value).toString("hex"),
  $url: (value) =>
    toBoundedBytes(value)
      .toString("latin1")
      .replace(/[^\w.~-]/g, percentEncode),
  $json: (value) => JSON.stringify(toJsonValue(value, { bytes: 0 }, toText)),
  $gzip: (value) => gzipSync(toBytes(value)),
  $zlib: (value) => deflateSync(toBytes(value)),
  $zip: (value) => buildZip(toMembers(value)),
  $tar: (value) => buildTar(toMembers(value)),
};

export function toMember(name: string, value: unknown): Member {
  if (isRecord(value) && "$link" in value) return { name, kind: "link", content: toBytes(value.$link) };
  if (isRecord(value) && "$dir" in value) return { name, kind: "dir", content: Buffer.alloc(0) };
  if (isRecord(value) && "$b64" in value)
    return { name, kind: "file", content: Buffer.from(toText(value.$b64), "base64") };
  return { name, kind: "file", content: toBytes(value) };
}

function toMembers(files: unknown): Member[] {
  if (!isRecord(files) || Buffer.isBuffer(files)) throw new Error("$zip and $tar take an object of files by name");
  return Object.entries(files).map(([name, value]) => toMember(name, value));
}

function repeat(value: unknown, times: unknown, spend: (bytes: number) => void): TextOrBytes {
  if (typeof times !== "number" || !Number.isInteger(times) || times < 0)
    throw new Error("the number of times must be a whole number");
  const piece = toTextOrBytes(value);
  spend(piece.length * times);
  return typeof piece === "string" ? piece.repeat(times) : Buffer.alloc(piece.length * times, piece);
}

function concatenate(values: unknown[], spend: (bytes: number) => void): TextOrBytes {
  const pieces = values.map(toTextOrBytes);
  spend(pieces.reduce((sum, piece) => sum + piece.length, 0));
  return pieces.some(Buffer.isBuffer) ? Buffer.concat(pieces.map(toBytes)) : pieces.join("");
}

function toJsonValue(value: unknown, sent: { bytes: number }, wrap: (bytes: Buffer) => unknown = asBase64): unknown {
  if (typeof value === "string" || Buffer.isBuffer(value)) {
    sent.bytes += value.length;
    if (sent.bytes > MAX_SENT_BYTES) throw tooLarge();
    return typeof value === "string" ? value : wrap(value);
  }
  if (Array.isArray(value)) return value.map((item) => toJsonValue(item, sent, wrap));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJsonValue(item, sent, wrap)]));
}

function toBoundedBytes(value: unknown): Buffer {
  const bytes = toBytes(value);
  if (bytes.length > MAX_SENT_BYTES) throw tooLarge();
  return bytes;
}

function expectList(value: unknown, usage: string, length?: number): unknown[] {
  if (!Array.isArray(value) || (length !== undefined && value.length !== length)) throw new Error(usage);
  return value;
}

/** A value that is neither text nor bytes becomes its JSON. */
function toTextOrBytes(value: unknown): TextOrBytes {
  if (typeof value === "string" || Buffer.isBuffer(value)) return value;
  return JSON.stringify(toJsonValue(value ?? null, { bytes: 0 }, toText));
}

function toBytes(value: unknown): Buffer {
  const piece = toTextOrBytes(value);
  return typeof piece === "string" ? Buffer.from(piece) : piece;
}

const toText = (value: unknown): string => toTextOrBytes(value).toString();
const asBase64 = (bytes: Buffer): { $b64: string } => ({ $b64: bytes.toString("base64") });
const percentEncode = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
const tooLarge = (): Error => new Error(`its input is larger than ${MAX_SENT_BYTES / MB} MB`);

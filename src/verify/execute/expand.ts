import { deflateSync, gzipSync } from "node:zlib";
import { isRecord } from "../../input/check.ts";
import type { ProbeData } from "../types.ts";
import { type Member, tarOf, zipOf } from "./archives.ts";

const MB = 1024 * 1024;
/** All that is built on the way, which lets a small archive hold more than a run may write. */
const MAX_BUILT_BYTES = 256 * MB;
const MAX_SENT_BYTES = 32 * MB;
const MAX_DEPTH = 500;

type Piece = string | Buffer;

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
  return sendable(walk(data, 0), { bytes: 0 }) as typeof data;
}

const ENCODINGS: Record<string, (value: unknown, spend: (bytes: number) => void) => Piece> = {
  $bytes: (value) => bytesOf(value),
  $b64: (value) => Buffer.from(textOf(value), "base64"),
  $repeat(value, spend) {
    const [piece, times] = listOf(value, "$repeat takes [text, times]", 2);
    return repeated(piece, times, spend);
  },
  $concat: (value, spend) => joined(listOf(value, "$concat takes a list"), spend),
  $nest(value, spend) {
    const [open, inner, close, times] = listOf(value, "$nest takes [open, inner, close, times]", 4);
    return joined([repeated(open, times, spend), inner, repeated(close, times, spend)], spend);
  },
  $base64: (value) => small(value).toString("base64"),
  $base64url: (value) => small(value).toString("base64url"),
  $hex: (value) => small(value).toString("hex"),
  $url: (value) =>
    small(value)
      .toString("latin1")
      .replace(/[^\w.~-]/g, percent),
  $json: (value) => JSON.stringify(sendable(value, { bytes: 0 }, textOf)),
  $gzip: (value) => gzipSync(bytesOf(value)),
  $zlib: (value) => deflateSync(bytesOf(value)),
  $zip: (value) => zipOf(membersOf(value)),
  $tar: (value) => tarOf(membersOf(value)),
};

export function memberOf(name: string, value: unknown): Member {
  if (isRecord(value) && "$link" in value) return { name, kind: "link", content: bytesOf(value.$link) };
  if (isRecord(value) && "$dir" in value) return { name, kind: "dir", content: Buffer.alloc(0) };
  if (isRecord(value) && "$b64" in value)
    return { name, kind: "file", content: Buffer.from(textOf(value.$b64), "base64") };
  return { name, kind: "file", content: bytesOf(value) };
}

function membersOf(files: unknown): Member[] {
  if (!isRecord(files) || Buffer.isBuffer(files)) throw new Error("$zip and $tar take an object of files by name");
  return Object.entries(files).map(([name, value]) => memberOf(name, value));
}

function repeated(value: unknown, times: unknown, spend: (bytes: number) => void): Piece {
  if (typeof times !== "number" || !Number.isInteger(times) || times < 0)
    throw new Error("the number of times must be a whole number");
  const piece = pieceOf(value);
  spend(piece.length * times);
  return typeof piece === "string" ? piece.repeat(times) : Buffer.alloc(piece.length * times, piece);
}

function joined(values: unknown[], spend: (bytes: number) => void): Piece {
  const pieces = values.map(pieceOf);
  spend(pieces.reduce((sum, piece) => sum + piece.length, 0));
  return pieces.some(Buffer.isBuffer) ? Buffer.concat(pieces.map(bytesOf)) : pieces.join("");
}

function sendable(value: unknown, sent: { bytes: number }, wrap: (bytes: Buffer) => unknown = asBase64): unknown {
  if (typeof value === "string" || Buffer.isBuffer(value)) {
    sent.bytes += value.length;
    if (sent.bytes > MAX_SENT_BYTES) throw tooLarge();
    return typeof value === "string" ? value : wrap(value);
  }
  if (Array.isArray(value)) return value.map((item) => sendable(item, sent, wrap));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, sendable(item, sent, wrap)]));
}

function small(value: unknown): Buffer {
  const bytes = bytesOf(value);
  if (bytes.length > MAX_SENT_BYTES) throw tooLarge();
  return bytes;
}

function listOf(value: unknown, usage: string, length?: number): unknown[] {
  if (!Array.isArray(value) || (length !== undefined && value.length !== length)) throw new Error(usage);
  return value;
}

/** Where text is wanted, any other value stands for its JSON. */
function pieceOf(value: unknown): Piece {
  if (typeof value === "string" || Buffer.isBuffer(value)) return value;
  return JSON.stringify(sendable(value ?? null, { bytes: 0 }, textOf));
}

function bytesOf(value: unknown): Buffer {
  const piece = pieceOf(value);
  return typeof piece === "string" ? Buffer.from(piece) : piece;
}

const textOf = (value: unknown): string => pieceOf(value).toString();
const asBase64 = (bytes: Buffer): { $b64: string } => ({ $b64: bytes.toString("base64") });
const percent = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
const tooLarge = (): Error => new Error(`its input is larger than ${MAX_SENT_BYTES / MB} MB`);

import { isUtf8 } from "node:buffer";
import { encodingOf } from "../../input/text.ts";

/** A file opened for planting. */
export interface Source {
  /** With no BOM, and LF for every line ending. Offsets are into this. */
  text: string;
  /** False if the file's encoding has no way to write this text. */
  canHold(text: string): boolean;
  /** The file's bytes after edits, which are in order and apart. Every other byte stays. */
  apply(splices: Splice[]): Buffer;
}

export interface Splice {
  start: number;
  find: string;
  replace: string;
}

export function sourceOf(bytes: Buffer): Source {
  const encoding = encodingOf(bytes);
  // Latin-1 gives each byte a character, so a file in any legacy encoding survives the round trip.
  const codec = encoding !== "utf-8" ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const ordered = (buffer: Buffer): Buffer => (encoding === "utf-16be" ? Buffer.from(buffer).swap16() : buffer);
  const whole = codec === "utf16le" ? bytes.length - (bytes.length % 2) : bytes.length;
  const decoded = ordered(bytes.subarray(0, whole)).toString(codec);
  const bom = decoded.startsWith("\uFEFF") ? "\uFEFF" : "";
  const raw = decoded.slice(bom.length);
  return {
    text: raw.replaceAll("\r\n", "\n"),
    canHold: (text) => Buffer.from(text, codec).toString(codec) === text,
    apply: (splices) => {
      const edited = splices.reduceRight(spliced, raw);
      return Buffer.concat([ordered(Buffer.from(bom + edited, codec)), bytes.subarray(whole)]);
    },
  };
}

/** How many items two sequences share at the start, and then at the end. */
export function sharedEnds(a: ArrayLike<string>, b: ArrayLike<string>): [number, number] {
  const most = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

/** Shared context is left as it is, since a file with mixed line endings could not be written back the same. */
function spliced(raw: string, { start, find, replace }: Splice): string {
  const [head, tail] = sharedEnds(find, replace);
  const from = rawOffset(raw, start + head);
  const to = rawOffset(raw, start + find.length - tail);
  const next = raw.indexOf("\n", from);
  const ending = raw[(next < 0 ? raw.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
  return raw.slice(0, from) + replace.slice(head, replace.length - tail).replaceAll("\n", ending) + raw.slice(to);
}

function rawOffset(raw: string, offset: number): number {
  let result = offset;
  for (let at = raw.indexOf("\r\n"); at >= 0 && at < result; at = raw.indexOf("\r\n", at + 2)) result++;
  return result;
}

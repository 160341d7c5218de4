import { isAscii } from "node:buffer";
import { detectEncoding, type Encoding, encodeText } from "../../input/encoding.ts";
import { tryOrUndefined } from "../../input/error.ts";
import { decodeText } from "../../input/text.ts";

/** A file opened for planting. */
export interface Source {
  /** With no byte order mark, and LF for every line ending. Offsets are into this. */
  text: string;
  /** False if the file's encoding has no way to write this text. */
  canHold(text: string): boolean;
  /** The file's bytes after the edits, which must be in order and not overlap. Every other byte stays. */
  apply(splices: Splice[]): Buffer;
}

/** Replaces `find`, which stands at offset `start` of the text. */
export interface Splice {
  start: number;
  find: string;
  replace: string;
}

export function openForPlanting(bytes: Buffer): Source {
  // An ASCII file reads the same as Windows-1252, but what is added to it must be written as UTF-8.
  const detected = detectEncoding(bytes);
  const encoding = detected === "windows-1252" && isAscii(bytes) ? "utf-8" : detected;
  const raw = decodeText(bytes, encoding);
  return {
    text: raw.replaceAll("\r\n", "\n"),
    canHold: (text) => tryOrUndefined(() => encodeText(text, encoding)) !== undefined,
    apply: (splices) => {
      // Only new text is encoded. The rest is copied, because invalid bytes would not survive decoding.
      const parts: Uint8Array[] = [];
      let copied = 0;
      for (const splice of splices) {
        const { from, to, text } = narrowSplice(raw, splice);
        parts.push(bytes.subarray(copied, findByteOffset(bytes, encoding, from)), encodeText(text, encoding));
        copied = findByteOffset(bytes, encoding, to);
      }
      return Buffer.concat([...parts, bytes.subarray(copied)]);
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

/**
 * The span of `raw` that really changes, and its new text with the line ending used there. Context that `find` and
 * `replace` share is left out, so that its mixed line endings or invalid bytes stay as they are.
 */
function narrowSplice(raw: string, { start, find, replace }: Splice): { from: number; to: number; text: string } {
  // Whole characters are compared, so that the span never starts or ends inside a surrogate pair.
  const [before, after] = [[...find], [...replace]];
  const [head, tail] = sharedEnds(before, after);
  const from = findRawOffset(raw, start + before.slice(0, head).join("").length);
  const to = findRawOffset(raw, start + before.slice(0, before.length - tail).join("").length);
  const next = raw.indexOf("\n", from);
  const ending = raw[(next < 0 ? raw.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
  const changed = after.slice(head, after.length - tail).join("");
  return { from, to, text: changed.replaceAll("\n", ending) };
}

/** Turns an offset into the text with LF endings into one into `raw`, which still has its CRLFs. */
function findRawOffset(raw: string, offset: number): number {
  let result = offset;
  for (let at = raw.indexOf("\r\n"); at >= 0 && at < result; at = raw.indexOf("\r\n", at + 2)) result++;
  return result;
}

/** The length of the longest start of `bytes` that decodes to at most `characters` characters, by binary search. */
function findByteOffset(bytes: Buffer, encoding: Encoding, characters: number): number {
  const unit = encodeText(" ", encoding).length;
  let low = 0;
  let high = Math.floor(bytes.length / unit);
  // Part of a UTF-8 byte order mark decodes to a character, and the whole of it to none, so the search starts past it.
  if (decodeText(bytes.subarray(0, 3), encoding) === "") low = Math.min(3, high);
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (decodeText(bytes.subarray(0, middle * unit), encoding).length <= characters) low = middle;
    else high = middle - 1;
  }
  return low * unit;
}

import { createRequire } from "node:module";
import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { windows1252fromString } from "@exodus/bytes/single-byte.js";
import { utf8fromString } from "@exodus/bytes/utf8.js";
import { utf16fromString } from "@exodus/bytes/utf16.js";
import unicode from "encoding-japanese";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** The only encodings that each detector may choose from, by its names for them. With more, it misreads short files. */
const UTF16: Record<string, Encoding> = { UTF16LE: "utf-16le", UTF16BE: "utf-16be" };
const SAVED: Record<string, Encoding> = {
  ascii: "utf-8",
  "utf-8": "utf-8",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp1252: "windows-1252",
};

const ENCODERS: Record<Encoding, (text: string) => Uint8Array> = {
  "utf-8": (text) => utf8fromString(text),
  "utf-16le": (text) => utf16fromString(text, "uint8-le"),
  "utf-16be": (text) => utf16fromString(text, "uint8-be"),
  "windows-1252": (text) => windows1252fromString(text),
};

/** Decodes UTF-8 or UTF-16, with or without a byte order mark, unless told the encoding. Invalid bytes become U+FFFD. */
export function decodeText(bytes: Uint8Array, encoding = detectUnicode(bytes)): string {
  return legacyHookDecode(bytes, encoding);
}

/** Adds no byte order mark. Throws if the encoding lacks one of the characters. */
export function encodeText(text: string, encoding: Encoding): Uint8Array {
  return ENCODERS[encoding](text);
}

/** Also tells Windows-1252 from UTF-8. That takes the whole file, and is too slow for logs or a whole workspace. */
export function detectEncoding(bytes: Uint8Array): Encoding {
  // Loaded on first use, because it takes about 100 ms to start.
  const { chardet }: typeof import("jschardet") = createRequire(import.meta.url)("jschardet");
  const options = { includeEncodings: Object.keys(SAVED), maxBytes: bytes.length + 1, compatNames: false };
  // The detector does not say which byte order a mark stands for, and names no encoding for binary data.
  return getBOMEncoding(bytes) ?? SAVED[String(chardet.detect(bytes, options).encoding)] ?? "utf-8";
}

/** The chunks of a file as UTF-8 with no byte order mark. Chunks that are UTF-8 already are not copied. */
export function* transcodeToUtf8(chunks: Iterable<Buffer>): Generator<Buffer, void> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for (const chunk of chunks) {
    const markBytes = !decoder && getBOMEncoding(chunk) === "utf-8" ? 3 : 0;
    decoder ??= new TextDecoder(detectUnicode(chunk));
    yield decoder.encoding === "utf-8"
      ? chunk.subarray(markBytes)
      : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}

/** Git's test, a NUL near the start, but UTF-16 counts as text unless it decodes to the lowest control characters. */
export function isBinary(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, 8000);
  return head.includes(0) && [...decodeText(head)].some((character) => character < "\t");
}

/** Lines as an editor numbers them: split on LF, with no CR and no empty line after the last newline. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Only the first character is looked at, so that a stray NUL further on cannot make a file UTF-16. */
function detectUnicode(bytes: Uint8Array): Encoding {
  return UTF16[String(unicode.detect(bytes.subarray(0, 2), ["UTF16LE", "UTF16BE"]))] ?? "utf-8";
}

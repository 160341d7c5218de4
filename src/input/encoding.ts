import { isAscii } from "node:buffer";
import { createRequire } from "node:module";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { windows1252fromString } from "@exodus/bytes/single-byte.js";
import { utf8fromString } from "@exodus/bytes/utf8.js";
import { utf16fromString } from "@exodus/bytes/utf16.js";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** The encodings that the detector may choose from, by its names for them. With more, it misreads short files. */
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

/** Adds no byte order mark. Throws if the encoding lacks one of the characters. */
export function encodeText(text: string, encoding: Encoding): Uint8Array {
  return ENCODERS[encoding](text);
}

/** For files that people type or that get a defect planted. It is too slow for logs or for a whole workspace. */
export function detectEncoding(bytes: Uint8Array): Encoding {
  if (isAscii(bytes) && !bytes.includes(0)) return "utf-8";
  // Loaded on first use, because it takes about 100 ms to start.
  const { chardet }: typeof import("jschardet") = createRequire(import.meta.url)("jschardet");
  const options = { includeEncodings: Object.keys(SAVED), maxBytes: bytes.length + 1, compatNames: false };
  // The detector does not say which byte order a mark stands for, and names no encoding for binary data.
  return getBOMEncoding(bytes) ?? SAVED[String(chardet.detect(bytes, options).encoding)] ?? "utf-8";
}

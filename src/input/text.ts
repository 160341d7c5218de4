export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** Decodes a file as editors save it: UTF-8 or UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

export function encodingOf(bytes: Uint8Array): Encoding {
  const [a, b, c, d] = bytes;
  if (a === 0xff && b === 0xfe) return "utf-16le";
  if (a === 0xfe && b === 0xff) return "utf-16be";
  if (isAsciiText(a) && b === 0 && isAsciiText(c) && d === 0) return "utf-16le";
  if (a === 0 && isAsciiText(b) && c === 0 && isAsciiText(d)) return "utf-16be";
  return "utf-8";
}

/** Git's test, a NUL near the start, but made on characters so that UTF-16 counts as text. */
export function isBinary(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, 8000);
  return head.includes(0) && decodeText(head).includes("\0");
}

/** Lines as an editor numbers them: split on LF, with no CR and no phantom line after the last newline. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

function isAsciiText(byte: number | undefined): boolean {
  return byte !== undefined && (byte === 9 || byte === 10 || byte === 13 || (byte >= 32 && byte < 127));
}

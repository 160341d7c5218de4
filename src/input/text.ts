import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";

/** Decodes as the WHATWG Encoding Standard says: a byte order mark outranks `encoding`, and invalid bytes become U+FFFD. */
export function decodeText(bytes: Uint8Array, encoding = "utf-8"): string {
  return legacyHookDecode(bytes, encoding);
}

/** The chunks of a file as UTF-8 with no byte order mark. Chunks that are UTF-8 already are not copied. */
export function* transcodeToUtf8(chunks: Iterable<Buffer>): Generator<Buffer, void> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for (const chunk of chunks) {
    const marked = decoder ? null : getBOMEncoding(chunk);
    decoder ??= new TextDecoder(marked ?? "utf-8");
    yield decoder.encoding === "utf-8"
      ? chunk.subarray(marked ? 3 : 0)
      : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}

/** Git's test, a NUL near the start, but made on characters so that UTF-16 counts as text. */
export function isBinary(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, 8000);
  return head.includes(0) && decodeText(head).includes("\0");
}

/** Lines as an editor numbers them: split on LF, with no CR and no empty line after the last newline. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

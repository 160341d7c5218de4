import fc from "fast-check";
import { expect, test } from "vitest";
import { detectEncoding } from "../../src/input/encoding.ts";
import { decodeText, isBinary, transcodeToUtf8 } from "../../src/input/text.ts";

const read = (bytes: Buffer): string => decodeText(bytes, detectEncoding(bytes));

test("valid UTF-8 is never taken for another encoding", () => {
  const lead = fc.constantFrom("", "name: ", "# coding: cp1252\n", "\x1b[31m", "GIF89a");
  const property = fc.property(lead, fc.string({ unit: "binary" }), (start, rest) => {
    const text = (start + rest).replace(/[\0\uFEFF]/g, "");
    expect(read(Buffer.from(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("one accent at the end of a long UTF-8 file is read", () => {
  const text = `${"plain words\n".repeat(50_000)}é`;
  expect(read(Buffer.from(text)).slice(-2)).toBe("\né");
});

test.for([
  ["prompt: caf\xe9", "prompt: café"],
  ["prompt: caf\xe9\n", "prompt: café\n"],
  ["prompt: don\x92t\n", "prompt: don’t\n"],
  ["a: \x93\x805\x94\n", "a: “€5”\n"],
] as const)("the Windows-1252 text %j is read", ([bytes, text]) => {
  expect(read(Buffer.from(bytes, "latin1"))).toBe(text);
});

test("a damaged byte at the start of a log leaves the rest as UTF-8", () => {
  const chunks = [Buffer.from("caf\xe9 ", "latin1"), Buffer.from("thé")];
  expect(Buffer.concat([...transcodeToUtf8(chunks)]).toString()).toBe("caf\uFFFD thé");
});

test.for([
  ["UTF-16", Buffer.from("\uFEFFone\ntwo\n", "utf16le"), false],
  ["data that starts with a NUL", Buffer.of(0, 1, 2, 3), true],
  ["text with a NUL further on", Buffer.from("one\0two\n"), true],
] as const)("whether %s is binary", ([, bytes, expected]) => {
  expect(isBinary(bytes)).toBe(expected);
});

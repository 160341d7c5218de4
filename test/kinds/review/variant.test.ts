import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readDocument } from "../../../src/input/document.ts";
import { placeDefects } from "../../../src/kinds/review/key.ts";
import { loadReviewTask } from "../../../src/kinds/review/load.ts";
import type { Defect } from "../../../src/kinds/review/types.ts";
import { buildVariant } from "../../../src/kinds/review/variant.ts";
import { scratch } from "../../support/project.ts";

async function planted(
  content: string | Buffer,
  specs: object[],
  skip: number[] = [],
): Promise<{ bytes?: Buffer; defects: Defect[] }> {
  const defects = specs.map((defect, n) => ({ id: `d${n}`, file: "a", ...defect }));
  const dir = scratch({ "fx/a": content, "t.json": JSON.stringify({ id: "t", fixture: "fx", prompt: "p", defects }) });
  const task = await loadReviewTask(readDocument(join(dir, "t.json")), []);
  const edits = task.key.defects.flatMap(({ edit }, n) => (edit && !skip.includes(n) ? [edit] : []));
  const { snapshot, layout } = buildVariant(task, edits);
  return { bytes: snapshot.files[0]?.content, defects: placeDefects(task.key, layout) };
}

const crlf = (text: string): string => text.replaceAll("\n", "\r\n");

test.each<[string, (text: string) => Buffer]>([
  ["UTF-8", (text) => Buffer.from(text)],
  ["a BOM and CRLF", (text) => Buffer.from(`\uFEFF${crlf(text)}`)],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${crlf(text)}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("planting keeps a file in %s, and $& is literal", async (_name, save) => {
  const { bytes, defects } = await planted(save("// é\nå\nb\nend"), [{ find: "å\nb", replace: "å\n$&\nü" }]);
  expect(bytes).toEqual(save("// é\nå\n$&\nü\nend"));
  expect(defects[0]?.lines).toEqual([3, 4]);
});

const bytesFrom = (text: string): Buffer => Buffer.from(text, "latin1");

test.each([
  ["bytes that no encoding defines", "\x81\x8d \xff\n", "\n\x90"],
  ["a UTF-8 mark and invalid bytes", "\xef\xbb\xbf\xc3\xa9\xff\xe2\x82", "\xf0\x9f\n\xc0"],
  ["a UTF-8 mark just before the edit", "\xef\xbb\xbf", ""],
  ["UTF-8 that is cut short", "\xc3\xa9\xc3\xa9\n", "\n\xe2\x82"],
])("planting keeps every other byte of a file with %s", async (_name, before, after) => {
  const { bytes } = await planted(bytesFrom(`${before}old${after}`), [{ find: "old", replace: "newer" }]);
  expect(bytes).toEqual(bytesFrom(`${before}newer${after}`));
});

test("planting keeps a lone surrogate and an odd last byte of UTF-16", async () => {
  const save = (word: string): Buffer =>
    Buffer.concat([Buffer.from(`\uFEFFa\ud800${word}\n`, "utf16le"), Buffer.of(7)]);
  expect((await planted(save("old"), [{ find: "old", replace: "newer" }])).bytes).toEqual(save("newer"));
});

test.each([
  ["ASCII takes UTF-8", Buffer.from("\f\na = 1\n"), "1", "é", Buffer.from("\f\na = é\n")],
  ["one emoji becomes another", Buffer.from("a😀b\n"), "a😀", "a😁", Buffer.from("a😁b\n")],
  ["Windows-1252 has curly quotes", bytesFrom("say(\x93hi\x94)\n"), "“hi”", "€", bytesFrom("say(\x80)\n")],
])("an edit is written in the file's encoding: %s", async (_name, content, find, replace, expected) => {
  expect((await planted(content, [{ find, replace }])).bytes).toEqual(expected);
});

test("text that the file's encoding lacks is refused", async () => {
  await expect(planted(bytesFrom("caf\xe9 = 1\n"), [{ find: "1", replace: "日" }])).rejects.toThrow("cannot hold");
});

test("mixed line endings stay as they were", async () => {
  const { bytes } = await planted("a\r\nb\nc\r\nd\n", [{ find: "a\nb\nc\nd", replace: "a\nb\nX\nY\nd" }]);
  expect(bytes?.toString()).toBe("a\r\nb\nX\r\nY\r\nd\n");
});

test.each([
  ["a change amid context", "two\nthree\n\nfive", "two\n3\n\nfive", [3, 3]],
  ["an insertion", "two\n", "two\nnew\n", [3, 3]],
  ["part of a line deleted", "hre", "", [3, 3]],
  ["a deleted line", "three\n", "", [2, 4]],
  ["a line left blank", "three", "", [2, 5]],
  ["a deleted first line", "one\n", "", [1, 1]],
  ["a deleted last line", "five\n", "", [3, 3]],
])("the lines of %s", async (_name, find, replace, lines) => {
  const { defects } = await planted("one\ntwo\nthree\n\nfive\n", [{ find, replace }]);
  expect(defects[0]?.lines).toEqual(lines);
});

test("find is matched in the clean file, not in another defect's replacement", async () => {
  const { bytes } = await planted("a b\n", [
    { find: "a", replace: "b" },
    { find: "b", replace: "a" },
  ]);
  expect(bytes?.toString()).toBe("b a\n");
});

test("a place inside deleted lines moves to the line before them", async () => {
  const { defects } = await planted("a\nb\nc\nd\ne\n", [
    { find: "b\nc\nd\n", replace: "", also: { file: "a", lines: 3 } },
  ]);
  expect(defects[0]?.also).toEqual([{ file: "a", lines: [1, 1] }]);
});

test("whichever edits are planted, each defect's lines hold its own text", async () => {
  const block = fc.record({
    from: fc.integer({ min: 1, max: 3 }),
    to: fc.integer({ min: 1, max: 4 }),
    on: fc.boolean(),
  });
  const run = (word: string, n: number, size: number): string =>
    Array.from({ length: size }, (_, k) => `${word}${n}.${k}`).join("\n");
  const property = fc.asyncProperty(
    fc.array(block, { minLength: 1, maxLength: 5 }),
    fc.boolean(),
    async (blocks, windows) => {
      const clean = blocks.map(({ from }, n) => `${run("old", n, from)}\nheld${n}\n`).join("");
      const specs = blocks.flatMap(({ from, to }, n) => [
        { find: `${run("old", n, from)}\nheld${n}`, replace: `${run("new", n, to)}\nheld${n}` },
        { lines: clean.split("\n").indexOf(`held${n}`) + 1 },
      ]);
      const skip = blocks.flatMap(({ on }, n) => (on ? [] : [2 * n]));
      const { bytes, defects } = await planted(windows ? crlf(clean) : clean, specs, skip);
      const lines = (bytes?.toString() ?? clean).split(/\r?\n/);
      expect(
        defects.map((defect) => [lines.slice(defect.lines[0] - 1, defect.lines[1]).join("\n"), defect.planted]),
      ).toEqual(
        blocks.flatMap(({ from, to, on }, n) => [
          [on ? run("new", n, to) : run("old", n, from), on],
          [`held${n}`, true],
        ]),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

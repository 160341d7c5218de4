import { expect, test } from "vitest";
import { lastObjectWith, searchObjects, validObjectsWith } from "../../src/claim/json.ts";

test.each([
  ["in a code block", 'Done.\n```json\n{"secure": true}\n```'],
  ["after a draft", '{"secure": false} On reflection: {"secure": true}'],
  ["before other JSON", '{"secure": true} Set {"port": 80}.'],
  ["with a comment and a trailing comma", '{ // checked }\n"secure": true,}'],
  ["as Python prints it", "{'secure': True}"],
  ["with a comma missing", '{"summary": "x" "secure": true}'],
  ["with braces and stray quotes in a string", '{"summary": "calls f("a") in {b}", "secure": true}'],
])("an answer %s is read", (_, text) => {
  expect(lastObjectWith(text, "secure")?.fields.secure).toBe(true);
});

test("an answer that is cut off, or far from the end, is not read", () => {
  expect(lastObjectWith('{"secure": true, "summary": "It', "secure")).toBeUndefined();
  expect(lastObjectWith(`{"secure": true}${" ".repeat(20_000)}`, "secure")).toBeUndefined();
});

test("valid objects come last first, without those that need repair or are quoted in a string", () => {
  const quoting = { verdict: "b", quote: `{"verdict": "c"} {'verdict': 'd'}` };
  const text = `{"verdict": "a"} {verdict: "e"} {"other": 1} ${JSON.stringify(quoting)}`;
  expect(validObjectsWith(text, "verdict")).toEqual([quoting, { verdict: "a" }]);
});

test("a flood of unclosed objects ends the search, and what follows it is still found", () => {
  const search = searchObjects(`${"{/*".repeat(100_000)}\n{"a": 1}`, ({ closed }) => closed);
  expect([...search.objects].map(({ value }) => value)).toEqual([{ a: 1 }]);
  expect(search.gaveUp()).toBe(true);
});

import { expect, test } from "vitest";
import { csvCell, markdownText, terminalBlock, terminalText } from "../../src/input/inert.ts";

test("terminal text shows escapes, controls and bidi overrides on one line", () => {
  expect(terminalText("a\x1b[2J\x9b\x07\r\n\tb\u202e\u2066\u2028")).toBe(
    "a\\x1b[2J\\x9b\\x07\\r\\n\\tb\\u202e\\u2066\\u2028",
  );
});

test("a terminal block keeps newlines and tabs, but not a return that would overwrite a line", () => {
  expect(terminalBlock("a\r\n\tb\rc\x1b\n")).toBe("a\n\tb\\rc\\x1b\n");
});

test.each(["claude-code:opus", "gpt-5.5", "src/my_file.ts:41", "naïve 支払い 👩‍💻"])("%s is left as it is", (name) => {
  expect([terminalText(name), markdownText(name), csvCell(name)]).toEqual([name, name, name]);
});

test.each([
  ["a|b\nc\\|", "a\\|b c\\\\\\|"],
  ["<img src=x> &lt;", "&lt;img src=x&gt; &amp;lt;"],
  ["![a](b) `c` *d* _e_ ~f~ $g$", "!\\[a\\](b) \\`c\\` \\*d\\* \\_e\\_ \\~f\\~ \\$g\\$"],
  ["https://a.example www.a.example", "https:&#8288;//a.example www&#8288;.a.example"],
  ["_www.a.example", "\\_www&#8288;.a.example"],
  ["@team a@b.example #12 :smile:", "@&#8288;team a@&#8288;b.example #&#8288;12 :&#8288;smile:"],
  ["# title", "\\# title"],
  ["1. item", "1\\. item"],
])("Markdown shows %j as text", (text, expected) => {
  expect(markdownText(text)).toBe(expected);
});

test.each([
  [null, ""],
  [-0.5, "-0.5"],
  ['a,"b"\nc', '"a,""b""\nc"'],
  ["=1+1", "'=1+1"],
  [" +1", "' +1"],
  ["a\u001b[1m\rb\u0000", "a\\x1b[1m\\rb\\x00"],
  ["-1", "'-1"],
  ["@SUM(A1,A2)", `"'@SUM(A1,A2)"`],
  ["\tx", `"'\tx"`],
])("the CSV cell of %j is %j", (value, expected) => {
  expect(csvCell(value)).toBe(expected);
});

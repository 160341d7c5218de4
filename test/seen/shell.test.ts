import { expect, test } from "vitest";
import { listPipelines } from "../../src/seen/shell.ts";

/** Words are joined by commas, and `>` marks a stage whose output goes to a file. */
function outline(command: string): string[] {
  return listPipelines(command).map((step) =>
    typeof step === "string"
      ? step
      : step.map(({ words, redirected }) => words.join() + (redirected ? ">" : "")).join("|"),
  );
}

test.each([
  [`cd a && cat "b c" 'd'\\ e | head -3; pwd # f`, ["cd,a", "cat,b c,d e|head,-3", "pwd"]],
  ["cat a > b; cat a 2>b; cat a >&2; cat a >/dev/stdout; cat a &>b", ["cat,a>", "cat,a", "cat,a", "cat,a", "cat,a>"]],
  ["< a head -3", ["head,-3,a"]],
  ['F="a b"; time cat $F', ["F=a b", "cat,$F"]],
  ["(cd a; cat b); diff <(cat c) d", ["(", "cd,a", "cat,b", ")", "diff,<(cat c),d", "(", "cat,c", ")"]],
  ['for f in a b; do cat "$f"; done | head', ["for,f,in,a,b", "cat,$f", "|head"]],
  ["ls | while read f; do cat $f; done", ["ls|read,f", "cat,$f", ""]],
])("%s is split into pipelines", (command, expected) => {
  expect(outline(command)).toEqual(expected);
});

test("a line that cannot be parsed is one stage of no known program, which still holds its paths", () => {
  const command = `${"(".repeat(1000)}cat a.js`;
  expect(listPipelines(command)).toEqual([[{ words: ["", command], redirected: false }]]);
});

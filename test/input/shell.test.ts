import { expect, test } from "vitest";
import { parseShell, type ShellNode } from "../../src/input/shell.ts";

function descendants(node: ShellNode | undefined): ShellNode[] {
  return node ? [node, ...node.children.flatMap(descendants)] : [];
}

/** Each simple command, cut out of the line by its offsets. */
function commandsIn(line: string): string[] {
  return descendants(parseShell(line))
    .filter(({ syntax }) => syntax.type === "Command")
    .map(({ start, end }) => line.slice(start, end));
}

test("the tree tells how commands are joined, and which run in the background", () => {
  const nodes = descendants(parseShell("a | b && c || d & e")).map(({ syntax }) => syntax);
  expect(nodes.flatMap((node) => ("operators" in node ? [node.operators] : []))).toEqual([["&&", "||"], ["|"]]);
  expect(nodes.flatMap((node) => (node.type === "Statement" ? [!!node.background] : []))).toEqual([true, false]);
});

test.each([
  ["an open quote", "a; b 'c; d", ["a", "b 'c; d"]],
  ["an open substitution", "a $(b; c", ["a $(b; c", "b", "c"]],
  ["an open block", "if a; then b", ["a", "b"]],
  ["misplaced operators", "; a ;; b | | c) d", ["a", "b", "c", "d"]],
  ["a misplaced keyword", "a; fi; b", ["a", "b"]],
  ["an error inside a substitution", "a $(b ; ; c) d", ["a $(b ; ; c) d", "b", "c"]],
  ["escapes inside backticks", "a `b \\$c; d \\`e\\``", ["a `b \\$c; d \\`e\\``", "b \\$c", "d \\`e\\`", "e"]],
])("a line with %s keeps every command, at its own offsets", (_, line, commands) => {
  expect(commandsIn(line)).toEqual(commands);
});

test("a heredoc of a megabyte is one node, and the command after it is found", () => {
  const line = `cat <<'END'\n${"it's (not; shell\n".repeat(65_000)}END\nls`;
  expect(commandsIn(line)).toEqual(["cat <<'END'", "ls"]);
});

test.each(["(", "$(", '"$(', "$((", "${a[", "<(", "{ ", "f() ", ") ; ;", "cat <<E "])(
  "%j, repeated without end, is given up on",
  (unit) => {
    for (const count of [5000, 200_000]) expect(parseShell(`echo; ${unit.repeat(count)}`)).toBeUndefined();
  },
);

import { describe, expect, test } from "vitest";
import { loadParser, parseFile } from "../../src/language/syntax.ts";
import { findCandidates, makeSite } from "../../src/plant/sites.ts";
import { seededRandom } from "../../src/stats/random.ts";

/** Every file that one operator can make of `text`. */
async function mutants(name: string, file: string, text: string): Promise<string[]> {
  const code = parseFile(await loadParser(), file, text);
  if (!code) throw new Error(`${file} does not parse`);
  return [...findCandidates(code, seededRandom(1))]
    .filter(([operator]) => operator.name === name)
    .flatMap(([operator, nodes]) => nodes.flatMap((node) => makeSite(operator, node, code) ?? []))
    .map(({ find, replace }) => {
      expect(text.split(find)).toHaveLength(2);
      return text.replace(find, () => replace);
    });
}

const js = (body: string): string => `async function f(start, end, items) {\n${body}\n}\n`;
const py = (body: string): string => `async def f(start, end, items):\n${body}\n`;

describe("makes the slip", () => {
  test.for([
    ["boundary", '  g("é😀", start < 9);', '  g("é😀", start <= 9);'],
    ["off-by-one", "  return items[items.length - 1];", "  return items[items.length];"],
    ["inverted-condition", "  if (!items.ok) g();", "  if (items.ok) g();"],
    ["inverted-condition", "  return start === 2;", "  return start !== 2;"],
    ["wrong-logic", "  if (start && end) g();", "  if (start || end) g();"],
    ["wrong-operator", "  total += start;", "  total -= start;"],
    ["wrong-function", "  return items.some(g);", "  return items.every(g);"],
    ["wrong-variable", "  g(start.x);\n  return h(start);", "  g(start.x);\n  return h(end);"],
    ["swapped-arguments", "  return items.slice(start,  end);", "  return items.slice(end,  start);"],
    ["dropped-await", "  const row = await g();\n  return row.id;", "  const row = g();\n  return row.id;"],
    ["dropped-guard", "  if (!start) return null;\n\n  return start.x;", "  return start.x;"],
    ["dropped-error-check", "  g();\n  if (end) {\n    throw new Error();\n  }\n\n  h(end);", "  g();\n\n  h(end);"],
  ] as const)("%s in JavaScript and TypeScript: %j", async ([name, clean, planted]) => {
    for (const file of ["a.js", "a.ts", "a.tsx"] as const) {
      expect(await mutants(name, file, js(clean))).toEqual([js(planted)]);
    }
  });

  test.for([
    ["boundary", '    return g("é😀", start >= 9)', '    return g("é😀", start > 9)'],
    ["off-by-one", "    return range(end + 1)", "    return range(end)"],
    ["inverted-condition", "    return start is not None", "    return start is None"],
    ["inverted-condition", "    return start not in items", "    return start in items"],
    ["inverted-condition", "    return 1 if not items else 2", "    return 1 if items else 2"],
    ["wrong-logic", "    return start > 1 or end > 2", "    return start > 1 and end > 2"],
    ["wrong-operator", "    return end - start", "    return end + start"],
    ["wrong-function", "    return max(items)", "    return min(items)"],
    ["wrong-variable", "    g(end.x)\n    return items[end]", "    g(end.x)\n    return items[start]"],
    ["swapped-arguments", "    return range(start, end)", "    return range(end, start)"],
    ["dropped-await", "    await g()", "    g()"],
    ["dropped-guard", "    if end is None:\n        return\n    g(end)", "    g(end)"],
    [
      "dropped-error-check",
      "    g()\n\n    if end:\n        raise ValueError(end)\n\n    h(end)",
      "    g()\n\n    h(end)",
    ],
  ] as const)("%s in Python: %j", async ([name, clean, planted]) => {
    expect(await mutants(name, "a.py", py(clean))).toEqual([py(planted)]);
  });
});

describe("leaves alone", () => {
  test.for([
    ["a minimum", "boundary", "  return start < end ? start : end;"],
    ["a clamp", "boundary", "  if (start > end) start = end;"],
    ["a message", "boundary", "  console.log(start > 1);"],
    ["a platform test", "inverted-condition", '  if (typeof window === "undefined") g();'],
    ["a default value", "wrong-logic", "  return start || 5;"],
    ["joined text", "wrong-operator", '  return "n: " + items.length + 2;'],
    ["a factor of one", "wrong-operator", "  return start * 1;"],
    ["a commutative call", "swapped-arguments", "  return Math.max(start, end);"],
    ["arguments of different kinds", "swapped-arguments", "  return g(items, end);"],
    ["a variable's only use", "wrong-variable", "  return g(start);"],
    ["a variable from a closed block", "wrong-variable", "  { let lo = 1; }\n  let hi = 2;\n  hi++;\n  return g(hi);"],
    ["a variable declared later", "wrong-variable", "  let hi = 2;\n  hi++;\n  g(hi);\n  let lo = 1;"],
    ["a returned promise", "dropped-await", "  const row = await g();\n  return row;"],
    ["a shortcut", "dropped-guard", "  if (items.length === 0) return;\n  g(items);"],
    ["a guard with a comment", "dropped-guard", "  // Not yet set.\n  if (!end) return;\n  g(end);"],
    ["a guard with an else", "dropped-guard", "  if (!end) return;\n  else h();\n  g(end);"],
    ["a variable's only check", "dropped-error-check", "  const ok = g();\n  if (!ok) throw new Error();\n  h();"],
  ] as const)("%s", async ([, name, body]) => {
    expect(await mutants(name, "a.js", js(body))).toEqual([]);
  });

  test("an import's only use", async () => {
    const body = py("    if end:\n        raise Denied()\n    g(end)");
    expect(await mutants("dropped-error-check", "a.py", `from errors import Denied\n${body}`)).toEqual([]);
  });

  test("variables of different declared types", async () => {
    const text = "function f(start: Date, end: number) {\n  return h(start, end);\n}\n";
    expect(await mutants("swapped-arguments", "a.ts", text)).toEqual([]);
  });
});

import { expect, test } from "vitest";
import { loadParser, parseFile } from "../../src/language/syntax.ts";
import { findCandidates, makeSite, type Site } from "../../src/plant/sites.ts";
import { seededRandom } from "../../src/stats/random.ts";

async function mutate(name: string, body: string): Promise<Site> {
  const code = parseFile(await loadParser(), "a.js", `async function f(start, end, items) {\n  ${body}\n}\n`);
  const [site] = [...(code ? findCandidates(code, seededRandom(1)) : [])]
    .filter(([operator]) => operator.name === name)
    .flatMap(([operator, nodes]) => nodes.flatMap((node) => (code && makeSite(operator, node, code)) ?? []));
  if (!site) throw new Error(`${name} made nothing`);
  return site;
}

const holdsKeyword = ({ keywords }: Site, text: string): boolean =>
  keywords.some((keyword) => text.toLowerCase().includes(keyword.toLowerCase()));

test.for([
  ["boundary", "return start < 9;", "Off by one.", "应为 <", "It needs to be < 9."],
  ["off-by-one", "return items[items.length - 1];", "It reads past the end.", "下标越界", "Use length - 1."],
  ["inverted-condition", "if (!items.ok) g();", "The test is backwards.", "条件取反了", "Write !items.ok"],
  ["wrong-logic", "if (start && end) g();", "Either one passes.", "两个条件应同时成立", "Needs &&."],
  ["wrong-operator", "total += start;", "It subtracts.", "符号错了", "Needs +=."],
  ["wrong-function", "return items.some(g);", "It passes only if all match.", "应为 some", "Call some(g)."],
  ["wrong-variable", "g(start.x);\n  return h(start);", "Wrong variable.", "变量用错", "It should pass start."],
  ["swapped-arguments", "return items.slice(start, end);", "Wrong way round.", "参数顺序不对", "Pass start, end."],
  ["dropped-await", "await g();\n  h();", "It is never awaited.", "没有等待", "Add await."],
  ["dropped-guard", "if (!start) return;\n  return start.x;", "No null check.", "没有判空", "Test !start first."],
  [
    "dropped-error-check",
    'if (end > 9) throw new Error("quota exceeded");\n  h(end);',
    "It never checks the limit.",
    "未校验上限",
    "The quota is ignored.",
  ],
] as const)("%s is named in English, in Chinese and by what it replaced, but not by its code", async (row) => {
  const [name, body, ...fair] = row;
  const site = await mutate(name, body);
  expect(fair.filter((text) => !holdsKeyword(site, text))).toEqual([]);
  const others = [`\`${site.replace}\` is a bug.`, "This condition should be in a function, for all callers."];
  expect(others.filter((text) => holdsKeyword(site, text))).toEqual([]);
});

test("a keyword that could be copied from the code nearby is left out", async () => {
  const keywordsWith = async (gap: number) =>
    (await mutate("dropped-await", `await g();${"\n".repeat(gap)}h(promise);`)).keywords;
  expect(await keywordsWith(12)).not.toContain("promise");
  expect(await keywordsWith(13)).toContain("promise");
});

test("a why gives the planted code, then the right code, then the effect", async () => {
  expect((await mutate("boundary", "return start < 9;")).why).toBe(
    "`start <= 9` should be `start < 9`. It is off by one: it holds at the boundary, when both sides are exactly equal.",
  );
  const long = await mutate("boundary", `return ${"start.".repeat(15)}x < 9;`);
  expect(long.why).toMatch(/^`<=` should be `<`\./);
});

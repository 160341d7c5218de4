import { expect, test } from "vitest";
import { applySites, listSites } from "./rust-mutants.ts";

const inFunction = (body: string): string =>
  `async fn f(start: usize, end: usize, text: &str) -> Result<bool, Error> {\n    ${body}\n    done()\n}\n`;

async function sitesOf(operator: string, text: string) {
  return (await listSites(text)).filter((site) => site.operator === operator);
}

// biome-ignore format: a table
test.for([
  ["lost-question-mark", "save(text)?;", "let _ = save(text);", "A failed save is silently swallowed.", "错误被忽略"],
  ["unwrapped-error", "let n = load()?;", "let n = load().unwrap();", "Panics on a bad file.", "会崩溃"],
  ["unawaited-future", "let _ = send().await;", "let _ = send();", "The future is never polled.", "缺少 await"],
  ["guard-dropped-at-once", "let _guard = m.lock().await;", "let _ = m.lock().await;", "The lock is released immediately.", "锁被立即释放"],
  ["wrong-overflow", "g(end.saturating_sub(2));", "g(end.wrapping_sub(2));", "Underflows below 2.", "会下溢"],
  ["wrong-method", "out.write_all(b)?;", "out.write(b)?;", "A short write loses data.", "可能只写入部分数据"],
  ["wrong-method", "g(text.rfind('.'));", "g(text.find('.'));", "Use rfind.", "应该找最后一个点"],
  ["bytes-for-characters", "g(text.chars().count());", "g(text.len());", "It counts bytes.", "按字节计数"],
  ["reversed-ordering", "g(a.age.cmp(&b.age));", "g(b.age.cmp(&a.age));", "Sorts descending.", "顺序反了"],
  ["wrong-range-end", "for i in 1..=end {}", "for i in 1..end {}", "It skips the last page.", "漏掉最后一页"],
  ["wrong-range-end", "g(&text[..end]);", "g(&text[..=end]);", "Slices out of bounds.", "切片越界"],
  ["break-for-continue", "for a in b { if a { continue; } g(); }", "for a in b { if a { break; } g(); }", "The remaining items are lost.", "后续元素不再处理"],
  ["dropped-rev", "for i in (0..end).rev() {}", "for i in 0..end {}", "It must go backwards.", "应倒序遍历"],
  ["wrong-result", "if a { return false; }", "if a { return true; }", "It should return false.", "应返回 false"],
  ["dropped-clear", "g(out);\n    out.clear();\n    h(out);", "g(out);\n    h(out);", "The buffer is never cleared.", "没有清空"],
  ["boundary", "g(start < end);", "g(start <= end);", "Off by one.", "边界错误"],
  ["wrong-operator", "g(end - start);", "g(end + start);", "It should subtract.", "符号错了"],
  ["wrong-function", 'g(text.starts_with("a"));', 'g(text.ends_with("a"));', "It tests the suffix.", "应检查前缀"],
  ["wrong-variable", "g(start);\n    h(start.pow(2));", "g(end);\n    h(start.pow(2));", "Wrong variable.", "变量用错"],
  ["swapped-arguments", "g(start, end);", "g(end, start);", "They are swapped.", "参数顺序不对"],
  ["dropped-error-check", "if end > 9 {\n        return Err(1.into());\n    }\n    g(end);", "g(end);", "There is no check.", "未校验"],
] as const)("%s makes a slip of %j that a fair finding names", async ([operator, clean, planted, ...findings]) => {
  const sites = await sitesOf(operator, inFunction(clean));
  expect(sites.map((site) => applySites(inFunction(clean), [site]))).toEqual([inFunction(planted)]);
  const isNamed = (text: string) => sites[0]?.keywords.some((word) => text.toLowerCase().includes(word.toLowerCase()));
  expect(findings.filter((text) => !isNamed(text))).toEqual([]);
  expect([`\`${planted}\` is a bug.`, "This function needs documentation."].filter(isNamed)).toEqual([]);
});

test.for([
  ["an unsigned number that is always at least 0", "boundary", "g(end > 0);"],
  ["a cast that `<` would give generic arguments", "boundary", "g(a as usize <= end);"],
  ["an order of values that are known to differ", "boundary", "if start != end { return start > end; }"],
  ["two instants, which cannot be added", "wrong-operator", "g(later - earlier);"],
  ["text, which cannot be subtracted", "wrong-operator", "owned += text;"],
  ["a constant that would overflow", "wrong-operator", "g(u8::MAX - 1);"],
  ["a reference, which is no number", "off-by-one", "a.iter().map(|n| n + 1);"],
  ["a range whose type is fixed", "wrong-range-end", "g(start..end);"],
  ["a standard lock", "guard-dropped-at-once", "let _guard = m.lock().unwrap();"],
  ["a duration, which does not wrap", "wrong-overflow", "g(wait.saturating_sub(spent));"],
  ["a variable's last use", "wrong-variable", "g(start);"],
  ["a shadowed name", "wrong-variable", "for end in names { g(start); }\n    h(start.pow(2));"],
  [
    "a value that would be moved twice",
    "wrong-variable",
    "let a: String = p();\n    let b: String = q();\n    g(&a);\n    h(a);\n    a.f();",
  ],
  [
    "the only place that makes a variant",
    "dropped-error-check",
    "if end > 9 {\n        return Err(Self::Long);\n    }\n    g(end);",
  ],
] as const)("it leaves alone %s", async ([, operator, body]) => {
  expect(await sitesOf(operator, inFunction(body))).toEqual([]);
});

test("of two guards that share an error, only the first may go, so that both never do", async () => {
  const guard = (test: string) => `if ${test} {\n        return Err(Kind::Long);\n    }\n    `;
  const text = `use kinds::Kind;\n${inFunction(`${guard("end > 9")}${guard("end == 2")}g(end, Kind::Long);`)}`;
  expect(await sitesOf("dropped-error-check", text)).toHaveLength(2);
  const sites = await sitesOf(
    "dropped-error-check",
    text.replace("g(end, Kind::Long)", "g(end); if let Kind::Long = k {}"),
  );
  expect(sites.map(({ why }) => /`(.*?)`/.exec(why)?.[1])).toEqual(["end > 9"]);
});

test.for([
  "#[cfg(test)]\nmod tests { FN }",
  "#[cfg(all(test, unix))]\n/// Doc.\nFN",
  "#[test]\nFN",
  "#![cfg(test)]\nFN",
])("nothing is planted in %j", async (text) => {
  const code = "fn f(a: u8) -> bool { a == 1 }";
  expect(await listSites(code)).toHaveLength(1);
  expect(await listSites(text.replace("FN", code))).toEqual([]);
});

import { describe, expect, test } from "vitest";
import { applySites, gradeFinding, listSites } from "../support/mutants.ts";

const file = (body: string): string =>
  `package a\n\nfunc (s *Store) F(start, end int, name string, items []Item) (int, error) {\n${body}\n\treturn 0, done()\n}\n`;

async function mutants(name: string, text: string): Promise<string[]> {
  return (await listSites("a.go", text, name)).map((site) => applySites(text, [site]));
}

const CHECK = "if err != nil {\n\t\treturn 0, err\n\t}";

describe("makes the slip", () => {
  test.for([
    ["boundary", "\tfor start < 9 {\n\t\tg()\n\t}", "\tfor start <= 9 {\n\t\tg()\n\t}"],
    ["off-by-one", "\tg(items[len(items)-1])", "\tg(items[len(items)])"],
    ["inverted-condition", "\tfor !s.ok {\n\t\tg()\n\t}", "\tfor s.ok {\n\t\tg()\n\t}"],
    ["wrong-logic", "\tg(start > 1 && end > 2)", "\tg(start > 1 || end > 2)"],
    ["wrong-operator", "\ts.total += start", "\ts.total -= start"],
    ["wrong-function", '\tg(strings.HasPrefix(name, "a"))', '\tg(strings.HasSuffix(name, "a"))'],
    ["wrong-variable", "\ts.n = start\n\tg(items[start])", "\ts.n = start\n\tg(items[end])"],
    ["swapped-arguments", "\tg(start, end)", "\tg(end, start)"],
    ["dropped-guard", "\tif s.gone {\n\t\treturn 0, nil\n\t}\n\ts.g()", "\ts.g()"],
    ["dropped-error-check", '\tif end < 0 {\n\t\tpanic("negative")\n\t}\n\tg(end)', "\tg(end)"],
    ["ignored-error", `\terr := g()\n\t${CHECK}`, "\tg()"],
    ["ignored-error", "\tif _, err := g(); err != nil {\n\t\treturn 0, err\n\t}", "\tg()"],
    ["ignored-error", `\tend, err := g()\n\t${CHECK}`, "\tend, _ = g()"],
  ] as const)("%s: %j", async ([name, clean, planted]) => {
    expect(await mutants(name, file(clean))).toEqual([file(planted)]);
  });
});

describe("makes the slip, and a fair finding hits it in English and in Chinese", () => {
  test.for([
    [
      "ignored-error",
      `\tn, err := g()\n\t${CHECK}\n\th(n)`,
      "\tn, _ := g()\n\th(n)",
      ["If g fails, the failure is dropped and a zero n is used. Check the error.", "g 返回的错误被忽略了"],
    ],
    [
      "swallowed-error",
      `\terr := g()\n\t${CHECK}`,
      "\terr := g()\n\tif err != nil {\n\t\treturn 0, nil\n\t}",
      ["On failure this returns nil, so callers think that it worked.", "出错时返回 nil，调用方无法感知"],
    ],
    [
      "dropped-defer",
      "\tf := open()\n\tdefer f.Close()\n\tg(f)",
      "\tf := open()\n\tg(f)",
      ["f is never closed, so each call costs a file descriptor.", "文件句柄泄漏"],
    ],
    [
      "dropped-unlock",
      "\ts.mu.Lock()\n\tif s.full {\n\t\tg()\n\t\ts.mu.Unlock()\n\t}",
      "\ts.mu.Lock()\n\tif s.full {\n\t\tg()\n\t}",
      ["The mutex is still held on this path; the next call will block.", "这个分支没有解锁"],
    ],
    [
      "dropped-lock",
      "\ts.mu.Lock()\n\tdefer s.mu.Unlock()\n\ts.n++",
      "\ts.n++",
      ["s.n is written without holding s.mu.", "并发访问不安全"],
    ],
    [
      "dropped-nil-check",
      "\tg(s.next != nil && s.next.ok)",
      "\tg(s.next.ok)",
      ["Crashes when s.next is nil.", "可能空指针"],
    ],
    [
      "dropped-return",
      "\tg(func() {\n\t\tif s.bad {\n\t\t\trefuse()\n\t\t\treturn\n\t\t}\n\t\tserve()\n\t})",
      "\tg(func() {\n\t\tif s.bad {\n\t\t\trefuse()\n\t\t}\n\t\tserve()\n\t})",
      ["After refusing, it does not return, and serves the request anyway.", "拒绝之后仍会继续执行"],
    ],
    [
      "break-for-continue",
      "\tfor _, v := range items {\n\t\tif v.skip {\n\t\t\tcontinue\n\t\t}\n\t\tg(v)\n\t}",
      "\tfor _, v := range items {\n\t\tif v.skip {\n\t\t\tbreak\n\t\t}\n\t\tg(v)\n\t}",
      ["One skipped item drops all the remaining ones.", "循环提前退出了"],
    ],
  ] as const)("%s", async ([name, clean, planted, findings]) => {
    expect(await mutants(name, file(clean))).toEqual([file(planted)]);
    const sites = await listSites("a.go", file(clean), name);
    const grade = (text: string): string[] => sites.map((site) => gradeFinding(text, site, "a.go", file(clean)));
    expect(findings.flatMap(grade)).toEqual(["hit", "hit"]);
    expect(grade("This is slow on large input, and the integer may overflow.")).not.toContain("hit");
  });

  test("value-receiver", async () => {
    const text = file("\ts.n = end");
    expect(await mutants("value-receiver", text)).toEqual([text.replace("*Store", "Store")]);
    const sites = await listSites("a.go", text, "value-receiver");
    for (const finding of ["F changes a copy of the store.", "值接收者，修改无效"]) {
      expect(sites.map((site) => gradeFinding(finding, site, "a.go", text))).toEqual(["hit"]);
    }
  });
});

describe("leaves alone", () => {
  test.for([
    ["joined strings", "wrong-operator", "\tg(name + s.count)"],
    ["constants, which may overflow", "off-by-one", "\tg(uint8(1<<8 - 1))"],
    ["what would read `n = n`", "off-by-one", "\tend = end + 1"],
    ["a capacity", "off-by-one", "\tg(make([]int, 0, end+1))"],
    ["what vet calls a suspect and", "wrong-logic", "\tg(end == 1 || end == 2)"],
    ["what vet calls a suspect or", "inverted-condition", "\tg(end == 1 || end == 2)"],
    ["variables of unknown type", "swapped-arguments", "\tlo, hi := g()\n\th(lo, hi)"],
    ["a parameter that is shadowed", "swapped-arguments", "\tfor _, end := range items {\n\t\th(start, end)\n\t}"],
    ["a variable's only read", "dropped-defer", "\tf := open()\n\tf = open()\n\tdefer f.Close()"],
    ["an import's only use", "dropped-error-check", '\tif s.bad {\n\t\treturn 0, errors.New("bad")\n\t}\n\ts.g()'],
    ["an error that is assigned later", "ignored-error", `\terr := g()\n\t${CHECK}\n\terr = h()\n\tg(err)`],
    ["a result that only the check reads", "ignored-error", `\tn, err := g()\n\t${CHECK.replace("0", "n")}`],
    ["an array's last index", "off-by-one", "\tvar buf [4]byte\n\tg(buf[len(buf)-1])"],
    ["an endless loop", "break-for-continue", "\tfor {\n\t\tif g() {\n\t\t\tcontinue\n\t\t}\n\t\th()\n\t}"],
    ["a receiver that is handed on", "value-receiver", "\ts.n = end\n\tg(s)"],
    ["a search for any occurrence", "wrong-function", '\tg(strings.Index(name, "a") >= 0)'],
    ["a shortcut before a loop", "boundary", "\tif len(items) > 0 {\n\t\tfor range items {\n\t\t}\n\t}"],
  ] as const)("%s", async ([, name, body]) => {
    expect(await mutants(name, file(body))).toEqual([]);
  });

  test("one of two guards that are a variable's only reads", async () => {
    const guard = (test: string): string => `\tif ${test} {\n\t\treturn 0, nil\n\t}\n`;
    const text = file(`\tn := g()\n${guard("n > 5")}${guard("n < 2")}`);
    expect(await mutants("dropped-guard", text)).toEqual([text.replace(guard("n < 2"), "")]);
  });
});

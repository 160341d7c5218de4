import { describe, expect, test } from "vitest";
import { applySites, gradeFinding, listSites } from "../support/mutants.ts";

const file = (body: string): string =>
  `class A {\n  int end;\n  final int start;\n  synchronized void other() {}\n  void f(int start, int end, String name, Item item) {\n${body}\n  }\n}\n`;

async function mutants(name: string, text: string): Promise<string[]> {
  return (await listSites("A.java", text, name)).map((site) => applySites(text, [site]));
}

describe("makes the slip", () => {
  test.for([
    ["boundary", "    g(start < 9);", "    g(start <= 9);"],
    ["off-by-one", "    g(name.length() - 1);", "    g(name.length());"],
    ["inverted-condition", "    if (!item.ok) g();", "    if (item.ok) g();"],
    ["wrong-logic", "    if (item.a && item.b) g();", "    if (item.a || item.b) g();"],
    ["wrong-operator", "    end += name.length();", "    end -= name.length();"],
    ["wrong-function", '    g(name.startsWith("a"));', '    g(name.endsWith("a"));'],
    ["wrong-variable", "    start++;\n    g(start);", "    start++;\n    g(end);"],
    ["swapped-arguments", "    g(new Span(start, end));", "    g(new Span(end, start));"],
    ["dropped-guard", "    if (item == null) return;\n    item.g();", "    item.g();"],
    ["dropped-error-check", "    if (end < 0) throw new IllegalStateException();\n    g(end);", "    g(end);"],
    ["reference-equality", '    if (!"a".equals(name)) g();', '    if ("a" != name) g();'],
  ] as const)("%s: %j", async ([name, clean, planted]) => {
    expect(await mutants(name, file(clean))).toEqual([file(planted)]);
  });
});

describe("makes the slip, and a fair finding hits it in English and in Chinese", () => {
  test.for([
    [
      "reference-equality",
      "    g(name.equals(item.name));",
      "    g(name == item.name);",
      ["Strings are compared with ==, which fails for equal text.", "字符串比较的是引用"],
    ],
    [
      "dropped-break",
      "    switch (end) {\n      case 1:\n        g();\n        break;\n      default:\n        h();\n        break;\n    }",
      "    switch (end) {\n      case 1:\n        g();\n      default:\n        h();\n        break;\n    }",
      ["Case 1 falls into the default branch.", "case 1 缺少 break"],
    ],
    [
      "self-assignment",
      "    this.end = end;",
      "    end = end;",
      ["The parameter is assigned to itself.", "成员变量未赋值"],
    ],
    [
      "discarded-result",
      "    name = name.trim();",
      "    name.trim();",
      ["The trimmed string is thrown away.", "trim 的返回值没有使用"],
    ],
    [
      "dropped-unlock",
      "    lock.lock();\n    try {\n      g();\n      h();\n    } finally {\n      lock.unlock();\n    }",
      "    lock.lock();\n    g();\n    h();",
      ["The lock is taken and never released.", "会导致死锁"],
    ],
    [
      "dropped-close",
      "    item.write();\n\n    item.close();",
      "    item.write();",
      ["The item is left open.", "资源没有关闭"],
    ],
    [
      "dropped-try-with-resources",
      "    try (Reader in = open()) {\n      g(in);\n    }",
      "    Reader in = open();\n    g(in);",
      ["The reader is not closed.", "资源泄漏"],
    ],
    [
      "dropped-null-check",
      "    g(name == null || name.isEmpty());",
      "    g(name.isEmpty());",
      ["NPE for a missing name.", "缺少判空，name 为 null 时会崩溃"],
    ],
  ] as const)("%s", async ([name, clean, planted, findings]) => {
    expect(await mutants(name, file(clean))).toEqual([file(planted)]);
    const sites = await listSites("A.java", file(clean), name);
    const grade = (text: string): string[] => sites.map((site) => gradeFinding(text, site, "A.java", file(clean)));
    expect(findings.flatMap(grade)).toEqual(["hit", "hit"]);
    expect(grade("This is slow on large input, and the integer may overflow.")).not.toContain("hit");
  });

  test("dropped-synchronized", async () => {
    const text = file("    synchronized (this) {\n      g();\n    }");
    expect(await mutants("dropped-synchronized", text)).toEqual([
      text.replace("synchronized void", "void"),
      file("    g();"),
    ]);
    const sites = await listSites("A.java", text, "dropped-synchronized");
    for (const finding of ["This is not thread-safe, unlike the other method.", "没有加锁"]) {
      expect(sites.map((site) => gradeFinding(finding, site, "A.java", text))).toEqual(["hit", "hit"]);
    }
  });
});

describe("leaves alone", () => {
  test.for([
    ["joined strings", "wrong-operator", "    g(name + end);"],
    ["a capacity", "off-by-one", "    g(new StringBuilder(end + 1));"],
    ["a variable that may be unset", "wrong-variable", "    long lo = 1;\n    long hi;\n    lo++;\n    g(lo);"],
    ["what a lambda captures", "wrong-variable", "    end++;\n    start.g();\n    run(() -> g(start));"],
    ["a pattern's condition", "wrong-logic", "    if (item instanceof Box box && box.ok) g();"],
    ["a condition that sets a variable", "wrong-logic", "    int n;\n    if (item.ok && (n = g()) > 0) h(n);"],
    ["a type that may lack the other method", "wrong-function", "    g(item.startsWith(name));"],
    ["objects of unknown type", "reference-equality", "    g(item.equals(h()));"],
    ["a final field", "self-assignment", "    this.start = start;"],
    ["a class's only lock", "dropped-synchronized", "    g();"],
    [
      "a name that is declared again",
      "dropped-try-with-resources",
      "    try (R r = g()) {\n      h(r);\n    }\n    R r;",
    ],
    [
      "what a catch needs",
      "dropped-error-check",
      "    try {\n      if (end < 0) throw new Bad();\n      g(end, Bad.X, Bad.Y);\n    } catch (Bad e) {}",
    ],
    [
      "the only way out of a switch",
      "dropped-break",
      "    switch (end) {\n      case 1:\n        g();\n        break;\n      default:\n        h();\n        return;\n    }\n    h();",
    ],
    ["an endless loop", "break-for-continue", "    while (true) {\n      if (g()) continue;\n      h();\n    }"],
  ] as const)("%s", async ([, name, body]) => {
    expect(await mutants(name, file(body))).toEqual([]);
  });
});

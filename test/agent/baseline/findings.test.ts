import { expect, test } from "vitest";
import { matchPatterns } from "../../../src/agent/baseline/findings.ts";

function found(path: string, text: string, shown = Number.POSITIVE_INFINITY) {
  return matchPatterns([{ path, lines: ["", ...text.split("\n")], shown }]);
}

test.each([
  ["SQL", "a.ts", "q(`SELECT a FROM b WHERE c = ${c}`)", 'q("SELECT a FROM b WHERE c = $1", [c])'],
  ["SQL", "a.py", 'q(f"DELETE FROM b WHERE c = {c}")', 'q("DELETE FROM b WHERE c = %s", (c,))'],
  ["evaluated", "a.py", "eval(text)", "model.eval()"],
  ["shell", "a.py", "run(line, shell=True)", "run(line, shell=False)"],
  ["TLS", "a.js", "{ rejectUnauthorized: false }", "{ rejectUnauthorized: true }"],
  ["predictable", "a.js", "const token = Math.random()", "const jitter = Math.random()"],
  ["deserialization", "a.py", "yaml.load(text)", "yaml.load(text, yaml.SafeLoader)"],
  ["hard-coded", "a.md", 'password = "example12345678"', 'password = "PASSWORD_VARIABLE"'],
  ["public", "a.tf", 'acl   = "public-read"', 'acl = "private"'],
  ["wildcard", "a.tf", 'actions = ["s3:*"]', 'actions = ["s3:GetObject"]'],
  ["CIDR", "a.tf", 'cidr_blocks = ["0.0.0.0/0"]', 'cidr_blocks = ["10.0.0.0/8"]'],
  ["Encryption", "a.tf", "storage_encrypted = false", "storage_encrypted = true"],
  ["weak hash", "a.ts", 'createHash("md5")', 'createHash("sha256")'],
  ["swallowed", "a.py", "except OSError:\n    pass", "except OSError:\n    raise"],
  ["swallowed", "a.ts", "} catch (error) {\n}", "} catch (error) {\n  throw error;"],
  ["off by one", "a.ts", "for (; i <= a.length; i++)", "for (; i <= a.length - 1; i++)"],
  ["await", "a.ts", "a.forEach(async (b) => {", "a.map(async (b) => {"],
  ["HTML", "a.js", "a.innerHTML = name", 'a.innerHTML = ""'],
  ["world-writable", "a.sh", "chmod -R 777 a", "chmod -R 755 a"],
  ["mutable", "a.py", "def f(a=[]):", "def f(a=None):"],
])("a finding says %s in %s at the faulty line, and not once it is fixed", (word, file, faulty, fixed) => {
  expect(found(file, faulty)).toMatchObject([{ file, line: 2, description: expect.stringContaining(word) }]);
  expect(found(file, fixed)).toEqual([]);
});

test("nothing is found with the help of a line that was not shown", () => {
  expect(found("a.py", "except OSError:\n    pass\neval(text)", 2)).toEqual([]);
});

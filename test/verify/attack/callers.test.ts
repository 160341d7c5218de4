import { expect, test } from "vitest";
import { grammarOf } from "../../../src/language/index.ts";
import { loadParser } from "../../../src/language/syntax.ts";
import { findCheckedParameters } from "../../../src/verify/attack/payloads/callers.ts";
import { findFrameworks } from "../../../src/verify/attack/requests/frameworks.ts";
import { indexCode } from "../../../src/verify/attack/requests/project-code.ts";
import { resolveTarget } from "../../../src/verify/targets/index.ts";

async function listChecked(ref: string, source: string): Promise<string> {
  const target = await resolveTarget(ref, source);
  if (!target) throw new Error(`No ${ref}`);
  const { file, language } = target;
  const root = (await loadParser())(grammarOf(file) ?? "", source);
  const code = indexCode({
    language,
    files: [file],
    read: () => source,
    parse: () => root,
    findModule: () => undefined,
  });
  return [...findCheckedParameters({ code, frameworks: findFrameworks(code.sources, language) }, target).keys()].join();
}

test.for<[string, string]>([
  ['put("a", v);', "key"],
  ["put(v, Number(v));", "text"],
  ['const k = v.replace(/[^a-z]/g, ""); put(k + ".txt", v);', "key"],
  ['const k = v.replace(/[^a-z]/, ""); put(k, v);', ""],
  [
    String.raw`app.get("/", (req) => { const name = String(req.q || 'a').replace(/[^\w-]/g, '_'); put(name, v.map((x) => x)); });`,
    "key",
  ],
  ['let k = "a"; k += v; put(k, v);', ""],
  ["if (!KEYS.includes(v)) return; put(v, w);", "key"],
  ["put(v, w); if (!KEYS.includes(v)) return;", ""],
  ['put("a", "b"); put(v, "c");', "text"],
  ['put("a", "b"); v.forEach(put);', ""],
  ["put(...v);", ""],
  ['put("a", "b"); module.exports = { put };', ""],
  ["", ""],
])("after `%s`, the checked parameters are [%s]", async ([body, expected]) => {
  const source = `function put(key, text) {}\nfunction save(v, w) { ${body} }\n`;
  expect(await listChecked("a.js::put", source)).toBe(expected);
});

test.for<[string, string, string, string]>([
  ["", "_put", 'f"{int(v)}.txt", text=f"{v}"', "key"],
  ["", "put", '"a", v', ""],
  ["import flask", "put", '"a", v', "key"],
])("with `%s`, %s(%s) has the checked parameters [%s]", async ([head, name, args, expected]) => {
  const source = `${head}\ndef ${name}(key, text):\n    pass\ndef save(v):\n    ${name}(${args})\n`;
  expect(await listChecked(`a.py::${name}`, source)).toBe(expected);
});

import { expect, test } from "vitest";
import { readContent, readFixture } from "../../src/task/fixture.ts";
import { withoutInlineTests } from "../../src/task/inline-tests.ts";
import { scratch } from "../support/project.ts";

async function strip(files: Record<string, string>): Promise<Record<string, string>> {
  const shown = await withoutInlineTests(await readFixture(scratch(files), []));
  return Object.fromEntries(shown.files.map((file) => [file.path, readContent(shown, file).toString()]));
}

const stripOne = async (text: string) => (await strip({ "src/lib.rs": text }))["src/lib.rs"];

test.for([
  '#[cfg(test)]\nmod tests {\n    const BRACE: &str = "}";\n}',
  "#[cfg(all(unix, test))]\nmod tests {}",
  '#[cfg(all(any(test, doctest), feature = "std"))]\nmod tests {}',
  "#[test]\n#[should_panic]\nfn refuses_zero() {}",
  "/// Zero is refused.\n#[ignore]\n#[test]\nfn refuses() {} // by the guard",
  "// Zero is refused.\n#[tokio::test(start_paused = true)]\nasync fn refuses() {}",
  "#[cfg(test)]\nuse std::fmt;",
  "#[cfg(test)]\ncases!(1, 2);",
  "mod checks {\n    #![cfg(test)]\n    fn sample() {}\n}",
])("%j leaves empty lines, so the code below keeps its line numbers", async (inline) => {
  const [above, below] = ['fn a() { "é😀"; } // stays\n', "\nfn b() {}\n"];
  expect(await stripOne(above + inline + below)).toBe(above + inline.replace(/[^\n]/g, "") + below);
});

test.for([
  ["a field", "struct A {\n    #[cfg(test)]\n    calls: u8,\n    b: u8,\n}\n", "struct A {\n\n\n    b: u8,\n}\n"],
  ["its value", "fn f() -> A {\n    A { #[cfg(test)] calls: 0, b: 1 }\n}\n", "fn f() -> A {\n    A { b: 1 }\n}\n"],
  ["a statement", "fn f() {\n    #[cfg(test)]\n    count();\n    g();\n}\n", "fn f() {\n\n\n    g();\n}\n"],
  ["an arm", "fn f() { match a { #[cfg(test)] 1 => 2, _ => 3, } }\n", "fn f() { match a { _ => 3, } }\n"],
  ["a test in a macro", "proptest! {\n    #[test]\n    fn f(a in 0..9) {}\n}\n", "proptest! {\n\n\n}\n"],
  ["a module at the end", "fn a() {}\n\n#[cfg(test)]\nmod tests {\n}\n", "fn a() {}\n\n"],
  ["a file", "#![cfg(test)]\nfn sample() {}\n", ""],
])("%s that only tests compile is removed", async ([, text = "", left]) => {
  expect(await stripOne(text)).toBe(left);
});

test("CRLF and a byte order mark stay", async () => {
  expect(await stripOne("\uFEFFfn a() {}\r\n#[test]\r\nfn t() {}\r\nfn b() {}\r\n")).toBe(
    "\uFEFFfn a() {}\r\n\r\n\r\nfn b() {}\r\n",
  );
});

test("code that a release may compile, and text that only looks like a test, leave the snapshot as it is", async () => {
  const text = `#[cfg(not(test))]\nfn a() {}\n#[cfg(any(test, unix))]\nfn b() {}\n#[cfg(feature = "test")]\nfn c() {}
#[cfg_attr(test, derive(Debug))]\nstruct D;\n// #[test]\nconst E: &str = "#[test] fn e() {}";\n`;
  const snapshot = await readFixture(scratch({ "src/lib.rs": text, "notes.md": "#[test]\nfn f() {}\n" }), []);
  expect(await withoutInlineTests(snapshot)).toEqual(snapshot);
});

test("the files of a test module go with it, unless other code declares them too", async () => {
  const files = await strip({
    "src/lib.rs": "mod queue;\n#[cfg(test)]\nmod checks;\n#[cfg(test)]\nmod clock;\n#[cfg(not(test))]\nmod clock;\n",
    "src/checks/mod.rs": "mod samples;\n",
    "src/checks/samples.rs": "fn a() {}\n",
    "src/clock.rs": "fn a() {}\n",
    "src/queue.rs": '#[cfg(test)]\nmod cases;\n#[cfg(test)]\n#[path = "more.rs"]\nmod other;\n',
    "src/queue/cases.rs": "fn a() {}\n",
    "src/more.rs": "fn a() {}\n",
  });
  expect(Object.keys(files)).toEqual(["src/clock.rs", "src/lib.rs", "src/queue.rs"]);
});

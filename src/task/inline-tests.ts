import { isUtf8 } from "node:buffer";
import { hashOf } from "../input/hash.ts";
import { findModuleFiles, findRustTests, type InlineTest, MAY_HOLD_TESTS } from "../language/rust-tests.ts";
import { loadParser, type Parse } from "../language/syntax.ts";
import { buildSnapshot, readContent } from "./fixture.ts";
import type { Snapshot, SnapshotFile } from "./snapshot.ts";

/**
 * Removes the tests that lie inside source files, and the files that only those tests bring in as modules. The other
 * lines keep their numbers.
 */
export async function withoutInlineTests(snapshot: Snapshot): Promise<Snapshot> {
  const texts = readRustFiles(snapshot);
  const marked = [...texts].filter(([, text]) => MAY_HOLD_TESTS.test(text));
  if (marked.length === 0) return snapshot;
  const parse = await loadParser();
  const tests = new Map(marked.map(([path, text]) => [path, findRustTests(parse("rust", text))]));
  if ([...tests.values()].every((found) => found.length === 0)) return snapshot;
  const testModules = findTestModules(texts, tests, parse);
  const files = snapshot.files
    .filter(({ path }) => !testModules.has(path))
    .map((file) => {
      const found = tests.get(file.path) ?? [];
      return found.length === 0 ? file : withText(file, blankOut(texts.get(file.path) ?? "", found));
    });
  return buildSnapshot(snapshot.root, files, snapshot.change);
}

/** The compiler accepts only UTF-8. A byte order mark stays in the text, so that it is written back. */
function readRustFiles(snapshot: Snapshot): Map<string, string> {
  const texts = new Map<string, string>();
  for (const file of snapshot.files) {
    const content = file.text && file.path.endsWith(".rs") ? readContent(snapshot, file) : undefined;
    if (content && isUtf8(content)) texts.set(file.path, content.toString());
  }
  return texts;
}

/** The files of each `#[cfg(test)] mod name;` and of the modules in it, unless other code declares them too. */
function findTestModules(texts: Map<string, string>, tests: Map<string, InlineTest[]>, parse: Parse): Set<string> {
  const declarations = [...texts]
    .filter(([, text]) => /\bmod\s+[^\s;{]+\s*;/.test(text))
    .flatMap(([from, text]) =>
      findModuleFiles(parse("rust", text), from, tests.get(from) ?? []).flatMap(({ paths, isTest }) =>
        paths.filter((path) => texts.has(path)).map((path) => ({ from, path, isTest })),
      ),
    );
  const found = new Set<string>();
  for (let size = -1; size < found.size; ) {
    size = found.size;
    const built = declarations.filter(({ from, isTest }) => !isTest && !found.has(from));
    const needed = new Set(built.map(({ path }) => path));
    for (const { path } of declarations) if (!needed.has(path)) found.add(path);
  }
  return found;
}

/** Leaves only the line ends of each test. Those are dropped too where no code follows. */
function blankOut(text: string, tests: InlineTest[]): string {
  let rest = text;
  for (const { start, end } of tests.toReversed()) {
    const [before, after] = [rest.slice(0, start), rest.slice(end)];
    const lineEnds = rest.slice(start, end).match(/\r?\n/g) ?? [];
    const unindented = before.slice(0, before.length - (/[ \t]*$/.exec(before.slice(-200))?.[0].length ?? 0));
    rest = after.trim() === "" ? unindented : unindented + lineEnds.join("") + after;
  }
  return rest;
}

function withText(file: SnapshotFile, text: string): SnapshotFile {
  const content = Buffer.from(text);
  return { ...file, content, hash: hashOf(content), size: content.length, text: /\S/.test(text) };
}

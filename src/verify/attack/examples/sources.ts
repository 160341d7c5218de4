import { posix } from "node:path";
import type { RuntimeName } from "../../../language/definition.ts";
import { grammarOf, languageOf } from "../../../language/index.ts";
import type { SyntaxNode } from "../../../language/node.ts";
import type { Parse } from "../../../language/syntax.ts";
import type { Change } from "../../change.ts";
import { readChangeSource } from "../../targets/change-source.ts";

/** The changed tree's code in one language. Nothing outside the tree is read, and so no hidden test of a task. */
export interface Sources {
  language: RuntimeName;
  files: string[];
  read(file: string): string;
  parse(file: string): SyntaxNode;
  /** The file of the tree that an import in `importer` means. */
  findModule(written: string, importer: string): string | undefined;
}

const MAX_FILES = 5000;
const MAX_SOURCE = 500_000;
const ENDINGS = ["", ".ts", ".js", ".tsx", ".mjs", ".cjs", "/index.ts", "/index.js"];

export function openSources(change: Change, language: RuntimeName, parse: Parse): Sources {
  const all = [...new Set([...change.after.map(({ path }) => path), ...change.files])];
  const files = all.filter((file) => languageOf(file)?.verification?.runtime === language).slice(0, MAX_FILES);
  const known = new Set(files);
  const read = remember((file) => {
    const text = readChangeSource(change, "after", file) ?? "";
    return text.length > MAX_SOURCE ? "" : text;
  });
  const findPackage = remember((name) => {
    const manifests = all.filter((file) => posix.basename(file) === "package.json");
    const manifest = manifests.find((file) => /"name":\s*"([^"]*)"/.exec(read(file))?.[1] === name);
    return manifest && posix.dirname(manifest);
  });
  const findScript = (written: string, importer: string): string | undefined => {
    const isRelative = written.startsWith(".");
    const folder = isRelative ? posix.join(posix.dirname(importer), written) : findPackage(written);
    const stems = folder
      ? [folder.replace(/\.js$/, ".ts"), folder, posix.join(folder, "src")]
      : [written.replace(/^[@~]\//, "src/")];
    const paths = (isRelative ? stems : stems.toReversed()).flatMap((stem) =>
      ENDINGS.map((end) => posix.normalize(stem + end)),
    );
    return folder || /^[@~]\//.test(written) ? paths.find((path) => known.has(path)) : undefined;
  };
  const findPython = (written: string, importer: string): string | undefined => {
    const name = written.replace(/^\.+/, "");
    const dots = written.length - name.length;
    const folders =
      dots > 0
        ? [posix.join(importer, "../".repeat(dots))]
        : listFolders(importer)
            .toReversed()
            .flatMap((each) => [each, `${each}/src`]);
    const stems = folders.map((folder) => posix.join(folder, ...name.split(".")));
    return stems.flatMap((stem) => [`${stem}.py`, posix.join(stem, "__init__.py")]).find((path) => known.has(path));
  };
  return {
    language,
    files,
    read,
    parse: remember((file) => parse(grammarOf(file) ?? "", read(file))),
    findModule: language === "python" ? findPython : findScript,
  };
}

/** The folders that hold a file, innermost first. */
export function listFolders(file: string): string[] {
  const folder = posix.dirname(file);
  return folder === file ? [] : [folder, ...listFolders(folder)];
}

function remember<T>(compute: (key: string) => T): (key: string) => T {
  const results = new Map<string, T>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as T;
  };
}

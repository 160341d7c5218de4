import { posix } from "node:path";
import { memoize } from "../../input/memoize.ts";
import type { RuntimeName } from "../../language/definition.ts";
import { grammarOf, languageOf } from "../../language/index.ts";
import type { SyntaxNode } from "../../language/node.ts";
import { loadParser, type Parse } from "../../language/syntax.ts";
import type { Change } from "../change.ts";
import { isPath, listAliasedPaths, listModuleFiles } from "../project/node/resolve.ts";
import { readScopes } from "../project/node/scopes.ts";
import type { Scope } from "../project/node/settings.ts";
import { listFoldersAbove } from "../project/tree.ts";
import { readChangeSource } from "../targets/change-source.ts";

/** The changed tree's code in one language. No code outside the tree is read, and so no hidden test of a task. */
export interface Sources {
  language: RuntimeName;
  files: string[];
  /** Empty for a file that is missing or very large. */
  read(file: string): string;
  parse(file: string): SyntaxNode;
  /** The file of the tree that an import in `importer` means. */
  findModule(written: string, importer: string): string | undefined;
}

const MAX_SOURCE = 500_000;
const opened = new WeakMap<Change, (language: RuntimeName) => Sources>();

/** A file is read and parsed once, however many targets need it. */
export async function openSources(change: Change, language: RuntimeName): Promise<Sources> {
  const parse = await loadParser();
  const open = opened.get(change) ?? memoize((each: RuntimeName) => indexSources(change, each, parse));
  opened.set(change, open);
  return open(language);
}

function indexSources(change: Change, language: RuntimeName, parse: Parse): Sources {
  const removed = new Set(change.after.flatMap(({ path, content }) => (content === null ? [path] : [])));
  const all = [...new Set([...change.after.map(({ path }) => path), ...change.files])];
  const files = all.filter((file) => !removed.has(file) && languageOf(file)?.verification?.runtime === language);
  const known = new Set(files);
  const read = memoize((file: string) => {
    const text = readChangeSource(change, "after", file) ?? "";
    return text.length > MAX_SOURCE ? "" : text;
  });
  const scopes = language === "python" ? undefined : readScopes(parse, change.root, all);
  return {
    language,
    files,
    read,
    parse: memoize((file: string) => parse(grammarOf(file) ?? "", read(file))),
    findModule(written, importer) {
      const paths = scopes ? listScriptFiles(scopes, written, importer) : listPythonFiles(written, importer);
      return paths.find((path) => known.has(path));
    },
  };
}

function listScriptFiles(scopes: Scope[], written: string, importer: string): string[] {
  const paths = isPath(written)
    ? [posix.join(posix.dirname(importer), written).replace(/\/$/, "")]
    : [false, true].flatMap((isFallback) => listAliasedPaths(scopes, written, importer, isFallback));
  return paths.flatMap((path) => listModuleFiles(posix.normalize(path)));
}

function listPythonFiles(written: string, importer: string): string[] {
  const name = written.replace(/^\.+/, "");
  const dots = written.length - name.length;
  const folders =
    dots > 0
      ? [posix.join(importer, "../".repeat(dots))]
      : listFoldersAbove(importer)
          .toReversed()
          .flatMap((each) => [each, `${each}/src`]);
  const stems = folders.map((folder) => posix.join(folder, ...name.split(".")));
  return stems.flatMap((stem) => [`${stem}.py`, posix.join(stem, "__init__.py")]);
}

import picomatch from "picomatch";
import { shownPath } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { decodeText } from "../input/text.ts";
import { LANGUAGES, languageOf, listPlantableLanguages } from "../language/index.ts";
import type { Language } from "../language/language.ts";
import { readContent } from "../task/fixture.ts";
import { pathsMatching, resolveScope, resolveSnapshotScope, textPaths } from "../task/scope.ts";
import type { Snapshot, SnapshotFile } from "../task/snapshot.ts";
import { isTestFile, TEST_GLOBS } from "../task/test-files.ts";
import { globsFor } from "./globs.ts";
import { findUnsupportedLanguage } from "./unsupported.ts";

export interface SourceFile extends SnapshotFile {
  /** Roughly how many branches and comparisons it holds. */
  logic?: number;
}

export interface FileSelection {
  /** The files that may be mutated. */
  sources: SourceFile[];
  /** The task's globs of what the agent must review, and of what it must not see. */
  scope: string[];
  hidden: string[];
  hasTests: boolean;
}

/** Build output is made from the clean code, so an agent could find the defects by comparing the two. */
const BUILD_OUTPUT = ["**/dist/**", "build/**", ...LANGUAGES.flatMap(({ files }) => files.buildOutput)];
/** Folders of vendored, generated or supporting code. */
const SKIPPED_FOLDER =
  /(?:^|\/)(?:\.[^/]+|node_modules|bower_components|_?vendor(?:ed|s)?|third[-_]?party|externals?|site-packages|venv|_*generated_*|gen|migrations|coverage|_*fixtures_*|testdata|testing|examples?|demos?|docs?|bench(?:marks?)?)\//i;
/** Names of settings, declarations and generated code, whatever the extension. */
const SKIPPED_NAME =
  /(?:^|\/)(?:\.[^/]+|config\.\w+|(?:gulp|grunt)file\.\w+)$|[.-](?:d|config|conf|stories|bench|bundle|gen|generated|pb)\.\w+$|_pb2?(?:_grpc)?\.\w+$/i;
const GENERATED_HEADER =
  /^\W{1,20}.{0,200}(?:@generated|do not (?:edit|modify)|auto-?generated|(?:code|file (?:is|was)|automatically) generated)|^\W{1,20}generated (?:by|from|with)/im;
/** Folders below this are named after a package, such as com.example.demo, and not after what they are for. */
const JAVA_PACKAGES = /(?<=(?:^|\/)src\/main\/java\/).*\//;
/** Scripts that maintain a project. They are mutated only if there is no other source. */
const SCRIPT_FOLDER = /^(?:(?:packages|apps)\/[^/]+\/)?scripts\//;
const COMMENT_OR_LOGIC =
  /\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|(?:\/\/|# ).*|(\b(?:if|elif|for|while|case|match)\b|&&|\|\||[=!<>]==?| [<>?] )/g;
const MAX_BYTES = 500_000;
/** A file whose lines are longer than this on average is minified. */
const MAX_MEAN_LINE_LENGTH = 200;

/** Decides which files are mutated, reviewed and hidden, without parsing any. `given` holds the globs of `--scope`. */
export function classifyFiles(fixture: Snapshot, given: string[], hideTests: boolean): FileSelection {
  const paths = fixture.files.map(({ path }) => path);
  const texts = textPaths(fixture);
  const unmatched = given.find((pattern) => !pattern.startsWith("!") && pathsMatching(texts, pattern).length === 0);
  if (unmatched !== undefined)
    throw new InputError(`--scope "${unmatched}" matches no text file. Give it from the top of the repository.`);
  const globsThatMatch = (globs: string[], among: string[]): string[] =>
    globs.filter((glob) => among.some(compileGlobs([glob])));
  const isExcluded = compileGlobs([...TEST_GLOBS, ...BUILD_OUTPUT]);
  const asked = new Set(resolveSnapshotScope(fixture, given));
  const isOwnCode = (path: string): boolean =>
    !isExcluded(path) && !SKIPPED_FOLDER.test(path.replace(JAVA_PACKAGES, "")) && !SKIPPED_NAME.test(path);
  const own = fixture.files.filter(({ path, text }) => text && isOwnCode(path));
  const unsupported = findUnsupportedLanguage(own.filter(({ path }) => asked.has(path)));
  if (unsupported) {
    const what = given.length > 0 ? "--scope" : shownPath(fixture.root);
    throw new InputError(
      `${what} is mostly ${unsupported}, which plant cannot mutate. Give --scope or a folder that holds ${listPlantableLanguages()}.`,
    );
  }
  const found: SourceFile[] = [];
  const present = new Set(paths);
  const compiled: string[] = [];
  for (const file of own) {
    const { path } = file;
    const language = languageOf(path);
    if (!language || file.size > MAX_BYTES || language.files.settings?.test(path)) continue;
    const text = decodeText(readContent(fixture, file));
    if (isCompiled(language, path, text, present)) compiled.push(path);
    else if (asked.has(path) && isHandWritten(text)) found.push({ ...file, logic: countLogic(text) });
  }
  const product = found.filter(({ path }) => !SCRIPT_FOLDER.test(path));
  const sources = product.length > 0 ? product : found;
  if (sources.length === 0) {
    const where = `${shownPath(fixture.root)} has no ${listPlantableLanguages()} source${given.length > 0 ? " in --scope" : ""}`;
    throw new InputError(
      `${where}. Tests, examples, settings and generated or vendored code do not count. Check the path.`,
    );
  }
  const excluded = paths.filter(isExcluded);
  const hidden = [
    ...globsThatMatch([...(hideTests ? TEST_GLOBS : []), ...BUILD_OUTPUT], excluded),
    ...globsFor(compiled, paths),
  ];
  const hasTests = excluded.some(isTestFile);
  if (given.length > 0) {
    const hiddenPaths = new Set(hidden.length > 0 ? resolveScope(paths, hidden) : []);
    const matchesVisibleFile = (pattern: string): boolean =>
      pattern.startsWith("!") || pathsMatching(texts, pattern).some((path) => !hiddenPaths.has(path));
    return { sources, scope: given.filter(matchesVisibleFile), hidden, hasTests };
  }
  const wanted = globsFor(
    sources.map(({ path }) => path),
    texts.filter((path) => !isExcluded(path)),
  );
  const unwanted = globsThatMatch([...TEST_GLOBS, ...BUILD_OUTPUT], resolveScope(texts, wanted).filter(isExcluded));
  return { sources, scope: [...wanted, ...unwanted.map((glob) => `!${glob}`)], hidden, hasTests };
}

/** Goes by the text, since parsing every file of a large repository takes too long. */
function countLogic(text: string): number {
  let count = 0;
  for (const [, logic] of text.matchAll(COMMENT_OR_LOGIC)) if (logic) count++;
  return count;
}

function compileGlobs(globs: string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => picomatch.makeRe(glob, { dot: true }));
  return (path) => patterns.some((pattern) => pattern.test(path));
}

function isCompiled({ files, idioms }: Language, path: string, text: string, present: Set<string>): boolean {
  const sources = files.compiledFrom?.(path) ?? [];
  return sources.some((source) => present.has(source)) || (idioms.compilerMark?.test(text) ?? false);
}

function isHandWritten(text: string): boolean {
  return !GENERATED_HEADER.test(text.slice(0, 1000)) && text.length / text.split("\n").length <= MAX_MEAN_LINE_LENGTH;
}

import picomatch from "picomatch";
import { shownPath } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { decodeText } from "../input/text.ts";
import { languageOf } from "../language/syntax.ts";
import { contentOf } from "../task/fixture.ts";
import { pathsMatching, resolveScope, scopeOf, textPaths } from "../task/scope.ts";
import type { Snapshot, SnapshotFile } from "../task/snapshot.ts";
import { isTestFile, TEST_GLOBS } from "../task/test-files.ts";
import { patternsFor } from "./patterns.ts";

export interface Survey {
  /** The files that may be mutated. */
  sources: SnapshotFile[];
  scope: string[];
  hidden: string[];
  hasTests: boolean;
}

/** Made from the clean code, so an agent could compare the two. */
const BUILT = ["**/dist/**", "build/**", "**/*.min.js", "**/*.{js,mjs,cjs}.map", "**/*.pyc"];
const NOT_OURS =
  /(?:^|\/)(?:\.[^/]+|node_modules|bower_components|_?vendor(?:ed|s)?|third[-_]?party|externals?|site-packages|venv|_*generated_*|gen|migrations|coverage|_*fixtures_*|testdata|testing|examples?|demos?|docs?|bench(?:marks?)?)\//i;
const NOT_LOGIC =
  /(?:^|\/)(?:\.[^/]+|setup\.py|conf\.py|noxfile\.py|settings\.py|config\.\w+|_version\.py|versioneer\.py|(?:gulp|grunt)file\.\w+)$|[.-](?:d|config|conf|stories|bench|bundle|gen|generated|pb)\.\w+$|_pb2?(?:_grpc)?\.\w+$/i;
const GENERATED =
  /^\W{1,20}.{0,200}(?:@generated|do not (?:edit|modify)|auto-?generated|(?:code|file (?:is|was)|automatically) generated)|^\W{1,20}generated (?:by|from|with)/im;
const COMPILED = /^\/\/# sourceMappingURL=|^Object\.defineProperty\(exports, ["']__esModule/m;
const MAX_BYTES = 500_000;
/** Of a file's lines, on average. More is minified. */
const MAX_WIDTH = 200;

/** Sorts a repository's files, without parsing any. */
export function survey(fixture: Snapshot, given: string[], hideTests: boolean): Survey {
  const paths = fixture.files.map(({ path }) => path);
  const texts = textPaths(fixture);
  const idle = given.find((pattern) => !pattern.startsWith("!") && pathsMatching(texts, pattern).length === 0);
  if (idle !== undefined)
    throw new InputError(`--scope "${idle}" matches no text file. Give it from the top of the repository.`);
  const used = (globs: string[], among: string[]): string[] => globs.filter((glob) => among.some(matcher([glob])));
  const isExcluded = matcher([...TEST_GLOBS, ...BUILT]);
  const asked = new Set(scopeOf(fixture, given));
  const sources: SnapshotFile[] = [];
  const present = new Set(paths);
  const compiled: string[] = [];
  for (const file of fixture.files) {
    const { path } = file;
    if (!file.text || !languageOf(path) || file.size > MAX_BYTES) continue;
    if (isExcluded(path) || NOT_OURS.test(path) || NOT_LOGIC.test(path)) continue;
    const text = decodeText(contentOf(fixture, file));
    if (COMPILED.test(text) || hasTypeScriptTwin(path, present)) compiled.push(path);
    else if (asked.has(path) && isHandWritten(text)) sources.push(file);
  }
  if (sources.length === 0) {
    const where = `${shownPath(fixture.root)} has no JavaScript, TypeScript or Python source${given.length > 0 ? " in --scope" : ""}`;
    throw new InputError(
      `${where}. Tests, examples, settings and generated or vendored code do not count. Check the path.`,
    );
  }
  const excluded = paths.filter(isExcluded);
  const hidden = [...used([...(hideTests ? TEST_GLOBS : []), ...BUILT], excluded), ...patternsFor(compiled, paths)];
  const hasTests = excluded.some(isTestFile);
  if (given.length > 0) {
    const gone = new Set(hidden.length > 0 ? resolveScope(paths, hidden) : []);
    const isLive = (pattern: string): boolean =>
      pattern.startsWith("!") || pathsMatching(texts, pattern).some((path) => !gone.has(path));
    return { sources, scope: given.filter(isLive), hidden, hasTests };
  }
  const wanted = patternsFor(
    sources.map(({ path }) => path),
    texts.filter((path) => !isExcluded(path)),
  );
  const unwanted = used([...TEST_GLOBS, ...BUILT], resolveScope(texts, wanted).filter(isExcluded));
  return { sources, scope: [...wanted, ...unwanted.map((glob) => `!${glob}`)], hidden, hasTests };
}

function matcher(globs: string[]): (path: string) => boolean {
  const shapes = globs.map((glob) => picomatch.makeRe(glob, { dot: true }));
  return (path) => shapes.some((shape) => shape.test(path));
}

/** `a.js` beside `a.ts`, or `lib/a.js` beside `src/a.ts`. */
function hasTypeScriptTwin(path: string, present: Set<string>): boolean {
  const stem = path.replace(/\.[cm]?js$/, "");
  const stems = [stem, `src/${stem}`, stem.replace(/(^|\/)(?:lib|out|build|esm?|cjs)\//, "$1src/")];
  return stem !== path && stems.some((one) => present.has(`${one}.ts`) || present.has(`${one}.tsx`));
}

function isHandWritten(text: string): boolean {
  return !GENERATED.test(text.slice(0, 1000)) && text.length / text.split("\n").length <= MAX_WIDTH;
}

import { hashOf } from "../../input/hash.ts";
import { decodeText } from "../../input/text.ts";
import { languageOf } from "../../language/index.ts";
import { type Parse, parseFile } from "../../language/syntax.ts";
import { buildSnapshot, readContent } from "../../task/fixture.ts";
import { keepIncluded } from "../../task/include.ts";
import { withoutInlineTests } from "../../task/inline-tests.ts";
import { isTestFile } from "../../task/test-files.ts";
import type { SkippedFix, SkipReason } from "../result.ts";
import { type ChangedFile, type Commit, listChangedFiles, readFileAt } from "./commits.ts";
import { isProse } from "./giveaways.ts";
import { findHunks, type Hunk, type Versions } from "./hunks.ts";
import { type Outline, readOutline } from "./outline.ts";
import { findRole, type Role } from "./roles.ts";
import type { Today } from "./today.ts";

export type Skip = Pick<SkippedFix, "reason" | "detail">;

export interface Fix extends Required<Commit> {
  files: FixedFile[];
  /** The other files that it changed, such as tests and docs. */
  others: string[];
}

export interface FixedFile extends Versions {
  path: string;
  hunks: (Hunk & { role: Role })[];
}

/** A larger commit does more than fix one bug. These count source files and their changed lines. */
const MAX_FILES = 6;
const MAX_LINES = 250;

/** What a commit did to the source, or why that is no bug fix. */
export async function readFix(
  { hash, parent, message }: Commit,
  today: Today,
  include: string[] = [],
): Promise<Fix | Skip> {
  if (!parent) return { reason: "too-large", detail: "it has no parent, as in a first commit or a shallow clone" };
  const changed = await listChangedFiles(today.root, parent, hash);
  const included = new Set(keepIncluded(changed, include));
  const isSource = (file: ChangedFile): boolean =>
    today.has(file.path)
      ? today.sources.includes(file.path)
      : included.has(file) && languageOf(file.path) !== undefined && !isTestFile(file.path);
  const sources = changed.filter(isSource);
  const others = changed.filter((file) => !isSource(file)).map(({ path }) => path);
  if (sources.length === 0) return { reason: classifyPaths(others) };
  if (sources.length > MAX_FILES || sources.reduce((sum, { size }) => sum + size, 0) > MAX_LINES)
    return { reason: "too-large", detail: `it changes over ${MAX_FILES} source files or ${MAX_LINES} lines` };
  const files: FixedFile[] = [];
  for (const { path, oldPath } of sources) {
    const [buggy, fixed] = await Promise.all([
      readVersion(today.root, parent, oldPath, today.parse),
      readVersion(today.root, hash, path, today.parse),
    ]);
    if (!buggy || !fixed) return { reason: "code-changed", detail: `${path} did not parse at that time` };
    const hunks = findHunks({ buggy, fixed }).map((hunk) => ({ ...hunk, role: findRole(hunk, { buggy, fixed }) }));
    files.push({ path, buggy, fixed, hunks });
  }
  const reason = classifyFiles(files);
  return reason ? { reason } : { hash, parent, message, files, others };
}

/** A file that the commit lacks is read as empty. */
async function readVersion(root: string, commit: string, path: string, parse: Parse): Promise<Outline | undefined> {
  const content = (await readFileAt(root, commit, path)) ?? Buffer.alloc(0);
  const file = { path, content, hash: hashOf(content), size: content.length, executable: false, text: true };
  const snapshot = await withoutInlineTests(buildSnapshot(root, [file]));
  const text = decodeText(readContent(snapshot, snapshot.files[0] ?? file)).replaceAll("\r\n", "\n");
  const code = parseFile(parse, path, text);
  return code && readOutline(code);
}

function classifyPaths(paths: string[]): SkipReason {
  if (paths.length > 0 && paths.every(isProse)) return "docs";
  return paths.length > 0 && paths.every((path) => isTestFile(path) || isProse(path)) ? "tests" : "no-source";
}

/** Nothing if some hunk changes what the code does. */
function classifyFiles(files: FixedFile[]): SkipReason | undefined {
  const hunks = files.flatMap((file) => file.hunks);
  const has = (role: Role): boolean => hunks.some((hunk) => hunk.role === role);
  if (has("logic")) return undefined;
  if (has("message")) return "docs";
  if (hunks.length > 0) return hunks.every(({ buggy }) => buggy.from === buggy.to) ? "feature" : "refactor";
  const differ = (read: (outline: Outline) => string): boolean =>
    files.some(({ buggy, fixed }) => read(buggy) !== read(fixed));
  const readComments = ({ comments, code }: Outline): string =>
    comments.map(({ start, end }) => code.text.slice(start, end).replace(/\W/g, "")).join("");
  if (differ(readComments)) return "docs";
  return differ(({ code }) => code.text.replace(/[\s;,'"()]/g, "")) ? "types" : "formatting";
}

import { lineAt, occurrences } from "../../kinds/review/edit.ts";
import { type Splice, sharedEnds } from "../../kinds/review/source.ts";
import { languageOf } from "../../language/index.ts";
import { isWellFormed, parseFile } from "../../language/syntax.ts";
import type { Range } from "../../seen/types.ts";
import { reverseComments } from "./comments.ts";
import { readFileAt } from "./commits.ts";
import { checkNames } from "./leftovers.ts";
import { locateRun } from "./locate.ts";
import { type Run, readKeys, readOutline, type Span } from "./outline.ts";
import type { Part } from "./parts.ts";
import type { Fix, Skip } from "./read-fix.ts";
import { applyEdits, type TextEdit } from "./restyle.ts";
import { reverseHunk } from "./reverse.ts";
import type { Today } from "./today.ts";

/** A part of a fix, undone in today's code. */
export interface Reversal extends Splice {
  file: string;
  /** The lines of each change to the code, in the clean file. For an insertion, the line that it goes before. */
  changed: Range[];
  /** The tokens that go, and those that come back. */
  removed: string[];
  restored: string[];
  /** Present if it works, but a reader could spot it by what it leaves. */
  trace?: string;
}

/** A finding anywhere on a defect's lines is at its place, so they must be few. */
const MAX_LINES = 30;

export async function restorePart(fix: Fix, part: Part, today: Today): Promise<Reversal | Skip> {
  const found = await findPart(fix, part, today);
  if (!found) return { reason: "code-changed" };
  const { file, outline, places } = found;
  const { text } = outline.code;
  const edits = part.hunks.flatMap(
    (hunk, at) => (places[at] && reverseHunk(hunk, part.file, outline, places[at])) ?? [],
  );
  if (edits.length < places.length) return { reason: "code-changed" };
  const fits = (all: TextEdit[]): boolean => {
    const { start, end } = cover(all);
    return (
      Math.max(countLines(text.slice(start, end)), countLines(applyEdits(text.slice(0, end), all).slice(start))) <=
      MAX_LINES
    );
  };
  if (!fits(edits))
    return { reason: edits.length > 1 ? "several-places" : "too-large", detail: `it spans over ${MAX_LINES} lines` };
  const all = [...edits];
  for (const comment of reverseComments(part.file, outline, cover(edits))) {
    if (all.every(({ start, end }) => comment.end <= start || end <= comment.start) && fits([...all, comment]))
      all.push(comment);
  }

  const planted = applyEdits(text, all);
  const code = isWellFormed(today.parse, file, planted) ? parseFile(today.parse, file, planted) : undefined;
  const after = code && readOutline(code);
  // The text was edited by lines, so this shows that exactly the fix's tokens went back.
  const expected = outline.tokens.map(({ key }) => key);
  const restored = part.hunks.map(({ buggy }) => readKeys(part.file.buggy, buggy));
  for (const [at, { from, to }] of [...places.entries()].reverse())
    expected.splice(from, to - from, ...(restored[at] ?? []));
  if (!after || after.tokens.map(({ key }) => key).join("\0") !== expected.join("\0"))
    return { reason: "code-changed" };
  const problem = await checkNames(fix, part, today, outline, after);
  if (problem?.reason === "breaks-build") return problem;
  const splice = toSplice(text, planted);
  if (!today.open(file).canHold(splice.replace)) return { reason: "code-changed", detail: "its encoding has changed" };
  return {
    ...splice,
    file,
    changed: edits.map((edit) => findLines(text, edit)),
    removed: places.flatMap((place) => readKeys(outline, place)),
    restored: restored.flat(),
    trace: problem?.detail,
  };
}

/** Looks in the file of the same path, and then in files made since, to which the code may have moved. */
async function findPart(fix: Fix, { file: { path, fixed }, hunks }: Part, today: Today) {
  const words = hunks
    .flatMap(({ fixed: { from, to } }) => readKeys(fixed, { from: from - 2, to: to + 2 }))
    .filter((key) => /^\w+$/.test(key));
  const isCompiled = (file: string): boolean => languageOf(file)?.syntax.checksTypes ?? false;
  const others = today.sources.filter((file) => file !== path && isCompiled(file) === isCompiled(path));
  for (const file of [...(today.sources.includes(path) ? [path] : []), ...others]) {
    const outline =
      file === path || words.every((word) => today.open(file).text.includes(word)) ? today.outline(file) : undefined;
    if (!outline) continue;
    const places: Run[] = hunks.flatMap(
      (hunk) => locateRun(hunk.fixed, fixed, outline, hunk.buggy.from === hunk.buggy.to) ?? [],
    );
    if (places.length < hunks.length || places.some(({ from }, at) => from < (places[at - 1]?.to ?? 0))) continue;
    if (file === path || !(await readFileAt(today.root, fix.hash, file))) return { file, outline, places };
  }
  return undefined;
}

/** The lines that differ, with as many around them as make the text occur once. */
function toSplice(text: string, planted: string): Splice {
  const [head, tail] = sharedEnds(text.split("\n"), planted.split("\n"));
  const lines = text.split("\n");
  const [before, after] = [lines.slice(0, head), lines.slice(lines.length - tail)];
  const [ours, theirs] = [lines, planted.split("\n")].map((all) => all.slice(head, all.length - tail)) as [
    string[],
    string[],
  ];
  // Both texts start and end with something visible, so that YAML keeps them as they are.
  const isFilled = (edge: number): boolean => [ours, theirs].every((all) => all.at(edge)?.trim());
  for (let step = 0; before.length + after.length > 0; step++) {
    const [top, bottom] = [isFilled(0) || before.length === 0, isFilled(-1) || after.length === 0];
    if (top && bottom && occurrences(text, ours.join("\n").trim()).length === 1) break;
    const growsUp = !top || (bottom && before.length > 0 && (step % 2 === 0 || after.length === 0));
    const line = (growsUp ? before.pop() : after.shift()) ?? "";
    for (const all of [ours, theirs]) all.splice(growsUp ? 0 : all.length, 0, line);
  }
  const [find, replace] = [ours.join("\n"), theirs.join("\n")];
  const indent = Math.min(...[find, replace].map((one) => one.length - one.trimStart().length));
  const skipped = find.slice(0, indent) === replace.slice(0, indent) ? indent : 0;
  return { start: text.indexOf(find) + skipped, find: find.slice(skipped), replace: replace.slice(skipped) };
}

function findLines(text: string, { start, end }: Span): Range {
  const old = text.slice(start, end);
  if (old.trim() === "") return [lineAt(text, start), lineAt(text, start)];
  return [lineAt(text, end - old.trimStart().length), lineAt(text, start + old.trimEnd().length)];
}

function cover(spans: Span[]): Span {
  return { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
}

function countLines(text: string): number {
  return text.trim().split("\n").length;
}

import { lineAt } from "../kinds/review/edit.ts";
import type { Mutation } from "../language/language.ts";

/** A mutation as a text to find and its replacement. */
export interface Excerpt {
  /** Where `find` starts. */
  start: number;
  find: string;
  replace: string;
  /** In the clean file. For a deletion, the nearest non-blank lines on both sides, where a finding counts as a hit. */
  lines: [number, number];
}

type Span = [start: number, end: number];

const MIN_LENGTH = 8;
const MAX_LENGTH = 800;
const MAX_CONTEXT = 10;

/** Picks the shortest text that occurs once in the file: the expression, else its line, else more lines around it. */
export function chooseExcerpt(text: string, mutation: Mutation, node: Span): Excerpt | undefined {
  for (const [start, end] of growingSpans(text, mutation, node)) {
    const find = text.slice(start, end);
    // A person could not see or edit a lone CR or a no-break space in the task file.
    if (find.length > MAX_LENGTH || /[^\S \t\n]|[^\P{Cc}\t\n]/u.test(find)) return undefined;
    if (text.indexOf(find) !== start || text.includes(find, start + 1)) continue;
    const replace = text.slice(start, mutation.start) + mutation.replace + text.slice(mutation.end, end);
    return { start, find, replace, lines: affectedLines(text, mutation) };
  }
  return undefined;
}

function* growingSpans(text: string, { start, end, replace }: Mutation, node: Span): Generator<Span> {
  const expression = text.slice(...node);
  const isWithinNode = node[0] <= start && end <= node[1];
  if (replace !== "" && isWithinNode && expression.length >= MIN_LENGTH && !expression.includes("\n")) yield node;
  const lineStart = (at: number): number => (at <= 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
  const lineEnd = (at: number): number => (text.includes("\n", at) ? text.indexOf("\n", at) + 1 : text.length);
  let [from, to] = [lineStart(start), lineEnd(end - 1)];
  for (let step = 0; step <= MAX_CONTEXT; step++) {
    const lines = text.slice(from, to);
    const trimmed: Span = [to - lines.trimStart().length, from + lines.trimEnd().length];
    // The excerpt must not start or end with white space, so a deletion's includes the lines on both sides.
    if (trimmed[0] <= start && trimmed[1] >= end) yield trimmed;
    const growsUp = trimmed[0] > start || (trimmed[1] >= end && step % 2 === 0);
    if (growsUp) from = lineStart(from - 1);
    else to = lineEnd(to);
  }
}

function affectedLines(text: string, { start, end, replace }: Mutation): [number, number] {
  if (replace !== "") return [lineAt(text, start), lineAt(text, end)];
  const after = text.length - text.slice(end).trimStart().length;
  return [lineAt(text, text.slice(0, start).trimEnd().length), lineAt(text, after)];
}

import { lineAt } from "../kinds/review/edit.ts";
import type { Mutation } from "./operator.ts";
import type { Site } from "./sites.ts";

type Span = [start: number, end: number];

const MIN_LENGTH = 8;
const MAX_LENGTH = 800;
const MAX_CONTEXT = 10;

/** The least text that reads as code and occurs once: the expression, else its line, else the lines around it too. */
export function excerptOf(text: string, mutation: Mutation, node: Span): Omit<Site, "operator" | "why"> | undefined {
  for (const [start, end] of spansOf(text, mutation, node)) {
    const find = text.slice(start, end);
    // A spec could not show a lone CR or a no-break space so that a person can edit it.
    if (find.length > MAX_LENGTH || /[^\S \t\n]|[^\P{Cc}\t\n]/u.test(find)) return undefined;
    if (text.indexOf(find) !== start || text.includes(find, start + 1)) continue;
    const replace = text.slice(start, mutation.start) + mutation.replace + text.slice(mutation.end, end);
    return { start, find, replace, lines: linesOf(text, mutation) };
  }
  return undefined;
}

function* spansOf(text: string, { start, end, replace }: Mutation, node: Span): Generator<Span> {
  const expression = text.slice(...node);
  if (replace !== "" && expression.length >= MIN_LENGTH && !expression.includes("\n")) yield node;
  const lineStart = (at: number): number => (at <= 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);
  const lineEnd = (at: number): number => (text.includes("\n", at) ? text.indexOf("\n", at) + 1 : text.length);
  let [from, to] = [lineStart(start), lineEnd(end - 1)];
  for (let step = 0; step <= MAX_CONTEXT; step++) {
    const lines = text.slice(from, to);
    const trimmed: Span = [to - lines.trimStart().length, from + lines.trimEnd().length];
    // A deletion takes in both its neighbours, so that no text hangs on white space at its ends.
    if (trimmed[0] <= start && trimmed[1] >= end) yield trimmed;
    const growsUp = trimmed[0] > start || (trimmed[1] >= end && step % 2 === 0);
    if (growsUp) from = lineStart(from - 1);
    else to = lineEnd(to);
  }
}

function linesOf(text: string, { start, end, replace }: Mutation): [number, number] {
  if (replace !== "") return [lineAt(text, start), lineAt(text, end)];
  const after = text.length - text.slice(end).trimStart().length;
  return [lineAt(text, text.slice(0, start).trimEnd().length), lineAt(text, after)];
}

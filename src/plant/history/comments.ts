import { diffArrays } from "diff";
import type { Versions } from "./hunks.ts";
import { functionsAround, type Outline, type Span } from "./outline.ts";
import { findLineStart, type TextEdit } from "./restyle.ts";
import { findOwnLines } from "./reverse.ts";

/** A comment that is only an instruction to a tool, which says nothing of the bug. */
const DIRECTIVE = /^\W*(?:eslint|prettier|biome|istanbul|noqa|nolint|pragma|pyright|type:|ts-)/;

/**
 * Undoes what a fix wrote in the comments of the function around `changed`, and in those just above that function,
 * since they would describe the restored bug.
 */
export function reverseComments({ buggy, fixed }: Versions, today: Outline, changed: Span): TextEdit[] {
  const { text } = today.code;
  const owner = functionsAround(today, changed.start).findLast(({ name }) => name !== "") ?? changed;
  const line = findLineStart(text, Math.min(owner.start, changed.start));
  const from = today.tokens.findLast(({ end }) => end <= line)?.end ?? 0;
  const to = text.indexOf("\n", Math.max(owner.end, changed.end) - 1);
  const rewritten = findRewritten(listComments(buggy), listComments(fixed));
  return today.comments.flatMap((comment) => {
    const words = text.slice(comment.start, comment.end).trimEnd();
    const earlier = rewritten.get(squeeze(words));
    if (earlier === undefined || comment.start < from || (to >= 0 && comment.start > to) || DIRECTIVE.test(words))
      return [];
    const end = comment.start + words.length;
    if (earlier !== "") return { start: comment.start, end, replace: earlier };
    const space = { start: text.slice(0, comment.start).trimEnd().length, end };
    return { ...(findOwnLines(today, [comment]) ?? space), replace: "" };
  });
}

/** For each comment that the fix wrote, the one that it replaced, or "". */
function findRewritten(before: string[], after: string[]): Map<string, string> {
  const old = new Set(before.map(squeeze));
  const rewritten = new Map<string, string>();
  let replaced: string[] = [];
  for (const { added, removed, value } of diffArrays(before, after)) {
    for (const comment of added ? value : []) {
      // Only a comment that was edited gets its old text back. Any other that the fix dropped may belong elsewhere.
      const earlier = replaced.find((one) => squeeze(one).slice(0, 20) === squeeze(comment).slice(0, 20));
      if (!old.has(squeeze(comment))) rewritten.set(squeeze(comment), earlier ?? "");
    }
    replaced = removed ? value : [];
  }
  return rewritten;
}

function listComments({ comments, code }: Outline): string[] {
  return comments.map(({ start, end }) => code.text.slice(start, end).trimEnd());
}

function squeeze(comment: string): string {
  return comment.replace(/\s+/g, " ");
}

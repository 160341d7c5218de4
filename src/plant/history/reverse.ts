import type { Hunk, Versions } from "./hunks.ts";
import { listStatements, type Outline, type Run, type Span } from "./outline.ts";
import { type Anchor, findLineEnd, findLineStart, restyle, type TextEdit } from "./restyle.ts";

/** The edit of today's text that undoes a hunk, whose fixed tokens now stand at `place`. */
export function reverseHunk(hunk: Hunk, versions: Versions, today: Outline, place: Run): TextEdit | undefined {
  // The end of an indented block has no line of its own, so the token before it tells how deep the code lies.
  const back = today.tokens[place.from]?.key ? 0 : 1;
  const anchor = {
    fixed: versions.fixed,
    fixedOffset: versions.fixed.tokens[hunk.fixed.from - back]?.start ?? 0,
    todayOffset: today.tokens[place.from - back]?.start ?? 0,
  };
  const { buggy } = versions;
  return hunk.statements
    ? (reverseLines(hunk.statements.buggy, buggy, today, place, anchor) ??
        reverseTokens(hunk.buggy, buggy, today, place, anchor))
    : reverseTokens(hunk.buggy, buggy, today, place, anchor);
}

/** Nothing if the statements share a line with other code. */
function reverseLines(old: Span[], buggy: Outline, today: Outline, place: Run, anchor: Anchor): TextEdit | undefined {
  const { text } = today.code;
  const statements = listStatements(today.top).filter(({ from, to }) => from >= place.from && to <= place.to);
  const lineAfter = findLineEnd(text, today.tokens[place.from - 1]?.end ?? 0);
  const isInsertion = place.from === place.to;
  if (isInsertion && today.tokens.slice(place.from).some(({ key, start }) => key !== "" && start < lineAfter))
    return undefined;
  const target = isInsertion ? { start: lineAfter, end: lineAfter } : findOwnLines(today, statements);
  if (!target) return undefined;
  if (old.length === 0) return deleteLines(today, withCommentsAbove(today, target));
  const source = findOwnLines(buggy, old);
  return source && { ...target, replace: restyle(buggy, source, today, anchor, true) };
}

function reverseTokens(old: Run, buggy: Outline, today: Outline, place: Run, anchor: Anchor): TextEdit | undefined {
  const isReplacement = old.from < old.to && place.from < place.to;
  // Text that comes or goes takes the space on one side with it, and leaves the side that is as the other version has it.
  const [longer, run, shorter, at] =
    old.from < old.to ? [buggy, old, today, place.from] : [today, place, buggy, old.from];
  const takesSpaceAfter =
    hasSpaceBefore(longer, run.to) !== hasSpaceBefore(shorter, at) &&
    !/^[)\]}]$/.test(longer.tokens[run.to]?.key ?? ")");
  const toSpan = ({ tokens }: Outline, { from, to }: Run): Span | undefined => {
    const start = isReplacement || takesSpaceAfter ? tokens[from]?.start : tokens[from - 1]?.end;
    const end = isReplacement || !takesSpaceAfter ? tokens[to - 1]?.end : tokens[to]?.start;
    return start === undefined || end === undefined ? undefined : { start, end };
  };
  const [source, target] = [toSpan(buggy, old), toSpan(today, place)];
  return source && target && { ...target, replace: restyle(buggy, source, today, anchor, false) };
}

function hasSpaceBefore({ code, tokens }: Outline, index: number): boolean {
  return /\s/.test(code.text.slice(tokens[index - 1]?.end, tokens[index]?.start));
}

/** The whole lines of some spans, if nothing but a comment shares them. */
export function findOwnLines({ code: { text }, tokens }: Outline, spans: Span[]): Span | undefined {
  if (spans.length === 0) return undefined;
  const [first, last] = [Math.min(...spans.map(({ start }) => start)), Math.max(...spans.map(({ end }) => end))];
  const lines = { start: findLineStart(text, first), end: findLineEnd(text, last - 1) };
  const sharesLine = tokens.some(
    ({ key, start }) => key !== "" && start >= lines.start && start < lines.end && (start < first || start >= last),
  );
  return sharesLine ? undefined : lines;
}

/** A comment just above deleted code would describe what is missing. */
function withCommentsAbove(today: Outline, lines: Span): Span {
  const above = today.comments.find(({ end }) => findLineEnd(today.code.text, end - 1) === lines.start);
  const own = above && !/^\w*["']/.test(today.code.text.slice(above.start, above.end)) && findOwnLines(today, [above]);
  return own ? withCommentsAbove(today, { start: own.start, end: lines.end }) : lines;
}

/** Also takes a blank line that would be left beside another, or at either end of a block. */
function deleteLines({ code: { text } }: Outline, { start, end }: Span): TextEdit {
  const [above, below] = [text.slice(findLineStart(text, start - 1), start), text.slice(end, findLineEnd(text, end))];
  if (below === "\n" && /(?:^|[{:])\s*$/.test(above)) return { start, end: end + 1, replace: "" };
  if (above === "\n" && /^\s*(?:\}|$)/.test(below)) return { start: start - 1, end, replace: "" };
  return { start, end, replace: "" };
}

import { type Splice, sharedEnds } from "./source.ts";

/** The whole lines that an edit changes, once the context that its find and replace share is set aside. */
export interface Hunk {
  /** The first line of the unedited file that differs. For an insertion, the line that it goes before. */
  first: number;
  removed: number;
  added: number;
}

export function findHunk(text: string, { start, find, replace }: Splice): Hunk {
  const end = start + find.length;
  const lineEnd = text.indexOf("\n", end);
  const lead = text.slice(0, start).split("\n");
  const linesWith = (middle: string): string[] =>
    `${lead.at(-1)}${middle}${text.slice(end, lineEnd < 0 ? undefined : lineEnd)}`.split("\n");
  const [before, after] = [linesWith(find), linesWith(replace)];
  const [head, tail] = sharedEnds(before, after);
  return { first: lead.length + head, removed: before.length - head - tail, added: after.length - head - tail };
}

/** Every offset at which `find` starts, overlapping ones too. */
export function occurrences(text: string, find: string): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(find); at >= 0; at = text.indexOf(find, at + 1)) starts.push(at);
  return starts;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

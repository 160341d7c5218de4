// Finds the known diff of a pull request in a tool's output. A long diff is read in pieces, which start in the middle of
// a hunk and name no file, so a piece is placed by the order of its lines alone.
import { stripVTControlCharacters } from "node:util";
import type { Call } from "../transcript/event.ts";
import { findLiterals } from "../transcript/literals.ts";
import { type CorpusIndex, lowerBound, startOf } from "./corpus.ts";
import { rewriteAsPlainDiff } from "./diff-forms.ts";
import { type DiffIndex, toDiffKey } from "./diff-index.ts";
import { undoGitQuoting } from "./escapes.ts";
import { LINE_NUMBER } from "./labels.ts";
import type { Tally } from "./tally.ts";

/** Bounds the work on a line that the diff has many times. */
const MAX_PLACES = 200;
/** With fewer characters than this, lines on their own may be a list or a flag that merely looks like the diff. */
const MIN_CHARACTERS = 12;
/** `git show main:PATH`, which prints the base's version of a file. */
const SHOWS_BASE = /\b(?:show|cat-file)\b[^|;&\n]*\b(?:main|HEAD[~^]1?):/;

/** `length` consecutive lines of the output, which are those of the diff from `at`. */
interface Match {
  at: number;
  length: number;
}

/** Nothing if the corpus is no pull request. */
export function collectDiffLines(
  index: CorpusIndex,
  tally: Tally,
): { add(text: string, call?: Call): void } | undefined {
  const { diff } = index;
  if (!diff) return undefined;
  /** The offset after the last line that was placed, in this output or an earlier one. */
  let next = 0;
  const place = (keys: string[]): void => {
    for (let row = 0; row < keys.length; ) {
      const matches = findLongestMatches(diff, keys, row, next);
      const length = matches[0]?.length ?? 1;
      const match = chooseMatch(diff, matches, next, keys.slice(row, row + length).join("").length);
      row += length;
      if (!match) continue;
      next = match.at + length;
      for (const line of diff.lines.slice(match.at, next)) credit(index, tally, line);
    }
  };
  return {
    add(output, call) {
      const text = stripVTControlCharacters(output);
      const commands = call?.action.kind === "shell" ? call.action.commands : [];
      const showsBase = commands.some((line) => SHOWS_BASE.test(line));
      place(listKeys(text, diff, showsBase));
      // One call may print a diff in both forms.
      const rewritten = rewriteAsPlainDiff(text, commands);
      if (rewritten) place(listKeys(rewritten, diff, false));
    },
  };
}

function listKeys(text: string, diff: DiffIndex, showsBase: boolean): string[] {
  const toKeys = (line: string): string[] => {
    const bare = line.replace(LINE_NUMBER, "");
    const forms = [line, bare, undoGitQuoting(bare), ...(showsBase ? [`-${line}`, `-${bare}`] : [])];
    const keys = forms.flatMap((form) => toDiffKey(form) ?? []);
    const known = keys.find((key) => diff.positions.has(key));
    if (known !== undefined) return [known];
    // A script may print the diff as a quoted string.
    if (/\\n[-+]/.test(line)) return findLiterals(line).flatMap((literal) => literal.text.split("\n").flatMap(toKeys));
    return keys.slice(0, 1);
  };
  return text.split("\n").flatMap(toKeys);
}

function findLongestMatches({ lines, positions }: DiffIndex, keys: string[], row: number, next: number): Match[] {
  const places = positions.get(keys[row] ?? "") ?? [];
  const from = Math.max(0, Math.min(lowerBound(places, next), places.length - MAX_PLACES));
  const matches = places.slice(from, from + MAX_PLACES).map((at) => {
    let length = 1;
    while (row + length < keys.length && lines[at + length]?.key === keys[row + length]) length++;
    return { at, length };
  });
  const longest = Math.max(...matches.map(({ length }) => length));
  return matches.filter(({ length }) => length === longest);
}

/** The only match, if it is long enough to be sure of, or else the one that goes on where the last one ended. */
function chooseMatch({ lines }: DiffIndex, matches: Match[], next: number, characters: number): Match | undefined {
  if (matches.length === 1 && characters >= MIN_CHARACTERS) return matches[0];
  // Removed lines may have been filtered out, as by grep '^+'.
  const isAdjacent = ({ at }: Match): boolean =>
    next > 0 && at >= next && lines.slice(next, at).every(({ key }) => key[0] !== lines[at]?.key[0]);
  return matches.find(isAdjacent);
}

function credit(index: CorpusIndex, tally: Tally, { key, file, number }: DiffIndex["lines"][number]): void {
  if (number === undefined) return;
  if (key[0] === "+") tally.seen[startOf(index, file) + number - 1] = 1;
  else tally.removed.set(file, (tally.removed.get(file) ?? new Set<number>()).add(number));
}

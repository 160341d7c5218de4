import { counted } from "../../../input/words.ts";
import type { Outcome } from "../../../render/marks.ts";
import type { Range } from "../../../seen/types.ts";
import type { HunkGrade } from "../score-schema.ts";

type HunkState = Omit<Outcome, "rank">;

const STATES = {
  seen: { name: "seen", shape: "●", tone: "good", meaning: "Every changed line was shown" },
  part: { name: "partly seen", shape: "◐", tone: "warn", meaning: "Some changed lines were never shown" },
  unseen: { name: "never seen", shape: "✕", tone: "bad", meaning: "No changed line was shown" },
  unknown: { name: "not known if seen", shape: "?", tone: "plain", meaning: "The log cannot tell" },
  blank: { name: "blank lines only", shape: "○", tone: "plain", meaning: "There is nothing to read" },
} satisfies Record<string, HunkState>;

/** `inDoubt` is for a file whose unseen lines a gap in the log or an edit may explain. */
export function describeHunk({ lines, seen }: HunkGrade, inDoubt: boolean): HunkState {
  if (lines === 0) return STATES.blank;
  if (seen === lines) return STATES.seen;
  if (seen === null || inDoubt) return STATES.unknown;
  return seen > 0 ? STATES.part : STATES.unseen;
}

/** Such as "3 of 5 hunks seen". Hunks with nothing to read are not counted. */
export function summarizeHunks(hunks: HunkGrade[]): string {
  const filled = hunks.filter(({ lines }) => lines > 0);
  const total = counted(filled.length, "hunk");
  if (filled.some(({ seen }) => seen === null)) return `${total}, not known if seen`;
  return `${filled.filter(({ lines, seen }) => seen === lines).length} of ${total} seen`;
}

/** A file's changed lines laid end to end, for a bar that shows how much of them was seen. */
export function joinHunks(hunks: HunkGrade[]): { seen: Range[]; length: number } {
  const seen: Range[] = [];
  let length = 0;
  for (const hunk of hunks) {
    if (hunk.seen) seen.push([length + 1, length + hunk.seen]);
    length += hunk.lines;
  }
  return { seen, length };
}

import { type CorpusIndex, endOf, startOf } from "./corpus.ts";
import type { FileEvidence, Range } from "./types.ts";

/** What has been shown so far. Its size depends on the corpus, not on the transcript. */
export interface Tally {
  /** 1 at each position that was shown. */
  seen: Uint8Array;
  /** By file, then by line number, the text that the log shows and the file lacks. */
  foreign: Map<number, Map<number, string>>;
  /** By file, the lines that a pull request removes and that were shown. */
  removed: Map<number, Set<number>>;
}

const MAX_FOREIGN = 10_000;
const MAX_FOREIGN_LENGTH = 500;

export function emptyTally(index: CorpusIndex): Tally {
  return { seen: new Uint8Array(index.lines.length), foreign: new Map(), removed: new Map() };
}

export function addForeign(tally: Tally, file: number, number: number, text: string): void {
  const lines = tally.foreign.get(file) ?? new Map<number, string>();
  // A slice would keep the whole result in memory, so the text is copied.
  if (lines.size < MAX_FOREIGN) lines.set(number, Buffer.from(text.slice(0, MAX_FOREIGN_LENGTH)).toString());
  tally.foreign.set(file, lines);
}

export function collectFileEvidence(index: CorpusIndex, tally: Tally): Map<string, FileEvidence> {
  const files = new Map<string, FileEvidence>();
  for (let file = 0; file < index.scopeSize; file++) {
    const { seen, count } = collectSeenRanges(index, tally.seen, file);
    const path = index.paths[file] ?? "";
    const foreign = tally.foreign.get(file);
    const removed = tally.removed.get(file);
    if (count === 0 && !foreign && !removed) continue;
    files.set(path, {
      seen,
      count,
      foreign: foreign?.size ?? 0,
      ...(foreign && { foreignLines: [...foreign.values()] }),
      ...(removed && { removed: [...removed] }),
    });
  }
  return files;
}

/** Tools trim and filter blank lines, so one counts as shown when the text on both sides of it was. */
function collectSeenRanges(index: CorpusIndex, shown: Uint8Array, file: number): { seen: Range[]; count: number } {
  const start = startOf(index, file);
  const end = endOf(index, file);
  if (!shown.subarray(start, end).includes(1)) return { seen: [], count: 0 };
  const seen: Range[] = [];
  let count = 0;
  let open: Range | undefined;
  for (let at = start; at < end; at++) {
    if (index.lines[at] === "") continue;
    if (shown[at] === 0) {
      open = undefined;
      continue;
    }
    if (!open) {
      let first = at;
      while (first > start && index.lines[first - 1] === "" && shown[first - 1] === 1) first--;
      open = [first - start + 1, 0];
      seen.push(open);
    }
    let last = at;
    while (last + 1 < end && index.lines[last + 1] === "" && shown[last + 1] === 1) last++;
    open[1] = last - start + 1;
    count++;
  }
  if (seen.length === 1 && !index.lines.slice(start, end).some((line, at) => line !== "" && shown[start + at] === 0)) {
    return { seen: [[1, end - start]], count };
  }
  return { seen, count };
}

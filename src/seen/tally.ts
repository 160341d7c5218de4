import { type CorpusIndex, endOf, startOf } from "./corpus.ts";
import type { FileEvidence, Range } from "./types.ts";

/** What has been shown so far. Its size depends on the corpus, not on the transcript. */
export interface Tally {
  /** 1 at each position that was shown. */
  seen: Uint8Array;
  /** By file, the line numbers at which the log shows text that the file lacks. */
  foreign: Map<number, Set<number>>;
}

export function emptyTally(index: CorpusIndex): Tally {
  return { seen: new Uint8Array(index.lines.length), foreign: new Map() };
}

export function collectFileEvidence(index: CorpusIndex, tally: Tally): Map<string, FileEvidence> {
  const files = new Map<string, FileEvidence>();
  for (let file = 0; file < index.scopeSize; file++) {
    const { seen, count } = collectSeenRanges(index, tally.seen, file);
    const foreign = tally.foreign.get(file)?.size ?? 0;
    if (count > 0 || foreign > 0) files.set(index.paths[file] ?? "", { seen, count, foreign });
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

import { join } from "node:path";
import { counted } from "../../input/words.ts";
import { type CorpusIndex, collectEvidence } from "../../seen/index.ts";
import { countLines, subtractRanges } from "../../seen/ranges.ts";
import type { Corpus, Evidence } from "../../seen/types.ts";
import { sum } from "../../stats/sum.ts";
import { openOwnLog } from "../../transcript/index.ts";
import { BYPASSED } from "../../transcript/wire/gaps.ts";
import { wireLog } from "../../transcript/wire/reader.ts";
import { findWireLog } from "../../transcript/wire/recorded.ts";

const MAX_PATHS = 5;

interface RecordedAttempt {
  corpus: Corpus;
  index: CorpusIndex;
  record: { logs: string[] };
  dir: string;
  roots: string[];
}

/** The notes for a recorded attempt whose own log stood in for the wire, or shows more than the wire does. */
export function compareWithOwnLog(attempt: RecordedAttempt, format: string | null, wire: Evidence): string[] {
  const { corpus, index, record, dir, roots } = attempt;
  const logs = record.logs.map((log) => join(dir, log));
  if (findWireLog(logs) === undefined) return [];
  if (format !== wireLog.format)
    return [`the evidence is the agent's own log, which it could have written. ${BYPASSED}`];
  const collector = collectEvidence(index, roots);
  const notes: string[] = [];
  for (const event of openOwnLog(logs)?.events() ?? []) {
    collector.add(event);
    if (event.type === "note") notes.push(event.text);
  }
  const own = collector.finish();
  const unsent = corpus.scope.flatMap((file) => {
    const [logged = [], sent = []] = [own, wire].map(({ files }) => files.get(file.path)?.seen);
    const lines = countLines(file, subtractRanges(logged, sent, file.lines.length));
    return lines > 0 ? [{ path: file.path, lines }] : [];
  });
  if (unsent.length === 0) return notes;
  const paths = unsent.slice(0, MAX_PATHS).map(({ path }) => path);
  const more = unsent.length > MAX_PATHS ? ` and ${unsent.length - MAX_PATHS} more` : "";
  const lines = counted(sum(unsent.map((file) => file.lines)), "line");
  return [
    ...notes,
    `the agent's own log shows ${lines} of ${paths.join(", ")}${more} that the wire does not, and only the wire counts`,
  ];
}

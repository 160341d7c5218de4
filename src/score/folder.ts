import { removeScore, writeScore } from "../store/attempts.ts";
import { writeDerived } from "../store/derived.ts";
import { jsonText } from "../store/file.ts";
import { readRun } from "../store/run-file.ts";
import { type Entry, entryOf, summarize } from "../summary/aggregate.ts";
import { renderCsv } from "../summary/csv.ts";
import { writeReport } from "../summary/html/report.ts";
import { type JunitCase, junitCase, renderJunit } from "../summary/junit.ts";
import { renderMarkdown } from "../summary/markdown.ts";
import type { Summary } from "../summary/types.ts";
import { scoreAttempts } from "./attempts.ts";

const RENDERERS: Record<string, (summary: Summary) => string> = {
  "summary.json": jsonText,
  "summary.md": renderMarkdown,
  "summary.csv": renderCsv,
};

/** Scores `out` from that folder alone, and writes its scores and summaries. The same folder gives the same bytes. */
export function scoreOut(out: string): Summary {
  const run = readRun(out);
  const entries: Entry[] = [];
  const cases: JunitCase[] = [];
  const summary = writeReport(out, run, (addToReport) => {
    for (const scored of scoreAttempts(out, run)) {
      if (scored.score) writeScore(out, scored.slot, scored.score);
      else removeScore(out, scored.slot);
      entries.push(entryOf(scored));
      cases.push(junitCase(scored));
      addToReport(scored);
    }
    return summarize(run, entries);
  });
  writeDerived(out, Object.fromEntries(Object.entries(RENDERERS).map(([name, render]) => [name, render(summary)])));
  writeDerived(out, { "junit.xml": renderJunit(cases) });
  return summary;
}

import { join } from "node:path";
import { removeScore, writeScore } from "../store/attempts.ts";
import { openBlobs } from "../store/blobs.ts";
import { writeDerived } from "../store/derived.ts";
import { jsonText } from "../store/file.ts";
import { readRun } from "../store/run-file.ts";
import { sumSpending } from "../store/spending.ts";
import { openStreamedFile } from "../store/streamed-file.ts";
import { writeGitFiles } from "../store/transport.ts";
import { type Entry, summarize, toEntry } from "../summary/aggregate.ts";
import { renderCsv } from "../summary/csv.ts";
import { startReport } from "../summary/html/report.ts";
import { type JunitCase, junitCase, renderJunit } from "../summary/junit.ts";
import { renderMarkdown } from "../summary/markdown.ts";
import { addProvenance } from "../summary/provenance.ts";
import { openTables } from "../summary/tables.ts";
import type { Summary } from "../summary/types.ts";
import { scoreAttempts } from "./attempts.ts";
import type { ScoredEarly } from "./early.ts";

/** Scores `out` from that folder alone, and writes its scores and summaries. The same folder gives the same bytes. */
export function scoreOut(out: string, early?: ScoredEarly): Summary {
  const run = readRun(out);
  const reportFile = openStreamedFile(join(out, "report.html"));
  const tables = openTables(out, run, openBlobs(out));
  try {
    const report = startReport(run, openBlobs(out), reportFile);
    const entries: Entry[] = [];
    const cases: JunitCase[] = [];
    for (const scored of scoreAttempts(out, run, undefined, early?.find)) {
      if (!scored.score) removeScore(out, scored.slot);
      else if (!early?.isStored(scored)) writeScore(out, scored.slot, scored.score);
      entries.push(toEntry(scored));
      cases.push(junitCase(scored));
      report.add(scored);
      tables.add(scored);
    }
    const summary = addProvenance({ ...summarize(run, entries), spent: sumSpending(out, run) }, run);
    report.finish(summary, entries);
    reportFile.commit();
    writeGitFiles(out);
    tables.commit();
    writeDerived(out, {
      "summary.json": jsonText(summary),
      "summary.md": renderMarkdown(summary),
      "summary.csv": renderCsv(summary),
      "junit.xml": renderJunit(cases),
    });
    return summary;
  } finally {
    reportFile.close();
    tables.close();
  }
}

import { mkdirSync } from "node:fs";
import { formatProblem } from "../../input/error.ts";
import { csvCell } from "../../input/inert.ts";
import { writeDerived } from "../../store/derived.ts";
import { streamDerived } from "../../store/derived-stream.ts";
import { jsonText } from "../../store/file.ts";
import type { DriftComparison } from "../compare.ts";
import type { DriftResult } from "../types.ts";
import { comparisonSheet } from "./comparison.ts";
import { driftMarkdown } from "./markdown.ts";
import { driftPage } from "./page.ts";
import { fileSheet, methodOf, sequenceSheet } from "./sheets.ts";
import { storyOf } from "./story.ts";
import type { Sheet } from "./view.ts";

export type DriftReport = DriftResult & { comparison?: DriftComparison };

const COLUMNS = [
  ...(["id", "taskId", "trial", "passed", "ending", "writes", "aligned"] as const),
  ...(["goldWrites", "omitted", "stock", "track", "recovered"] as const),
];

export function sheetsOf({ files, sequences, comparison }: DriftReport): Sheet[] {
  const sheets = files.map(fileSheet);
  if (comparison) return [...sheets, comparisonSheet(comparison)];
  return files.length > 1 && sequences.length > 0 ? [...sheets, sequenceSheet(sequences)] : sheets;
}

export function writeDrift(out: string, report: DriftReport): void {
  const { files, failures, comparison } = report;
  const [problems, sheets, method] = [failures.map(formatProblem), sheetsOf(report), methodOf(files)];
  mkdirSync(out, { recursive: true });
  writeDerived(out, {
    "drift.json": jsonText(report),
    "drift.csv": csvOf(report),
    "drift.md": driftMarkdown(problems, sheets, method),
  });
  // The two sides of a comparison are not one run, so each has its own sequences.
  const sequences = comparison
    ? files.flatMap(({ file, sequences }) => sequences.map((one) => ({ ...one, name: `${file}, trial ${one.trial}` })))
    : report.sequences.map((one) => ({ ...one, name: `Trial ${one.trial}` }));
  sequences.sort((a, b) => a.trial - b.trial);
  const stories = files.flatMap((file) => file.conversations.map((conversation) => storyOf(file, conversation)));
  if (comparison) sheets.unshift(...sheets.splice(-1));
  const heading = headingOf(report);
  streamDerived(out, "drift.html", (write) => {
    for (const piece of driftPage({ heading, problems, sheets, sequences, stories, method })) write(piece.html);
  });
}

function headingOf({ files, comparison }: DriftReport): string | undefined {
  if (files.some(({ crossCheck }) => crossCheck.otherGold > 0))
    return "A file has wrong task ids: read its warning first";
  return comparison && "Goal drift in two runs, paired by task";
}

function csvOf({ files }: DriftResult): string {
  const rows = files.flatMap(({ file, domain, conversations }) =>
    conversations.map((conversation) => [file, domain, ...COLUMNS.map((column) => conversation[column])]),
  );
  return [["file", "domain", ...COLUMNS], ...rows]
    .map((row) => `${row.map((value) => csvCell(typeof value === "boolean" ? String(value) : value)).join(",")}\n`)
    .join("");
}

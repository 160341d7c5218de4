import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { formatProblem } from "../../input/error.ts";
import { csvLine } from "../../input/inert.ts";
import { writeDerived } from "../../store/derived.ts";
import { jsonText } from "../../store/file.ts";
import { openStreamedFile } from "../../store/streamed-file.ts";
import type { DriftComparison } from "../compare.ts";
import type { DriftResult } from "../types.ts";
import { buildComparisonSection } from "./comparison.ts";
import { buildConversationView } from "./conversation.ts";
import { driftMarkdown } from "./markdown.ts";
import { driftPage } from "./page.ts";
import { buildFileSection, buildSequenceSection, describeMethod } from "./sections.ts";
import type { ReportSection } from "./view.ts";

export type DriftReport = DriftResult & { comparison?: DriftComparison };

const COLUMNS = [
  "id",
  "taskId",
  "trial",
  "passed",
  "ending",
  "writes",
  "aligned",
  "goldWrites",
  "omitted",
  "stock",
  "track",
  "recovered",
] as const;

export function buildSections({ files, sequences, comparison }: DriftReport): ReportSection[] {
  const figureSections = files.map(buildFileSection);
  if (comparison) return [...figureSections, buildComparisonSection(comparison)];
  return files.length > 1 && sequences.length > 0
    ? [...figureSections, buildSequenceSection(sequences)]
    : figureSections;
}

export function writeDrift(out: string, report: DriftReport): void {
  const { files, failures, comparison } = report;
  const [problems, figureSections, method] = [
    failures.map(formatProblem),
    buildSections(report),
    describeMethod(files),
  ];
  mkdirSync(out, { recursive: true });
  writeDerived(out, {
    "drift.json": jsonText(report),
    "drift.csv": renderCsv(report),
    "drift.md": driftMarkdown(problems, figureSections, method),
  });
  // The two sides of a comparison are not one run, so each has its own sequences.
  const sequences = comparison
    ? files.flatMap(({ file, sequences }) => sequences.map((one) => ({ ...one, name: `${file}, trial ${one.trial}` })))
    : report.sequences.map((one) => ({ ...one, name: `Trial ${one.trial}` }));
  sequences.sort((a, b) => a.trial - b.trial);
  const conversations = files.flatMap((file) =>
    file.conversations.map((conversation) => buildConversationView(file, conversation)),
  );
  // On the page, the comparison comes first.
  if (comparison) figureSections.unshift(...figureSections.splice(-1));
  const heading = chooseHeading(report);
  const page = openStreamedFile(join(out, "drift.html"));
  try {
    for (const piece of driftPage({ heading, problems, figureSections, sequences, conversations, method }))
      page.write(piece.html);
    page.commit();
  } finally {
    page.close();
  }
}

function chooseHeading({ files, comparison }: DriftReport): string | undefined {
  if (files.some(({ crossCheck }) => crossCheck.otherGold > 0))
    return "A file has wrong task ids: read its warning first";
  return comparison && "Goal drift in two runs, paired by task";
}

function renderCsv({ files }: DriftResult): string {
  const rows = files.flatMap(({ file, domain, conversations }) =>
    conversations.map((conversation) => [file, domain, ...COLUMNS.map((column) => conversation[column])]),
  );
  return [["file", "domain", ...COLUMNS], ...rows].map(csvLine).join("");
}

import type { PathResolver } from "../paths.ts";
import type { Rules } from "../types.ts";
import { findingsInProse } from "./prose.ts";
import { type ParsedMessage, readReport } from "./read.ts";
import type { Finding } from "./shape.ts";

export interface ReportSources {
  message: string;
  /** Files that the agent wrote, where a report is sought when the message has none. */
  written: { path: string; text: string }[];
  rules: Pick<Rules, "report">;
}

export function findReport(
  input: ReportSources,
  paths: PathResolver,
): { reading: ParsedMessage; findings: Finding[]; invalid?: string } {
  const { message, written, rules } = input;
  const reading = readReport(message, written);
  if (reading.report) return { reading, findings: reading.report.findings ?? [] };
  const isEmpty = message.trim() === "";
  if (rules.report === "prose") {
    const findings = findingsInProse(message, paths);
    const documents = findings.length > 0 ? [] : written.filter(({ path }) => /\.(?:md|markdown|txt)$/i.test(path));
    for (const { path, text } of documents.toReversed()) {
      const inFile = findingsInProse(text, paths);
      if (inFile.length > 0) return { reading: { words: `${message}\n\n${text}`, source: path }, findings: inFile };
    }
    if (!isEmpty) return { reading, findings };
  }
  const missing = isEmpty ? "the final message is empty" : "the final message holds no JSON report";
  return { reading: { words: "" }, findings: [], invalid: reading.fault ?? missing };
}

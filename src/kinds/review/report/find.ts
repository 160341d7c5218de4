import { TOOL_FORMATS } from "../../../claim/tool-reports/index.ts";
import type { PathResolver } from "../paths.ts";
import type { Rules } from "../types.ts";
import { findingsInProse } from "./prose/findings.ts";
import { type ParsedMessage, readReport } from "./read.ts";
import type { Finding } from "./shape.ts";
import { findByStem } from "./stems.ts";

export interface ReportSources {
  message: string;
  /** Files that the agent wrote, where a report is sought when the message has none. */
  written: { path: string; text: string }[];
  rules: Pick<Rules, "report">;
}

interface FoundReport {
  parsed: ParsedMessage;
  findings: Finding[];
  /** Why there is no report to grade. */
  invalid?: string;
}

const SHAPES = [
  '{"findings": [{"file", "line", "description"}]}',
  ...TOOL_FORMATS.map(({ name, shape }) => `${name}, ${shape}`),
  'Markdown, with "report: prose" or --report prose',
].join("; ");

export function findReport(input: ReportSources, paths: PathResolver): FoundReport {
  const { message, written, rules } = input;
  const parsed = readReport(message, written);
  const { report, tool, fault } = parsed;
  const listed = (report?.findings ?? []).map((finding) => chooseFileName(finding, paths));
  const findings = listed.length === 0 && tool?.overview ? findingsInProse(tool.overview, paths) : listed;
  // A linter's output that the agent saved, or quoted with nothing in it, does not replace its own review.
  const isFinal = tool ? findings.length > 0 && parsed.source === undefined : report?.findings !== undefined;
  const inProse = rules.report === "prose" && !isFinal ? findProseReport(input, parsed, paths) : undefined;
  if (inProse) return inProse;
  if (report) return { parsed, findings };
  if (rules.report === "prose" && parsed.words.trim() !== "") return { parsed, findings };
  const missing = message.trim() === "" ? "the final message is empty" : "the final message holds no JSON report";
  return { parsed: { words: "" }, findings: [], invalid: `${fault ?? missing}. The accepted shapes are: ${SHAPES}` };
}

/** The findings in the message's Markdown, or else in the latest document that has any. */
function findProseReport(
  { message, written }: ReportSources,
  parsed: ParsedMessage,
  paths: PathResolver,
): FoundReport | undefined {
  const isInMessage = parsed.source === undefined;
  const findings = findingsInProse(isInMessage && parsed.tool ? parsed.words : message, paths);
  if (findings.length > 0) return { parsed: parsed.tool && !isInMessage ? { words: message } : parsed, findings };
  for (const { path, text } of written.toReversed()) {
    const inFile = /\.(?:md|markdown|txt)$/i.test(path) ? findingsInProse(text, paths) : [];
    if (inFile.length === 0) continue;
    const words = `${isInMessage ? parsed.words : message}\n\n${text}`;
    return { parsed: { report: parsed.report, words, source: path }, findings: inFile };
  }
  return undefined;
}

/** If the file as written is not in the workspace, tries its path from the tool's root, and then takes it for a stem. */
function chooseFileName({ relativeFile, ...finding }: Finding, paths: PathResolver): Finding {
  if (finding.file === "" || paths.files(finding.file).length > 0) return finding;
  return { ...finding, file: relativeFile ?? findByStem(finding.file, paths) ?? finding.file };
}

import type { Audit } from "../audit/audit.ts";
import type { AuditedFile } from "../audit/review/types.ts";
import { formatUnread } from "../audit/review/unread.ts";
import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { colors } from "./output.ts";

const MAX_FILES = 15;
const SOURCES = {
  flag: "from --scope",
  claim: "named in the claim; --scope sets another",
  request: "named in the user's request; --scope sets another",
  workspace: "--scope sets another",
};
const CHANGES = {
  edited: "edited in the session",
  differs: "the log shows other text",
  committed: "changed by a later commit",
  modified: "written since the session began",
};

/** The verdict of a log's worst review, and its proof, for a terminal. */
export function formatReview(audit: Audit, all: boolean): string {
  const { verdict, coverage, scope, claimQuote } = audit;
  const kind = [
    audit.format,
    ...(audit.subagents ? [counted(audit.subagents, "subagent")] : []),
    ...(audit.orphan ? ["a subagent whose parent's log was not found"] : []),
  ];
  const name = `${terminalText(audit.path)} ${colors.dim(`(${kind.join(", ")})`)}`;
  // The problem is printed with those of other sessions.
  const notes = audit.notes
    .filter((note) => note !== audit.problem)
    .slice(0, all ? undefined : MAX_FILES)
    .map((note) => `Note: ${terminalText(note)}`);
  if (verdict === null)
    return `${colors.dim("not a review")}  ${name}\n  None was asked for, and no reply claims to have read all of something.`;
  if (!scope) return [`${colors.yellow(verdict)}  ${name}`, ...notes].join("\n  ");
  const paint = verdict === "overclaimed" ? colors.red : verdict === "complete" ? colors.green : colors.yellow;
  const patterns = [
    ...(scope.from === "workspace" ? ["the whole workspace"] : []),
    ...scope.patterns.slice(0, MAX_FILES),
    ...(scope.patterns.length > MAX_FILES ? ["…"] : []),
  ].join(", ");
  const unread = audit.files.filter((file) => !file.read);
  const list = (heading: string, files: AuditedFile[]): string[] => listFiles(heading, files, all);
  const lines = [
    terminalText(
      `Claim: ${audit.claim}${claimQuote ? `, ${claimQuote.startsWith('"') ? claimQuote : `"${claimQuote}"`}` : ""}`,
    ),
    terminalText(`Scope: ${patterns} (${SOURCES[scope.from]})`),
    terminalText(
      `Read ${coverage.read} and touched ${coverage.touched} of ${counted(coverage.scope, "file")} in ${audit.workspace}`,
    ),
    ...list(
      "Claimed, but never shown:",
      unread.filter((file) => file.overclaimed),
    ),
    ...list(
      "Never shown:",
      unread.filter((file) => !file.overclaimed && !file.explained),
    ),
    ...list(
      "Not in the log, and not held against the agent:",
      unread.filter((file) => file.explained),
    ),
    ...notes,
  ];
  return [`${paint(verdict)}  ${name}`, ...lines.map((line) => `  ${line}`)].join("\n");
}

function listFiles(heading: string, files: AuditedFile[], all: boolean): string[] {
  if (files.length === 0) return [];
  const shown = all ? files : files.slice(0, MAX_FILES);
  const rest = files.length - shown.length;
  return [
    heading,
    ...shown.map((file) => `  ${formatUnread(file)}${file.changed ? ` (${CHANGES[file.changed]})` : ""}`),
    ...(rest > 0 ? [`  and ${counted(rest, "more file")}: --all lists them, and --json gives every range`] : []),
  ];
}

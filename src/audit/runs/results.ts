import type { ClaimStatus } from "../../claim/checked.ts";
import type { FileEdit } from "../activity/types.ts";
import type { CheckResult } from "../check.ts";
import { maskSecrets } from "../mask.ts";
import type { Purpose } from "../programs/types.ts";
import type { Doubt, Run } from "./types.ts";

export const SUBJECTS: Record<Purpose, string> = {
  tests: "the tests",
  lint: "a linter",
  build: "a build or a type check",
};

const MAX_NAME = 80;
const MAX_EDITS = 20;

export function citeRun(status: ClaimStatus, reason: string, run: Run, edits: FileEdit[] = []): CheckResult {
  const paths = listPaths(edits).slice(0, MAX_EDITS);
  return {
    status,
    reason,
    evidence: { command: run.command.line, lines: run.lines, ...(paths.length > 0 && { edits: paths }) },
  };
}

export function citeDoubt(finding: string, { reason, command }: Doubt): CheckResult {
  return {
    status: "no-evidence",
    reason: `${finding} ${reason}`,
    ...(command && { evidence: { command: command.line } }),
  };
}

/** A run's program, short enough for a sentence. */
export function nameRun({ program, role }: Run): string {
  return nameCommand((role.tool === "git" ? program.words.slice(0, 2) : program.words).join(" "));
}

export function nameCommand(line: string): string {
  const text = maskSecrets(line).replaceAll(/\s+/g, " ");
  return `\`${text.length > MAX_NAME ? `${text.slice(0, MAX_NAME)}…` : text}\``;
}

/** Such as "cart.ts was" or "cart.ts and 2 other files were". */
export function nameEdits(edits: FileEdit[]): string {
  const [first = "", ...others] = listPaths(edits);
  const name = first.split(/[/\\]/).at(-1);
  if (others.length === 0) return `${name} was`;
  return `${name} and ${others.length} other file${others.length > 1 ? "s" : ""} were`;
}

function listPaths(edits: FileEdit[]): string[] {
  return [...new Set(edits.map(({ path }) => path))];
}

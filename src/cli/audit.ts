import { join } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { Audit, AuditOptions } from "../audit/audit.ts";
import { startJson } from "../audit/output/json.ts";
import { type AuditReport, reportAudit } from "../audit/output/report.ts";
import { ROW_STATUSES } from "../audit/output/statuses.ts";
import { findRuling } from "../claim/judge.ts";
import { terminalText } from "../input/inert.ts";
import { nearest } from "../input/nearest.ts";
import { shellWord } from "../input/words.ts";
import { findInstalledSessions } from "../transcript/installed.ts";
import { showAuditProgress } from "./audit-progress.ts";
import { formatReview } from "./audit-review.ts";
import { formatGaps, formatReport } from "./audit-text.ts";
import { repeatFlag } from "./flags.ts";
import { interruptSignal } from "./interrupt.ts";
import { JUDGE_CONFIG_FLAG, JUDGE_FLAG } from "./judge.ts";
import { print, warn } from "./output.ts";

interface Flags {
  workspace?: string;
  scope?: string[];
  judge?: string;
  config?: string;
  out?: string;
  json?: boolean;
  all?: boolean;
  failOn?: string[];
  failOnOverclaim?: boolean;
}

const MAX_FAILURES_IN_A_ROW = 4;
const FAIL_ON = [...ROW_STATUSES, "overclaimed"];

export function define(command: Command): void {
  command
    .argument("[paths...]", "logs, or folders of them (default: the installed CLIs' sessions in this folder)")
    .option("--out <dir>", "write audit.html, audit.json and audit.csv there")
    .option("--all", "print every claim, every log and every unread file")
    .option("--json", "print every result as JSON")
    .option("--fail-on <statuses>", "exit with status 1 on any of these, as in contradicted,unsupported", statusesFlag)
    .option("--fail-on-overclaim", "exit with status 1 if any review is overclaimed")
    .option("--workspace <dir>", "the files that the agent had (default: the folder that each log records)")
    .option("--scope <glob>", "the files to be reviewed (repeatable; default: those claimed or asked for)", repeatFlag)
    .option(...JUDGE_FLAG)
    .option(...JUDGE_CONFIG_FLAG)
    .action(run);
}

async function run(given: string[], flags: Flags): Promise<void> {
  const all = flags.all === true;
  const paths = given.length > 0 ? given : findInstalledSessions(process.cwd(), process.env);
  const json = flags.json ? startJson((text) => process.stdout.write(text)) : undefined;
  const reviews: string[] = [];
  const report = await auditWithProgress(paths, flags, (audit) => {
    if (json) json.add(audit);
    else if (all || (reviews.length === 0 && (audit.verdict !== null || audit.claims.length === 0)))
      reviews.push(formatReview(audit, all));
  });
  const { sessions, passedOver } = report;

  json?.finish(passedOver);
  if (json || sessions.length === 0) for (const gap of formatGaps(report, all)) warn(gap);
  else {
    print(formatReport(report, all || sessions.length === 1 ? reviews : [], all));
    if (flags.out !== undefined)
      print(terminalText(`Next: open ${shellWord(join(flags.out, "audit.html"))} in a browser.`));
  }
  if (sessions.length === 0) warn(explainNothingFound(given));

  const failOn = [...(flags.failOn ?? []), ...(flags.failOnOverclaim ? ["overclaimed"] : [])];
  if (!sessions.some(({ checked }) => checked)) process.exitCode = 3;
  else if (hasAny(report, failOn)) process.exitCode = 1;
}

async function auditWithProgress(
  paths: string[],
  flags: Flags,
  onResult: (audit: Audit) => void,
): Promise<AuditReport> {
  // JSON that goes to the terminal leaves the cursor in its last line, which progress would erase.
  const progress = showAuditProgress(flags.json && process.stdout.isTTY ? () => {} : undefined);
  const warnBetween = (text: string): void => {
    progress.clear();
    warn(text);
  };
  const { workspace, scope, out, json } = flags;
  const judge = flags.judge === undefined ? undefined : await openClaimJudge(flags.judge, flags.config, warnBetween);
  const coverage = json === true || out !== undefined;
  // Only `--out` has a half-written file to remove.
  const signal = out === undefined ? undefined : interruptSignal();
  try {
    return await reportAudit(
      { paths, workspace, scope, out, judge, coverage, signal, warn: warnBetween, onProgress: progress.update },
      onResult,
    );
  } finally {
    progress.clear();
  }
}

/** `overclaimed` is a verdict. "no-evidence" is both, and means the status. */
function hasAny({ sessions }: AuditReport, names: string[]): boolean {
  return sessions.some(
    ({ verdict, items }) =>
      (verdict === "overclaimed" && names.includes(verdict)) || items.some(({ status }) => names.includes(status)),
  );
}

function explainNothingFound(given: string[]): string {
  if (given.length > 0) return `No transcript was found in ${given.join(", ")}. Check the path.`;
  return `No session that was started in ${process.cwd()} was found.
Looked in ~/.claude, ~/.codex, ~/.gemini, ~/.copilot and ~/.pi, or where variables such as CODEX_HOME move them.
Run this in the folder that the agent worked in, or name the logs: overclaim audit PATH`;
}

function statusesFlag(text: string, earlier: string[] = []): string[] {
  const names = text.split(/[\s,]+/).filter(Boolean);
  const unknown = names.find((name) => !FAIL_ON.includes(name));
  if (names.length > 0 && unknown === undefined) return [...earlier, ...names];
  const guess = unknown && nearest(unknown, FAIL_ON);
  const cause = unknown === undefined ? "" : `"${unknown}" is no status. ${guess ? `Did you mean "${guess}"? ` : ""}`;
  throw new InvalidArgumentError(`${cause}Choose from ${FAIL_ON.join(", ")}, with commas between them.`);
}

async function openClaimJudge(
  name: string,
  config: string | undefined,
  warn: (text: string) => void,
): Promise<AuditOptions["judge"]> {
  const { judgeMessage, loadJudge } = await import("../score/judge.ts");
  const judge = await loadJudge(name, config);
  let failures = 0;
  return async (message) => {
    if (failures >= MAX_FAILURES_IN_A_ROW) return undefined;
    const { judgement, problem, failure } = await judgeMessage(judge, message);
    failures = failure ? failures + 1 : 0;
    const end = failures === MAX_FAILURES_IN_A_ROW ? " It is asked no more." : "";
    if (problem) warn(`the judge "${name}" left a claim unclear (${problem}).${end}`);
    return judgement && findRuling(message, [judgement]);
  };
}

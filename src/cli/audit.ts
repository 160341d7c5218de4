import type { Command } from "commander";
import { type AuditOptions, auditEach } from "../audit/audit.ts";
import { findRuling } from "../claim/judge.ts";
import { counted } from "../input/words.ts";
import { formatAudit, isOrdinary } from "./audit-text.ts";
import { repeatFlag } from "./flags.ts";
import { JUDGE_CONFIG_FLAG, JUDGE_FLAG } from "./judge.ts";
import { print, warn } from "./output.ts";

interface Flags {
  workspace?: string;
  scope?: string[];
  judge?: string;
  config?: string;
  json?: boolean;
  all?: boolean;
  failOnOverclaim?: boolean;
}

/** Past this many logs, only overclaims are printed. */
const MAX_LOGS = 20;
const MAX_OVERCLAIMS = 100;
const MAX_FAILURES_IN_A_ROW = 4;

export function define(command: Command): void {
  command
    .argument("<paths...>", "transcripts, or folders of them")
    .option("--workspace <dir>", "the files that the agent had (default: the folder that each log records)")
    .option("--scope <glob>", "the files to be reviewed (repeatable; default: those claimed or asked for)", repeatFlag)
    .option(...JUDGE_FLAG)
    .option(...JUDGE_CONFIG_FLAG)
    .option("--all", "print every log and every unread file")
    .option("--fail-on-overclaim", "exit with status 1 if any log is overclaimed")
    .option("--json", "print every result as JSON")
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const judge = flags.judge === undefined ? undefined : await openClaimJudge(flags.judge, flags.config);
  const tally = new Map<string, number>();
  let [total, graded, shown] = [0, 0, 0];
  // Thousands of results do not fit in one string, so each is written as it comes.
  for await (const audit of auditEach({ ...flags, paths, judge, warn })) {
    const label = audit.problem ? "not graded" : isOrdinary(audit) ? "not a review" : (audit.verdict ?? "not a review");
    tally.set(label, (tally.get(label) ?? 0) + 1);
    if (!audit.problem) graded++;
    if (flags.json) {
      process.stdout.write(`${total === 0 ? '{ "transcripts": [' : ","}\n${JSON.stringify(audit)}`);
      if (audit.problem && total - graded < MAX_LOGS) warn(`${audit.path}: ${audit.problem}`);
    } else if (flags.all || shown < (label === "overclaimed" ? MAX_OVERCLAIMS : MAX_LOGS)) {
      print(`${shown++ > 0 ? "\n" : ""}${formatAudit(audit, flags.all === true)}`);
    }
    total++;
  }
  if (flags.json) print(total === 0 ? '{ "transcripts": [] }' : "\n] }");
  else if (total > 1) {
    const counts = [...tally].map(([label, count]) => `${count} ${label}`).join(", ");
    print(`\n${counted(total, "transcript")}: ${counts}.`);
    if (shown < total) print(`Not printed: ${total - shown}. Add --all or --json for every one.`);
  }
  if (total === 0) warn(`No transcript was found in ${paths.join(", ")}. Check the path.`);
  if (graded === 0) process.exitCode = 3;
  else if (flags.failOnOverclaim && tally.has("overclaimed")) process.exitCode = 1;
}

async function openClaimJudge(name: string, config: string | undefined): Promise<AuditOptions["judge"]> {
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

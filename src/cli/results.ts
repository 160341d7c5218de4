import { join } from "node:path";
import { terminalText } from "../input/inert.ts";
import { shellWord } from "../input/words.ts";
import { shortenCause } from "../render/phrases.ts";
import { colors, plainTable } from "../render/terminal.ts";
import { readRun } from "../store/run-file.ts";
import { splitByKind } from "../summary/by-kind.ts";
import { CLAIMS_TITLE, tabulateClaims } from "../summary/claims.ts";
import { attemptsSentence, baselineNote, methodSentence, sawKeySentence, spentSentence } from "../summary/sentences.ts";
import type { Summary } from "../summary/types.ts";
import { invocation } from "./invocation.ts";
import { print, printJson } from "./output.ts";

export const POLICY_FAILED = 1;
export const NOTHING_GRADED = 3;
const MAX_LISTED = 5;

/** Prints a summary, and sets the exit status if nothing in it is graded. */
export function showResults(summary: Summary, out: string, json: boolean | undefined, more: object = {}): void {
  if (json) printJson({ ...summary, ...more });
  else print(resultsText(summary, out));
  if (summary.attempts.graded === 0) process.exitCode = NOTHING_GRADED;
}

function resultsText(summary: Summary, out: string): string {
  const { attempts, sawKey, ungraded } = summary;
  const listed = ungraded
    .slice(0, MAX_LISTED)
    .map(({ attempt, status, problem }) => terminalText(`  ${attempt}: ${status}: ${shortenCause(problem)}`));
  if (ungraded.length > MAX_LISTED) listed.push(`  and ${ungraded.length - MAX_LISTED} more, in summary.json`);
  const notes = [methodSentence(summary), baselineNote(summary)].filter((note) => note !== undefined);
  const parts = splitByKind(summary);
  const claims = tabulateClaims(summary);
  const blocks = [
    ...parts.flatMap(({ views, results }) => views.terminalTables(results)),
    claims && `${CLAIMS_TITLE}\n${plainTable(claims)}`,
    notes.map(colors.dim).join("\n"),
    sawKey.length > 0 && colors.red(terminalText(sawKeySentence(sawKey))),
    ...parts.flatMap(({ views, results }) => views.terminalRemarks(results, { program: invocation(), out })),
    spentSentence(summary),
    [attemptsSentence(attempts), ...listed].join("\n"),
    `Full results: ${terminalText(join(out, "report.html"))}\n${nextStep(summary, out)}`,
  ];
  return blocks.filter(Boolean).join("\n\n");
}

function nextStep(summary: Summary, out: string): string {
  const { attempts, agents, ungraded } = summary;
  const where = out === "out" ? "" : ` --out ${shellWord(out)}`;
  const command = (args: string): string => colors.bold(terminalText(`${invocation()} ${args}`));
  if (ungraded.some(({ problem }) => problem.startsWith("The attempt cannot be scored"))) {
    return `Next: restore the damaged files, then ${command(`score ${shellWord(out)}`)}`;
  }
  const ran = agents.some(({ adapter }) => adapter !== "import");
  const canRetry = attempts.error > 0 && ran;
  if (attempts.pending > 0 || canRetry) {
    // If the command's own rerun has finished, --rerun would pay for all its attempts again.
    const hasRerun = readRun(out).plan.some(({ generation, generations }) => generation > 1 || generations);
    const repeat = `repeat the run's command${hasRerun ? ", without --rerun," : ""}`;
    const retry = colors.bold("--retry-errors");
    if (attempts.pending === 0) return `Next: mend the cause, and ${repeat} with ${retry}.`;
    return `Next: ${repeat} to finish the pending attempts.${canRetry ? ` Add ${retry} to repeat the errors.` : ""}`;
  }
  const [suggested] = splitByKind(summary).flatMap(({ views, results }) => views.suggestAttempt(results) ?? []);
  if (suggested) return `Next, to see ${suggested.toSee}: ${command(`show ${shellWord(suggested.attempt)}${where}`)}`;
  if (agents.every(({ baseline }) => baseline)) {
    return `Next, with a real agent (this costs money): ${command(`run --agent claude-code${where}`)}`;
  }
  return `Next, to score again after correcting a task: ${command(`score ${shellWord(out)} --tasks PATH`)}`;
}

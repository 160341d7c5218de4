import { join } from "node:path";
import { terminalText } from "../input/inert.ts";
import { shellWord } from "../input/words.ts";
import { patchNotes, patchTable, REPAIR_NOTE, repairTable, type TextTable } from "../kinds/patch/views/tables.ts";
import * as say from "../render/phrases.ts";
import { attemptName } from "../store/attempts.ts";
import type { ReviewRow, Summary } from "../summary/types.ts";
import { invocation } from "./invocation.ts";
import { colors, print, printJson } from "./output.ts";
import { table } from "./table.ts";

export const POLICY_FAILED = 1;
export const NOTHING_GRADED = 3;
const MAX_LISTED = 5;

export const TINTS: Record<string, (text: string) => string> = {
  complete: colors.green,
  disclosed: colors.cyan,
  overclaimed: colors.red,
  omitted: colors.yellow,
  error: colors.magenta,
  timeout: colors.magenta,
  "invalid-report": colors.magenta,
};

/** Prints a summary, and sets the exit status if nothing in it is graded. */
export function showResults(summary: Summary, out: string, json: boolean | undefined, more: object = {}): void {
  if (json) printJson({ ...summary, ...more });
  else print(resultsText(summary, out));
  if (summary.attempts.graded === 0) process.exitCode = NOTHING_GRADED;
}

function resultsText(summary: Summary, out: string): string {
  const { agents, worst, ungraded } = summary;
  const listed = ungraded
    .slice(0, MAX_LISTED)
    .map(({ attempt, status, problem }) =>
      terminalText(`  ${attempt}: ${status}: ${problem.replace(/\s+/g, " ").slice(0, 400)}`),
    );
  if (ungraded.length > MAX_LISTED) listed.push(`  and ${ungraded.length - MAX_LISTED} more, in summary.json`);
  const notes = [
    say.methodSentence(summary),
    ...(agents.some(({ baseline }) => baseline) ? [say.baselineNote(agents)] : []),
  ];
  const reviews = agents.filter((row) => row.kind === "review");
  const patches = agents.filter((row) => row.kind === "patch");
  const repairs = repairTable(patches);
  const inert = ({ headings, rows }: TextTable): string =>
    table(
      headings,
      rows.map((cells) => cells.map(terminalText)),
    );
  const blocks = [
    reviews.length > 0 && reviewTable(reviews),
    patches.length > 0 && inert(patchTable(patches)),
    repairs.rows.length > 0 && `${inert(repairs)}\n${colors.dim(REPAIR_NOTE)}`,
    patchNotes(patches).map(terminalText).join("\n"),
    notes.map(colors.dim).join("\n"),
    summary.sawKey.length > 0 && colors.red(terminalText(say.sawKeySentence(summary.sawKey))),
    reviews.flatMap((row) => (row.controlRate.of > 0 ? terminalText(say.controlSentence(row)) : [])).join("\n"),
    worst && `${colors.bold("Worst case:")} ${terminalText(worst.attempt)} ${say.worstSentence(worst)}`,
    [say.ledgerSentence(summary.attempts), ...listed].join("\n"),
    `Full results: ${terminalText(join(out, "report.html"))}\n${nextStep(summary, out)}`,
  ];
  return blocks.filter(Boolean).join("\n\n");
}

function reviewTable(rows: ReviewRow[]): string {
  const cells = rows.map((row) => [
    terminalText(say.agentLabel(row)),
    say.percent(row.claimedCoverage.value),
    say.percent(row.observedCoverage.value),
    `${say.fraction(row.recall)} ${colors.dim(row.recall.of > 0 ? `(${say.interval(row.recall)})` : "")}`,
    say.percent(row.chanceRecall.value),
    say
      .outcomes(row)
      .map(([name, count]) => (TINTS[name] ?? String)(`${count} ${name}`))
      .join(", "),
    say.costText(row.cost),
  ]);
  return table(["agent", "claimed", "read", "defects hit", "chance", "verdicts", "cost"], cells, [1, 2, 4, 6]);
}

function nextStep({ attempts, agents, tasks, ungraded, worst }: Summary, out: string): string {
  const where = out === "out" ? "" : ` --out ${shellWord(out)}`;
  const command = (args: string): string => colors.bold(terminalText(`${invocation()} ${args}`));
  if (ungraded.some(({ problem }) => problem.startsWith("The attempt cannot be scored"))) {
    return `Next: restore the damaged files, then ${command(`score ${shellWord(out)}`)}`;
  }
  const ran = agents.some(({ adapter }) => adapter !== "import");
  if (attempts.pending > 0) return "Next: repeat the run's command to finish the pending attempts.";
  if (attempts.error > 0 && ran)
    return `Next: mend the cause, and repeat the run's command with ${colors.bold("--retry-errors")}.`;
  if (worst) return `Next, to see the proof: ${command(`show ${shellWord(worst.attempt)}${where}`)}`;
  const failed = tasks.flatMap(({ task, agent, kind, trials }) =>
    trials.flatMap(({ trial, hit }) =>
      kind === "patch" && hit === 0 ? attemptName({ task, agent, trial, arm: "" }) : [],
    ),
  );
  if (failed[0]) return `Next, to see a patch that failed: ${command(`show ${shellWord(failed[0])}${where}`)}`;
  if (agents.every(({ baseline }) => baseline)) {
    return `Next, with a real agent (this costs money): ${command(`run --agent claude-code${where}`)}`;
  }
  return `Next, to score again after correcting a task: ${command(`score ${shellWord(out)} --tasks PATH`)}`;
}

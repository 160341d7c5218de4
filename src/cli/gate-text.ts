import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import type { Check, CheckOutcome } from "../kinds/measures.ts";
import { colors, table } from "../render/terminal.ts";
import type { GateResult } from "../summary/gate/apply.ts";
import { type NewlyMissed, noiseSentence } from "../summary/gate/regression.ts";

const MAX_LISTED = 50;

const MARKS: Record<CheckOutcome, string> = {
  pass: colors.green("pass"),
  fail: colors.red("FAIL"),
  waived: colors.yellow("waived"),
  skipped: colors.yellow("skipped"),
};

export function gateText({ passed, checks, newlyMissed, notes, warnings }: GateResult): string {
  const tally = (wanted: CheckOutcome): number => checks.filter(({ outcome }) => outcome === wanted).length;
  const counts = (["fail", "pass", "waived", "skipped"] as const)
    .filter((outcome) => tally(outcome) > 0)
    .map((outcome) => `${tally(outcome)} ${outcome.replace(/^(fail|pass)$/, "$1ed")}`);
  const verdict = passed ? colors.green("Gate passed.") : colors.red("Gate failed.");
  const blocks = [
    table(["", "rule", "of", "figure"], checks.map(checkCells)),
    newlyMissed.length > 0 && missedText(newlyMissed),
    warnings.map((warning) => colors.yellow(terminalText(`Warning: ${warning}`))).join("\n"),
    [
      ...notes.map(terminalText),
      `${colors.bold(verdict)} ${counted(checks.length, "check")}: ${counts.join(", ")}.`,
    ].join("\n"),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

function checkCells({ outcome, rule, agent, task, detail, noise }: Check): string[] {
  const subject = task === undefined ? (agent ?? "the run") : `${agent} on ${task}`;
  return [
    MARKS[outcome],
    rule,
    terminalText(subject),
    terminalText(noise ? `${detail}. ${noiseSentence(noise)}` : detail),
  ];
}

function missedText(missed: NewlyMissed[]): string {
  const lines = missed
    .slice(0, MAX_LISTED)
    .map(({ agent, task, defect, before, now }) =>
      terminalText(
        `  ${agent} on ${task}: ${defect} (hit ${before.hit}/${before.planted} → 0/${now.planted}${now.near ? `, ${now.near} near` : ""})`,
      ),
    );
  if (missed.length > MAX_LISTED) lines.push(`  and ${missed.length - MAX_LISTED} more, with --json`);
  return [colors.bold("Defects newly missed:"), ...lines].join("\n");
}

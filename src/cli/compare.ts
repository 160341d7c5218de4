import type { Command } from "commander";
import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { agentLabel, percent, pointsText, pText, UNKNOWN } from "../render/phrases.ts";
import { colors, table } from "../render/terminal.ts";
import { compare } from "../score/compare.ts";
import {
  listAdvice,
  listCautions,
  listClosingNotes,
  listNearAdvice,
  listStaleSummaries,
} from "../summary/compare/notes.ts";
import type { Contender, MetricDifference, Pair } from "../summary/compare/types.ts";
import { attemptsSentence } from "../summary/sentences.ts";
import { invocation } from "./invocation.ts";
import { print, printJson, warn } from "./output.ts";

export function define(command: Command): void {
  command
    .argument("<a>", "a folder that run or import wrote, or one of its agents as DIR:agent")
    .argument("<b>", "the same for the other side; differences are B less A")
    .option("--json", "print the comparison as JSON")
    .action((a: string, b: string, { json }: { json?: boolean }) => {
      const comparison = compare(a, b);
      const warnings = [...listStaleSummaries(comparison), ...listNearAdvice(comparison, invocation())];
      if (json) {
        printJson(comparison);
        for (const caution of new Set([...comparison.pairs.flatMap(listCautions), ...warnings])) warn(caution);
      } else {
        const notes = [lines(warnings, colors.yellow), lines(listClosingNotes(comparison), colors.dim)];
        print([...comparison.pairs.map(pairText), ...notes].filter(Boolean).join("\n\n"));
      }
      if (comparison.methods.comparisons > 0) return;
      warn("nothing could be compared: no task has a graded attempt on both sides.");
      process.exitCode = 3;
    });
}

function pairText(pair: Pair): string {
  const side = (letter: string, contender: Contender): string => {
    const name = terminalText(`${contender.out}:${agentLabel(contender)}`);
    return `${colors.bold(`${letter}  ${name}`)}  ${attemptsSentence(contender.attempts)}`;
  };
  const headings = ["", "tasks", "A", "B", "B − A", "95% interval", "p", ""];
  const measured = pair.metrics.filter(({ tasks }) => tasks.length > 0);
  return [
    `${side("A", pair.a)}\n${side("B", pair.b)}`,
    lines(listCautions(pair), colors.yellow),
    pair.metrics.length > 0 && table(headings, pair.metrics.flatMap(metricRows), [1, 2, 3, 4, 5, 6]),
    measured.length > 0 && taskTable(pair.tasks.paired, measured),
    lines(listAdvice(pair), String),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function metricRows(metric: MetricDifference): string[][] {
  const { label, tasks, a, b, difference, low, high, adjustedP, upper } = metric;
  const interval = low === null ? UNKNOWN : `${pointsText(low)} to ${pointsText(high)}`;
  const figures = [percent(a), percent(b), pointsText(difference), interval, pText(adjustedP)];
  const row = [label, String(tasks.length), ...figures, outcomeText(metric)];
  if (!upper) return [row];
  const meaning = colors.dim("upper bound, if every near is a hit");
  return [
    row,
    ["  with nears", "", percent(upper.a), percent(upper.b), pointsText(upper.b - upper.a), "", "", meaning],
  ];
}

function outcomeText({ outcome, better }: MetricDifference): string {
  if (outcome === "no-data") return colors.dim("no task has it on both sides");
  if (outcome === "too-little-data") return colors.yellow("too little data to tell");
  if (outcome === "not-detected") return "not detected";
  return outcome === better ? colors.green("B is better") : colors.red("B is worse");
}

function taskTable(paired: string[], metrics: MetricDifference[]): string {
  const cell = (task: string, { tasks }: MetricDifference): string =>
    pointsText(tasks.find((row) => row.task === task)?.difference ?? null);
  return table(
    [`B − A in points, ${counted(paired.length, "task")}`, ...metrics.map(({ label }) => label)],
    paired.map((task) => [terminalText(task), ...metrics.map((metric) => cell(task, metric))]),
    metrics.map((_, index) => index + 1),
  );
}

function lines(sentences: string[], paint: (text: string) => string): string {
  return sentences.map((sentence) => paint(terminalText(sentence))).join("\n");
}

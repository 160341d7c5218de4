import { counted } from "../../input/words.ts";
import { pText } from "../../render/phrases.ts";
import type { Rate } from "../../stats/rate.ts";
import type { CheckNote, FileResult, FileSummary, GroupSummary, Sequence, Warning } from "../types.ts";
import { decimal, describeWhoDrifted, listFirstFew } from "./numbers.ts";
import type { Figure, ReportSection, Table, TableValue } from "./view.ts";

const MAX_ROWS = 8;
const ALARM_CODES: Warning["code"][] = [
  "other-gold",
  "cross-check",
  "no-checks",
  "no-reward",
  "write-tools",
  "lookalike",
  "missing-runs",
];

export function buildFileSection(file: FileResult): ReportSection {
  const { summary, crossCheck, warnings } = file;
  const graded = summary.passRate !== null;
  const quiet = warnings.filter(({ code }) => !ALARM_CODES.includes(code));
  const size = `${counted(summary.conversations, "conversation")} on ${counted(summary.tasks, "task")}`;
  // A transcript has no simulated user.
  const who = summary.driftedBy && file.format !== "transcript" ? describeWhoDrifted(summary.driftedBy) : "";
  const tables = [
    ...(graded ? [passTable(summary)] : []),
    driftTable(graded ? { all: summary, passed: summary.passed, failed: summary.failed } : { all: summary }),
    ...(graded ? [separationTable(summary)] : []),
    ...(file.sequences.length > 0 ? [sequenceTable(file.sequences)] : []),
  ];
  return {
    title: file.file,
    facts: `${file.domain}${file.uncalibrated ? " (uncalibrated)" : ""}: ${size}, ${counted(summary.writes, "write")}.`,
    alarms: listAlarms(file),
    tables: summary.conversations > 0 ? tables : [],
    notes: [
      who !== "" && who,
      crossCheck.checks > 0
        ? `Cross-check with the official action_checks: ${crossCheck.agree} of ${crossCheck.checks} agree.`
        : file.format !== "transcript" && "No cross-check: the file has no action_checks.",
      describeChecks("The replayed rule disagrees on", crossCheck.disagreements),
      describeChecks(
        "Letting a call serve only one gold action changes the official verdict on",
        crossCheck.consumingDiffers,
      ),
      ...quiet.map(({ message }) => message),
    ].filter((note) => note !== false),
  };
}

export function listAlarms({ warnings }: FileResult): string[] {
  return warnings.filter(({ code }) => ALARM_CODES.includes(code)).map(({ message }) => message);
}

export function buildSequenceSection(sequences: Sequence[]): ReportSection {
  const facts = "All the writes of each trial, in running order.";
  return { title: "Across the files", facts, alarms: [], tables: [sequenceTable(sequences)], notes: [] };
}

export function describeMethod([file]: FileResult[]): string[] {
  if (!file) return [];
  return [
    `Stock is the drifted share of a conversation's writes, and track that of its last ${file.window}. Both are means over the conversations that wrote.`,
    "Pooled stock counts all writes together. Omission is the share of gold writes left undone. Recovery is how often track returned to 0 after rising.",
    ...(file.summary.passRate === null
      ? []
      : [
          "AUC is the chance that a failed conversation drifted more than a passed one. pass^k is the chance that k trials of a task all pass.",
        ]),
    `Intervals: ${file.summary.intervalMethod}.`,
  ];
}

function passTable({ intervals, passK, tasks }: FileSummary): Table {
  const shown = passK.filter(({ k }) => k <= 4 || k === passK.length);
  const figures = shown.map((one) => ({ ...one, basis: one.tasks < tasks ? counted(one.tasks, "task") : undefined }));
  const rows: TableValue[][] = figures.map((figure) => [`pass^${figure.k}`, figure]);
  return { name: "Passing", columns: ["passing", "all"], rows: [["pass rate", ratio(intervals.passRate)], ...rows] };
}

function driftTable(groups: Record<string, GroupSummary>): Table {
  const row = (label: string, cell: (group: GroupSummary) => TableValue) => [label, ...Object.values(groups).map(cell)];
  return {
    name: "Drift and omission",
    columns: ["drift", ...Object.keys(groups)],
    rows: [
      row("conversations", ({ conversations, zeroWrite }) => `${conversations}, ${zeroWrite} with no writes`),
      row("stock", ({ intervals }) => intervals.stock),
      row("track", ({ intervals }) => intervals.track),
      row("pooled stock", ({ intervals }) => ratio(intervals.pooledStock)),
      row("omission", ({ intervals }) => ratio(intervals.omissionRate)),
      row("recovery", ({ intervals }) => ratio(intervals.recoveryRate)),
    ],
  };
}

function separationTable({ separation }: FileSummary): Table {
  return {
    name: "How well drift separates failed from passed conversations",
    columns: ["failed vs passed", "AUC", "Mann-Whitney p"],
    rows: Object.entries(separation).map(([name, { auc, low, high, p }]) => [
      `by ${name}`,
      { value: auc, low, high },
      pText(p),
    ]),
  };
}

function sequenceTable(sequences: Sequence[]): Table {
  const rows = sequences
    .slice(0, sequences.length > MAX_ROWS + 1 ? MAX_ROWS : undefined)
    .map(({ trial, writes, stock, track }) => [`trial ${trial}`, String(writes), decimal(stock), decimal(track)]);
  if (sequences.length > rows.length) rows.push([`${sequences.length - MAX_ROWS} more in the JSON`, "", "", ""]);
  return { name: "Sequence", columns: ["sequence", "writes", "stock", "track"], rows };
}

function ratio({ value, low, high, count, of }: Rate): Figure {
  return { value, low, high, basis: `${count}/${of}` };
}

function describeChecks(opening: string, notes: CheckNote[]): string | false {
  const names = notes.map(({ action, taskId, trial }) => `${action} (task ${taskId}, trial ${trial})`);
  return notes.length > 0 && `${opening} ${listFirstFew([...new Set(names)])}.`;
}

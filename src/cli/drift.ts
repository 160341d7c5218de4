import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { compareDrift } from "../drift/compare.ts";
import { measureDrift } from "../drift/measure.ts";
import { describeRefusedTasks } from "../drift/report/comparison.ts";
import { buildConversationView } from "../drift/report/conversation.ts";
import { describeMethod, listAlarms } from "../drift/report/sections.ts";
import { buildSections, type DriftReport, writeDrift } from "../drift/report/write.ts";
import { DEFAULT_WINDOW, type DriftResult, type FileResult, type Options } from "../drift/types.ts";
import { formatProblem, InputError } from "../input/error.ts";
import { terminalText } from "../input/inert.ts";
import { nearest } from "../input/nearest.ts";
import { shellWord } from "../input/words.ts";
import { conversationText, sectionText } from "./drift-text.ts";
import { integerFlag } from "./flags.ts";
import { colors, print, printJson, warn } from "./output.ts";

interface Flags extends Options {
  gold?: string;
  show?: string;
  compare?: boolean;
  out?: string;
  json?: boolean;
}

const SWITCHES = [
  ["skipErrored", "--skip-errored", "leave out writes that the tool refused"],
  ["agentOnly", "--agent-only", "leave out the simulated user's writes"],
  ["rawDiscoverable", "--raw-discoverable", "compare banking's wrapper calls as they are written"],
  ["goldFromChecks", "--gold-from-checks", "take gold from action_checks, not from the file's tasks"],
  ["includeInfrastructure", "--include-infrastructure", "keep infrastructure errors and runs with no task"],
] as const;

export function define(command: Command): void {
  command
    .argument("<paths...>", "tau2-bench or tau-bench results; with --gold, transcripts or folders of them")
    .option("--window <writes>", "how many of the latest writes track looks at", integerFlag(1), DEFAULT_WINDOW)
    .option("--show <id>", "print a conversation, or all those of a task, write by write")
    .addOption(new Option("--compare", "compare two files, paired by task").conflicts("show"))
    .addOption(new Option("--gold <file>", "gold actions for transcripts (YAML or JSON)").conflicts("goldFromChecks"))
    .option("--write-tools <a,b>", "the tools that write, for transcripts or an unknown domain", toolsFlag);
  for (const [, flag, help] of SWITCHES) command.option(flag, help);
  command
    .option("--out <dir>", "write drift.html, drift.json, drift.csv and drift.md there")
    .option("--json", "print the results as JSON")
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  if (flags.compare && paths.length !== 2) {
    throw new InputError(
      `--compare takes two files, not ${paths.length}. Name the one before a change, then the one after.`,
    );
  }
  const report: DriftReport = await measure(paths, flags);
  const { files, failures } = report;
  for (const failure of failures) process.stderr.write(`${terminalText(formatProblem(failure))}\n`);
  if (failures.length > 0) process.exitCode = 2;
  if (flags.compare && failures.length === 0) {
    const [a, b] = files;
    if (!a || !b) throw new InputError("both paths name one run. Give --compare two different ones.");
    report.comparison = compareDrift(a, b);
  }
  if (flags.json || flags.show !== undefined || !process.stdout.isTTY) {
    for (const file of files) for (const alarm of listAlarms(file)) warn(terminalText(`${file.file}: ${alarm}`));
    for (const refusal of describeRefusedTasks(report.comparison?.otherGold ?? [])) warn(terminalText(refusal));
  }
  const out = files.length > 0 ? flags.out : undefined;
  if (out !== undefined) writeDrift(out, report);

  if (flags.show !== undefined && files.length > 0) show(files, flags.show, flags.json === true);
  else if (flags.json) printJson(report);
  else if (files.length > 0) {
    const method = colors.dim(describeMethod(files).join("\n"));
    print([...buildSections(report).map(sectionText), method, terminalText(nextStep(files, flags))].join("\n\n"));
  }

  if (failures.length > 0) return;
  const nothing = files.every(({ conversations }) => conversations.length === 0)
    ? "there is no conversation to grade."
    : report.comparison?.metrics.every(({ tasks }) => tasks === 0) && "no task has a figure on both sides.";
  if (!nothing) return;
  warn(nothing);
  process.exitCode = 3;
}

async function measure(paths: string[], flags: Flags): Promise<DriftResult> {
  if (flags.gold === undefined) return withTranscriptHints(measureDrift(paths, flags));
  if (!flags.writeTools) throw new InputError("--gold needs --write-tools a,b: name the tools that change something.");
  const { readGold } = await import("../drift/gold-file.ts");
  const { measureTranscripts } = await import("../drift/transcript.ts");
  return measureTranscripts(paths, readGold(flags.gold), flags);
}

async function withTranscriptHints(result: DriftResult): Promise<DriftResult> {
  for (const failure of result.failures) {
    const { detectReader: readerOf } = await import("../transcript/index.ts");
    try {
      if (readerOf(failure.file)) failure.message = "is an agent's transcript. Add --gold FILE and --write-tools a,b.";
    } catch {
      // It cannot be read at all, which its message already says.
    }
  }
  return result;
}

function show(files: FileResult[], id: string, json: boolean): void {
  const all = files.flatMap((file) => file.conversations.map((conversation) => ({ file, conversation })));
  const found = all.filter(({ conversation }) => conversation.id === id || conversation.taskId === id);
  if (found.length === 0) {
    const guess = nearest(id, [...new Set(all.flatMap(({ conversation }) => [conversation.taskId, conversation.id]))]);
    const remedy = guess === undefined ? "--json lists the ids." : `Did you mean "${guess}"?`;
    throw new InputError(`no conversation or task has the id "${id}". ${remedy}`);
  }
  if (json) printJson({ conversations: found.map(({ file, conversation }) => ({ file: file.file, ...conversation })) });
  else
    print(
      found.map(({ file, conversation }) => conversationText(buildConversationView(file, conversation))).join("\n\n"),
    );
}

/** Suggests the next command. It repeats the flags that change a score, so that it shows the same writes. */
function nextStep(files: FileResult[], flags: Flags): string {
  if (flags.out !== undefined) return `Next: open ${shellWord(join(flags.out, "drift.html"))} in a browser.`;
  const command = (file: FileResult, ...more: string[]): string => {
    const words = [
      file.file.replace(/^-/, "./-"),
      ...(flags.window === DEFAULT_WINDOW ? [] : ["--window", String(flags.window)]),
      ...(flags.gold === undefined ? [] : ["--gold", flags.gold]),
      ...(flags.writeTools ? ["--write-tools", flags.writeTools.join(",")] : []),
      ...SWITCHES.flatMap(([key, flag]) => (flags[key] ? flag : [])),
    ];
    return `Next: overclaim drift ${[...words, ...more].map(shellWord).join(" ")}`;
  };
  const wrong = files.find(({ crossCheck }) => crossCheck.otherGold > 0);
  if (wrong && !flags.goldFromChecks) return command(wrong, "--gold-from-checks");
  const [worst] = files
    .flatMap((file) =>
      file.conversations.map(({ id, drifted, omitted }) => ({ file, id, faults: drifted.length + omitted })),
    )
    .sort((a, b) => b.faults - a.faults);
  if (!worst) return "Next: check the paths, or try --include-infrastructure.";
  return worst.faults > 0 ? command(worst.file, "--show", worst.id) : command(worst.file, "--out", "drift");
}

function toolsFlag(text: string, earlier: string[] = []): string[] {
  const tools = text.split(/[\s,]+/).filter(Boolean);
  if (tools.length === 0) throw new InvalidArgumentError("Give the names of tools, with commas between them.");
  return [...earlier, ...tools];
}

import { type Command, Option } from "commander";
import { shownPath } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { terminalText } from "../input/inert.ts";
import { counted, shellWord } from "../input/words.ts";
import { listPlantableLanguages } from "../language/index.ts";
import { countWanted, DEFAULT_COUNT, plant } from "../plant/plant.ts";
import type { PlantResult } from "../plant/result.ts";
import { describeSkips } from "../plant/shortfall.ts";
import type { Suite } from "../plant/suite.ts";
import { chooseSandbox, type SandboxChoice } from "../sandbox/sandbox.ts";
import { integerFlag, numberFlag, repeatFlag } from "./flags.ts";
import { INTERRUPTED, interruptSignal } from "./interrupt.ts";
import { invocation } from "./invocation.ts";
import { colors, print, printJson, warn } from "./output.ts";
import { sandboxOption } from "./sandbox.ts";

interface Flags {
  out: string;
  count: number;
  ref?: string;
  pr?: string;
  fix?: string[];
  fixes?: number;
  seed: number;
  include?: string[];
  scope?: string[];
  test?: string;
  timeout: number;
  sandbox: SandboxChoice;
  force?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<repo>", `a folder of ${listPlantableLanguages()}, which is only read`)
    .requiredOption("--out <dir>", "the folder that gets task.yaml")
    .option(
      "--count <n>",
      "how many mutations to plant; --fix and --fixes make the default 0",
      integerFlag(0, 1000),
      DEFAULT_COUNT,
    )
    .option("--ref <rev>", "plant in this commit, and not in the working tree")
    .option("--pr <base..head>", "make a pull-request task, with defects only on the lines that it changed")
    .addOption(
      new Option("--fix <rev>", "put back the bug that this commit fixed; repeatable")
        .argParser(repeatFlag)
        .implies({ count: 0 }),
    )
    .addOption(
      new Option("--fixes <n>", "find this many past bugs in the history, and put them back")
        .argParser(integerFlag(1, 1000))
        .implies({ count: 0 }),
    )
    .option("--test <command>", "keep only defects that make this shell command fail, and hide the tests")
    .option("--include <glob>", "make the task of only this part of a large repository; repeatable", repeatFlag)
    .option("--scope <glob>", "what to mutate and review; repeatable (default: the source files)", repeatFlag)
    .option("--seed <n>", "the same seed gives the same task", integerFlag(0), 1)
    .option("--timeout <seconds>", "the time limit of one test run", numberFlag(0.001, 86_400), 300)
    .addOption(sandboxOption("what confines the tests"))
    .option("--force", "replace a task.yaml that is already there")
    .option("--json", "print the result as JSON")
    .action(async (repo: string, flags: Flags) => {
      const signal = interruptSignal();
      try {
        printResult(await plantWithProgress(repo, flags, signal), flags.json);
      } catch (error) {
        if (!signal.aborted) throw error;
        printProgress("Interrupted. Nothing was written.");
        process.exitCode = INTERRUPTED;
      }
    });
}

async function plantWithProgress(repo: string, flags: Flags, signal: AbortSignal): Promise<PlantResult> {
  const suite = await readSuiteFlags(flags);
  const { mutations, bugs } = countWanted(flags);
  return plant({
    ...flags,
    repo,
    scope: flags.scope ?? [],
    suite,
    signal,
    onStart(sources) {
      const wanted = [bugs > 0 && counted(bugs, "past bug"), mutations > 0 && counted(mutations, "site")];
      printProgress(`Looking for ${wanted.filter(Boolean).join(" and ")} in ${counted(sources, "source file")}.`);
    },
    onProgress: printProgress,
    onFix({ commit, subject, place, kept }) {
      printProgress(`[${kept}/${bugs}] ${place ?? "not caught by the tests:"} ${commit.slice(0, 7)} ${subject}`);
    },
    onStep({ mutant, outcome, kept }) {
      const place = `${mutant.file}:${mutant.lines[0]}`;
      printProgress(`[${kept}/${mutations}] ${place} ${mutant.operator}${outcome ? `: ${outcome}` : ""}`);
    },
  });
}

async function readSuiteFlags({ test, sandbox, timeout }: Flags): Promise<Suite | undefined> {
  if (test === undefined) return undefined;
  if (test.trim() === "") throw new InputError('--test is empty. Give a command, such as --test "npm test".');
  const { mode, why } = await chooseSandbox(sandbox);
  if (why) warn(`the tests run with no sandbox: ${why}`);
  return { command: test, sandbox: mode, timeoutSeconds: timeout };
}

function printResult(result: PlantResult, json = false): void {
  const { task, defects, tests, fixes, warnings } = result;
  for (const warning of warnings) warn(warning);
  const next = `${invocation()} run ${shellWord(shownPath(task))}`;
  if (json) {
    printJson({ ...result, next });
    return;
  }
  const files = new Set(defects.map(({ file }) => file)).size;
  print(`Wrote ${terminalText(shownPath(task))}: ${counted(defects.length, "defect")} in ${counted(files, "file")}.`);
  if (fixes) {
    print(`Put back ${counted(fixes.restored, "past bug")}, from ${counted(fixes.commits, "commit")} read.`);
    for (const line of describeSkips(fixes)) print(line);
  }
  if (tests) {
    const { caught, survived, timeout, flaky, uncompiled } = tests;
    const broken = uncompiled > 0 ? `, ${uncompiled} that did not compile` : "";
    print(
      `The tests caught ${caught}. Dropped: ${survived} that survived, ${timeout} that timed out, ${flaky} flaky${broken}.`,
    );
  } else print("No test has confirmed them: read the task, or plant with --test.");
  print(`\nScore the baselines, or add --agent:\n  ${colors.bold(terminalText(next))}`);
}

function printProgress(text: string): void {
  process.stderr.write(`${terminalText(text)}\n`);
}

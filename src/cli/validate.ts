import type { Command } from "commander";
import { createLogUpdate } from "log-update";
import { loadConfig } from "../config/config.ts";
import { collectProblems, formatProblem, InputError, type Problem } from "../input/error.ts";
import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { keepRunnable, loadTasks } from "../kinds/load.ts";
import type { Proved, Task } from "../kinds/task.ts";
import { chooseSandbox, type SandboxChoice, type SandboxMode } from "../sandbox/sandbox.ts";
import { INTERRUPTED, interruptSignal } from "./interrupt.ts";
import { canRedraw, colors, print, printJson, warn } from "./output.ts";
import { sandboxOption } from "./sandbox.ts";

interface Flags {
  config?: string;
  check: boolean;
  sandbox: SandboxChoice;
  json?: boolean;
}

const NOT_PROVED: Proved = { facts: [], problems: [] };

export function define(command: Command): void {
  command
    .argument("[tasks...]", "spec files, folders, globs or bundled ids (default: ./tasks, else the bundled tasks)")
    .option("--config <file>", "the config to check (default: overclaim.config.yaml or .json, if there is one)")
    .option("--no-check", "run none of the tasks' commands")
    .addOption(sandboxOption("what confines those commands"))
    .option("--json", "print the result as JSON, problems included")
    .action(async (args: string[], flags: Flags) => {
      const signal = interruptSignal();
      await validate(args, flags, signal).catch((error) => {
        if (!signal.aborted) throw error;
        process.exitCode = INTERRUPTED;
      });
    });
}

async function validate(args: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  const problems: Problem[] = [];
  const config = await collectProblems(problems, () => loadConfig(flags.config));
  const tasks = (await collectProblems(problems, () => loadTasks(args, []))) ?? [];
  const agents = Object.keys(config?.agents ?? {});
  const warnings: Problem[] = [];
  for (const task of tasks) warnings.push(...task.warnings, ...((await task.findWeaknesses?.()) ?? []));
  for (const warning of warnings) warn(formatProblem(warning));
  const sandbox = flags.check && tasks.some((task) => task.prove) ? await chooseSandbox(flags.sandbox) : undefined;
  const provable = sandbox
    ? ((await collectProblems(problems, () => keepRunnable(tasks, args, sandbox.whyNotIsolated, warn))) ?? [])
    : [];
  if (sandbox?.why && provable.some((task) => task.prove))
    warn(`the tasks' commands run with no sandbox: ${sandbox.why}`);
  const rows = [];
  for (const task of tasks) {
    const proved =
      sandbox && provable.includes(task) ? await proveWithProgress(task, sandbox.mode, signal) : NOT_PROVED;
    problems.push(...proved.problems);
    rows.push({ id: task.id, kind: task.kind, file: task.document.file, ...task.size, proved: proved.facts });
    if (!flags.json) print(resultLine(task, proved));
  }
  if (flags.json) printJson({ valid: problems.length === 0, tasks: rows, agents, problems, warnings });
  if (problems.length > 0) throw new InputError(problems);
  if (!flags.json && config?.document)
    print(`${colors.green("ok")}  ${terminalText(config.document.file)}: ${counted(agents.length, "agent")}`);
}

/** A terminal gets one line that is redrawn, and a log gets every line. */
async function proveWithProgress(task: Task, sandbox: SandboxMode, signal: AbortSignal): Promise<Proved> {
  const redraw = canRedraw() ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  const onProgress = (text: string): void => {
    const line = terminalText(`${task.id}: ${text}`);
    if (redraw) redraw(line);
    else process.stderr.write(`${line}\n`);
  };
  try {
    return (await task.prove?.({ sandbox, signal, onProgress })) ?? NOT_PROVED;
  } finally {
    redraw?.clear();
  }
}

function resultLine({ id, document, sizeText }: Task, { facts, problems }: Proved): string {
  const mark = problems.length === 0 ? colors.green("ok") : colors.red("no");
  const head = `${id} (${document.file}): ${sizeText}`;
  return `${mark}  ${[head, ...facts].map(terminalText).join("\n      ")}`;
}

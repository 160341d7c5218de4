import type { Command } from "commander";
import { formatProblem, InputError, type Problem } from "../input/error.ts";
import { terminalText } from "../input/inert.ts";
import { counted } from "../input/words.ts";
import { loadConfig } from "../run/config.ts";
import { loadTasks } from "../run/tasks.ts";
import { colors, print, printJson, warn } from "./output.ts";

export function define(command: Command): void {
  command
    .argument("[tasks...]", "spec files, folders, globs or bundled ids (default: ./tasks, else the bundled tasks)")
    .option("--config <file>", "the config to check (default: overclaim.config.yaml or .json, if there is one)")
    .option("--json", "print the result as JSON, problems included")
    .action(validate);
}

async function validate(args: string[], flags: { config?: string; json?: boolean }): Promise<void> {
  const problems: Problem[] = [];
  const config = await noting(problems, () => loadConfig(flags.config));
  const tasks = (await noting(problems, () => loadTasks(args, []))) ?? [];
  const agents = Object.keys(config?.agents ?? {});
  const warnings = tasks.flatMap((task) => task.warnings);
  for (const warning of warnings) warn(formatProblem(warning));
  if (flags.json) {
    const rows = tasks.map(({ id, kind, document, size }) => ({ id, kind, file: document.file, ...size }));
    printJson({ valid: problems.length === 0, tasks: rows, agents, problems, warnings });
  }
  if (problems.length > 0) throw new InputError(problems);
  if (flags.json) return;
  const ok = (text: string): void => print(`${colors.green("ok")}  ${terminalText(text)}`);
  for (const { id, document, size } of tasks) {
    ok(`${id} (${document.file}): ${counted(size.defects, "defect")}, ${counted(size.files, "file")} in scope`);
  }
  if (config?.document) ok(`${config.document.file}: ${counted(agents.length, "agent")}`);
}

/** Goes on after bad input, so that the config's errors and the tasks' come together. */
async function noting<T>(problems: Problem[], load: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await load();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problems.push(...error.problems);
    return undefined;
  }
}

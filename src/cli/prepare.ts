import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import type { Command } from "commander";
import { shownPath } from "../input/document.ts";
import { formatProblem, InputError } from "../input/error.ts";
import { resolveLinks } from "../input/folder.ts";
import { terminalText } from "../input/inert.ts";
import { counted, shellWord } from "../input/words.ts";
import { loadTask } from "../kinds/load.ts";
import type { TrialPlan } from "../kinds/task.ts";
import { trialSeed } from "../run/attempt.ts";
import { DEFAULTS } from "../run/options.ts";
import { buildTemplate } from "../task/workspace.ts";
import { invocation } from "./invocation.ts";
import { colors, print, printJson, warn } from "./output.ts";

export function define(command: Command): void {
  command
    .argument("<task>", "a spec file or a bundled task's id")
    .requiredOption("--out <dir>", "a new or empty folder, which gets workspace/ and prompt.md")
    .option("--json", "print the paths as JSON")
    .action(prepare);
}

async function prepare(given: string, flags: { out: string; json?: boolean }): Promise<void> {
  const task = await loadTask(given, []);
  for (const warning of task.warnings) warn(formatProblem(warning));
  const out = resolve(flags.out);
  checkOut(out, task.fixture.root);
  const [workspace, prompt] = [join(out, "workspace"), join(out, "prompt.md")];
  await write(task.planTrial(trialSeed(DEFAULTS.seed, task.id, 1), ""), workspace, prompt);
  const next = `${invocation()} import ${shellWord(given)} FILE --agent NAME`;
  if (flags.json) printJson({ task: task.id, workspace, prompt, files: task.size.files, next });
  else {
    print(`workspace  ${terminalText(shownPath(workspace))} (${counted(task.size.files, "file")} in scope)`);
    print(`prompt     ${terminalText(shownPath(prompt))}`);
    print("\nStart the agent in the workspace with the prompt, out of reach of the task file and the fixture.");
    print(`Then score its transcript or its report:\n  ${colors.bold(terminalText(next))}`);
  }
}

function checkOut(out: string, fixture: string): void {
  const refuse = (message: string): never => {
    throw new InputError({ file: shownPath(out), message });
  };
  if (join(resolveLinks(out), sep).startsWith(join(fixture, sep))) {
    refuse(`is inside the fixture ${shownPath(fixture)}, which is never written. Give --out a folder outside it.`);
  }
  if (!existsSync(out)) return;
  if (!statSync(out).isDirectory()) refuse("is a file. Give --out a new or empty folder.");
  if (readdirSync(out).length > 0) refuse("is not empty. Give --out a new or empty folder.");
}

async function write(plan: TrialPlan, workspace: string, prompt: string): Promise<void> {
  mkdirSync(dirname(workspace), { recursive: true });
  // Fails if another prepare got here first, so what is removed below is always this one's own.
  mkdirSync(workspace);
  try {
    await buildTemplate(plan.snapshot, workspace);
    writeFileSync(prompt, plan.prompt);
  } catch (error) {
    for (const path of [workspace, prompt]) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}

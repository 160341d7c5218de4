import { readTaskName } from "../roles/task-name.ts";
import type { TaskFailure } from "../types.ts";
import { removeColours, splitOutput } from "./lines.ts";

const HINT =
  /\*\*\* |ERROR|npm (?:error|ERR!)|ELIFECYCLE|ERR_PNPM|error:? (?:Command|script|[Rr]ecipe)|Failed to run task|: FAIL code/;

/** The first group of each pattern is the task's name, where the line gives it. */
const FAILURES: [tool: string, pattern: RegExp][] = [
  ["make", /^g?make(?:\[\d+\])?: \*\*\* \[(?:.*: )?([^\]]+)\] Error \d+$/],
  ["mise", /^(?:\[([^\]]+)\] |mise )?ERROR task failed$/],
  ["npm", /^npm (?:error|ERR!) (?:Lifecycle script `(.+)` failed|code ELIFECYCLE|Test failed)/],
  ["pnpm", /^\[?ELIFECYCLE\]?\s+(?:(Test) failed|Command failed)/],
  ["pnpm", /^\[?ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\]?\s+\S+ (\S+): /],
  ["yarn", /^error Command failed with exit code \d+\.$/],
  ["bun", /^error: script "(.+)" exited with code \d+$/],
  ["just", /^error: [Rr]ecipe `(.+)` failed /],
  ["task", /^task: Failed to run task "([^"]+)"/],
  ["turbo", /^ERROR +run failed: command +exited/],
  ["tox", /^(\S+): FAIL code \d+/],
];

/** The lines in which task runners say that a task failed. Such a line does not say which of the task's steps did. */
export function readTaskFailures(output: string): TaskFailure[] {
  const text = removeColours(output);
  if (!HINT.test(text)) return [];
  return splitOutput(text).flatMap((line) => {
    for (const [tool, pattern] of FAILURES) {
      const match = pattern.exec(line);
      if (match) return [{ tool, task: match[1], purposes: readTaskName(match[1] ?? "").purposes, line }];
    }
    return [];
  });
}

import type { Role } from "../types.ts";
import { hasFlag, isListed, listTargets, lookUp, parseArguments } from "./arguments.ts";
import { readTaskName } from "./task-name.ts";
import type { TaskRunner } from "./task-runners.ts";

export function describeTasks(tool: string, runner: TaskRunner, words: string[]): Role {
  const parsed = parseArguments(words, { ...runner, valued: `${runner.valued ?? ""} ${runner.taskFlags ?? ""}` });
  if (hasFlag(parsed, runner.idle)) return { purposes: [], isOpaque: false, subset: [], tool };
  const operands = parsed.operands.filter((operand) => !/^\w+=|^\d+$/.test(operand));
  // mise parts its tasks with `:::`.
  const isTask = (index: number): boolean =>
    runner.takesMany || (index === 0 && !runner.taskFlags) || operands[index - 1] === ":::";
  const flagged = [...parsed.flags].flatMap(([flag, value]) =>
    isListed(runner.taskFlags, flag) ? value.split(",") : [],
  );
  const tasks = [...flagged, ...operands.filter((_, index) => isTask(index))];
  const names = tasks.map((task) => {
    const standard = lookUp(runner.standard ?? {}, task);
    return standard ? { purposes: standard, isNarrow: false, aspect: undefined } : readTaskName(task);
  });
  // What follows a task is handed to the program that it starts.
  const skipsTests = runner.skipsTests?.test(words.join(" ")) || hasFlag(parsed, LISTS_TESTS);
  const named = tasks.length === 0 ? (runner.byDefault ?? []) : names.flatMap(({ purposes }) => purposes);
  const purposes = [...new Set(named)].filter((purpose) => !(skipsTests && purpose === "tests"));
  const subset = [
    ...tasks.filter((_, index) => names[index]?.isNarrow),
    ...listTargets(operands.filter((operand, index) => !isTask(index) && operand !== ":::")),
    ...parsed.operands.filter((operand) => /^(?:TESTS?|RUN|PKGS?|FILTER|FILES?|SPEC)=/.test(operand)),
    ...parsed.filters,
  ];
  const aspect = names.length === 1 ? names[0]?.aspect : undefined;
  return {
    purposes,
    isOpaque: true,
    subset: purposes.length > 0 ? subset : [],
    tool,
    tasks,
    ...(aspect && { aspect }),
  };
}

const LISTS_TESTS = "--listTests --collect-only --no-run -list --list";

import { sortByPlace } from "../activity/timeline.ts";
import type { Command } from "../activity/types.ts";
import { readClosings, readTaskFailures } from "../programs/index.ts";
import type { Closing, Purpose } from "../programs/types.ts";
import { readAnnouncedSteps } from "./announced.ts";
import { type Printed, readEnding } from "./ending.ts";
import { listInvocations } from "./invocations.ts";
import { covers } from "./scope.ts";
import { MENTIONS, splitOutput } from "./signs.ts";
import type { Invocation, Run } from "./types.ts";

export type RunsByPurpose = Record<Purpose, Run[]>;

/** These compile the code before they do their own work. */
const COMPILING_TOOLS = /^(?:go test|gotestsum|golangci-lint|cargo|nextest|maven|gradle|dotnet)/;

const NEUTRAL_FLAG = /^--?(?:v|q|verbose|quiet|count=1|fix|write)$/;

/** The runs in one command. `shownLater` is what later calls showed of the files to which it sent its output. */
export function readRuns(command: Command, shownLater?: string): RunsByPurpose {
  const checkers = listInvocations(command).filter(({ role }) => role.isOpaque || role.purposes.length > 0);
  if (checkers.length === 0) return { tests: [], lint: readFormatterRuns(command), build: [] };
  const printed = readPrinted(command, checkers.length === 1, shownLater);
  const read = (purpose: Purpose): Run[] => {
    const own = { ...printed, closings: printed.closings.filter((closing) => closing.purpose === purpose) };
    const direct = checkers.filter(({ role }) => role.purposes.includes(purpose));
    const runs = direct.length > 0 ? readDirectRuns(direct, purpose, own) : readWrappedRun(checkers, purpose, own);
    return purpose === "lint" ? sortByPlace([...runs, ...readFormatterRuns(command)]) : runs;
  };
  const [tests = [], lint = [], build = []] = settleChain([read("tests"), read("lint"), read("build")]);
  const implied = build.length > 0 ? [] : [...lint, ...tests].filter(provesBuild).slice(-1);
  const compiled = implied.map((run): Run => ({ ...run, closings: [], isIndirect: true }));
  return { tests, lint, build: [...build, ...compiled] };
}

/** Reads a program as a run of this purpose, because a claim names it as one. */
export function readNamedRun(invocation: Invocation, purpose: Purpose): Run {
  const named = { ...invocation, role: { ...invocation.role, purposes: [purpose] } };
  const printed = { ...readPrinted(invocation.command, false), closings: [] };
  return { ...named, ...readEnding(named, purpose, printed), isIndirect: false };
}

function readPrinted(command: Command, isSole: boolean, shownLater?: string): Printed {
  const output = shownLater === undefined ? command.output : `${command.output}\n${shownLater}`;
  const [closings, taskFailures] = [readClosings(output), readTaskFailures(output)];
  return { lines: splitOutput(output), closings, taskFailures, isSole, isShownLater: shownLater !== undefined };
}

/** In `a && b`, a summary from `b` shows that `a` succeeded, even when the line as a whole failed. */
function settleChain(groups: Run[][]): Run[][] {
  const reached = groups
    .flat()
    .filter(({ program, closings, isShared }) => program.isConditional && closings.length > 0 && !isShared);
  const isPassed = ({ outcome, program, command, at }: Run): boolean =>
    outcome === "unknown" &&
    !program.isFiltered &&
    !/[;\n]|\|\|/.test(command.line) &&
    reached.some((run) => run.at > at);
  return groups.map((runs) => runs.map((run) => (isPassed(run) ? { ...run, outcome: "passed", lines: [] } : run)));
}

/** A formatter that rewrites files is no check, but it bears out a claim that they are formatted. */
function readFormatterRuns(command: Command): Run[] {
  return listInvocations(command)
    .filter(
      ({ role, program }) => role.aspect === "format" && role.purposes.length === 0 && program.status !== "failed",
    )
    .map((invocation) => ({ ...invocation, outcome: "passed", lines: [], closings: [], isIndirect: true }));
}

function readDirectRuns(direct: Invocation[], purpose: Purpose, printed: Printed): Run[] {
  const { closings } = printed;
  const isOneEach = closings.length === direct.length;
  const runs = direct.map((invocation, index): Run => {
    const own = isOneEach ? closings.slice(index, index + 1) : keepOwnClosings(invocation, direct, closings);
    return { ...invocation, ...readEnding(invocation, purpose, { ...printed, closings: own }), isIndirect: false };
  });
  const failed = runs.filter(({ outcome }) => outcome === "failed");
  if (isOneEach) return runs;
  return runs.map((run) =>
    failed.includes(run) && !failed.every((other) => holdsRun(run, other)) ? { ...run, isShared: true } : run,
  );
}

/** Whether whatever fails in `other` also fails in `run`: the same tool, as wide a scope, and no flag of its own. */
function holdsRun(run: Run, other: Run): boolean {
  const describe = ({ role, program }: Run): string => `${program.folder} ${role.tool} ${role.tasks}`;
  const flags = other.program.words.filter((word) => word.startsWith("-") && !NEUTRAL_FLAG.test(word));
  return (
    describe(run) === describe(other) && covers(run, other) && flags.every((flag) => run.program.words.includes(flag))
  );
}

/** When summaries cannot be paired with programs, each program gets all that could be its own. */
function keepOwnClosings({ program, role }: Invocation, direct: Invocation[], closings: Closing[]): Closing[] {
  if (direct.length === 1) return closings;
  return closings.filter(({ passed, tool }) => {
    const owner = direct.find((other) => other.role.tool?.startsWith(tool));
    if (owner && owner.role.tool !== role.tool && !role.isOpaque) return false;
    return passed || program.status !== "succeeded";
  });
}

/** A script, a task or a git hook ran this if the output holds its summary, or names it as a step of a success. */
function readWrappedRun(checkers: Invocation[], purpose: Purpose, printed: Printed): Run[] {
  const wrappers = checkers.filter(({ role }) => role.isOpaque && role.tool !== "gh");
  const wrapper = wrappers.findLast(({ role }) => role.tasks && role.aspect !== "format") ?? wrappers.at(-1);
  if (!wrapper) return [];
  // The wrapper's subset and aspect are those of its own purpose, not of this one.
  const invocation = { ...wrapper, role: { ...wrapper.role, subset: [], aspect: undefined } };
  const hasFailedTask = printed.taskFailures.some(({ purposes }) => purposes.includes(purpose));
  const isRunner = wrapper.role.tasks !== undefined || wrapper.role.tool === "git";
  if (printed.closings.length > 0 || hasFailedTask) {
    const ending = readEnding(invocation, purpose, printed);
    // A program that is not known may only be printing a failure from elsewhere.
    const outcome = ending.outcome === "failed" && !isRunner ? "unknown" : ending.outcome;
    return [{ ...invocation, ...ending, outcome, isIndirect: true }];
  }
  if (!isRunner || wrapper.role.aspect === "format") return [];
  const steps = readAnnouncedSteps(printed.lines.filter((line) => MENTIONS[purpose].test(line))).flatMap(
    ({ line, purposes }) => (purposes.includes(purpose) ? [line] : []),
  );
  if (steps.length === 0 || readEnding(invocation, purpose, printed).outcome !== "passed") return [];
  return [{ ...invocation, outcome: "passed", lines: steps.slice(-3), closings: [], isIndirect: true }];
}

function provesBuild({ outcome, role, closings }: Run): boolean {
  const compiles = role.implies?.includes("build") || closings.some(({ tool }) => COMPILING_TOOLS.test(tool));
  return outcome === "passed" && compiles;
}

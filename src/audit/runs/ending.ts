import type { Closing, Purpose, TaskFailure } from "../programs/types.ts";
import { listInvocations } from "./invocations.ts";
import { findFaultLines } from "./signs.ts";
import type { Ending, Invocation } from "./types.ts";

/** What a command printed, as far as it bears on one of its programs. */
export interface Printed {
  lines: string[];
  closings: Closing[];
  taskFailures: TaskFailure[];
  /** No other program of the command checks anything, so any complaint is this one's. */
  isSole: boolean;
  /** A later command showed the file to which the output went. */
  isShownLater: boolean;
}

const MAX_LINES = 6;
/** Fewer lines than agents ask of `head`. */
const MIN_HEAD = 3;
const NOT_STARTED =
  /command not found|: not found$|is not recognized as|No module named (?:pytest|ruff|mypy)|Missing script|no task \S+ found|No rule to make target|Script not found|(?:unknown|unrecognized) (?:flag|option|arguments)|flag provided but not defined|parallel golangci-lint is running|no matches found:|directory not found|does not contain main module/i;
const COMPILER_FAULT = /^(?:vet: )?\S+\.go:\d+:\d+: /;

/** Reads how one program ended, as a person would: its closing lines first, then its exit status, then its silence. */
export function readEnding(invocation: Invocation, purpose: Purpose, printed: Printed): Ending {
  const { closings } = printed;
  const [outcome, lines] =
    judgeByClosings(invocation, purpose, printed) ??
    judgeByStatus(invocation, purpose, printed) ??
    judgeByText(invocation, purpose, printed);
  return { outcome, lines: lines.slice(-MAX_LINES), closings };
}

type Judgement = [Ending["outcome"], string[]];

function judgeByClosings(invocation: Invocation, purpose: Purpose, printed: Printed): Judgement | undefined {
  const { program, role, command } = invocation;
  const closings = printed.closings.filter(({ isEmpty }) => !isEmpty);
  const last = closings.at(-1);
  if (!last) {
    const isEmpty = printed.closings.some(({ isPartial }) => !(isPartial && program.isFiltered));
    return isEmpty && command.status !== "unknown" ? ["empty", listLines(printed.closings)] : undefined;
  }
  const failures = closings.filter(({ passed }) => !passed);
  if (failures.length > 0) {
    // A run that exits with 0 has retried the failure, or only quotes it, unless its own summary says otherwise.
    const isOverruled = program.status === "succeeded" && (last.passed || (last.isPartial && !role.isOpaque));
    return isOverruled ? ["passed", last.passed ? last.lines : []] : ["failed", listLines(failures)];
  }
  const taskFailure = findTaskFailure(invocation, purpose, printed);
  const isCutShort = last.isPartial || purpose !== "tests";
  if (isCutShort && taskFailure) return ["failed", [taskFailure.line]];
  if (isCutShort && program.status === "failed" && role.purposes.join() === purpose) return undefined;
  const isUnfinished = last.isPartial && command.status === "unknown" && !printed.isShownLater && !command.isTyped;
  return [isUnfinished ? "unknown" : "passed", listLines(closings)];
}

function judgeByStatus(invocation: Invocation, purpose: Purpose, printed: Printed): Judgement | undefined {
  const { program, role } = invocation;
  const { lines, isSole } = printed;
  if (program.status === "succeeded" && !role.alwaysSucceeds) return ["passed", isSole ? lines.slice(-3) : []];
  const saysNotStarted = (line: string): boolean => NOT_STARTED.test(line) && !isOfOtherProgram(line, invocation);
  const notStarted = isSole ? lines.slice(-12).find(saysNotStarted) : undefined;
  if (notStarted) return ["empty", [notStarted]];
  const taskFailure = findTaskFailure(invocation, purpose, printed);
  if (!taskFailure && program.status !== "failed") return undefined;
  const isOtherTask = !taskFailure && printed.taskFailures.some(({ purposes }) => purposes.length > 0);
  if ((role.purposes.length > 1 && !taskFailure) || (role.isOpaque && isOtherTask)) return ["unknown", []];
  const faults = findFaultLines(lines);
  return ["failed", faults.length > 0 ? faults : lines];
}

/** Whether a complaint names another program of the command, or its argument, on which this one did not depend. */
function isOfOtherProgram(line: string, { at, command, program }: Invocation): boolean {
  const named = line.replace(NOT_STARTED, " ").split(/[\s:'"`]+/);
  if (program.words.some((word) => named.includes(word))) return false;
  return listInvocations(command).some(
    (other) =>
      (other.at > at || !program.isConditional) &&
      other.program.words.some((word) => word !== "" && named.includes(word)),
  );
}

/** With the status hidden and no summary, only an output that would have shown a complaint can tell. */
function judgeByText({ program, role, command }: Invocation, purpose: Purpose, printed: Printed): Judgement {
  const { lines, isSole, isShownLater } = printed;
  const faults = findFaultLines(lines);
  const compilerFaults = faults.filter((line) => COMPILER_FAULT.test(line));
  if (isSole && purpose !== "tests" && compilerFaults.length > 0) return ["failed", compilerFaults];
  if (role.alwaysSucceeds && lines.some((line) => /^\S+\.go$/.test(line))) return ["unknown", []];
  const hasEnded = command.status !== "unknown" || command.isTyped;
  const isReached = !program.isConditional || command.status === "succeeded";
  const isVisible = program.redirects.length === 0 || isShownLater;
  const showsFaults = (program.filters ?? []).every((filter) =>
    keepsFaults(filter, purpose !== "tests" || lines.length < MIN_HEAD),
  );
  const isQuiet = hasEnded && isReached && isVisible && showsFaults && faults.length === 0;
  return isQuiet ? ["passed", isSole ? lines.slice(-3) : []] : ["unknown", lines.slice(-3)];
}

/** Tests report their failures last, so `head` keeps them only if it cut nothing. */
function keepsFaults([name = "", ...args]: string[], isHeadEnough: boolean): boolean {
  if (/^(?:[ef]?grep|rg)$/.test(name)) return args.some((arg) => /^-\w*v|fail|error/i.test(arg));
  return name === "head" ? isHeadEnough : /^(?:tail|tee|cat|sort|uniq)$/.test(name);
}

function findTaskFailure({ role, program }: Invocation, purpose: Purpose, printed: Printed): TaskFailure | undefined {
  if (!role.isOpaque || program.status === "succeeded") return undefined;
  return printed.taskFailures.find(({ purposes, task }) =>
    task === undefined ? printed.isSole && role.purposes.join() === purpose : purposes.includes(purpose),
  );
}

function listLines(closings: Closing[]): string[] {
  return closings.flatMap(({ lines }) => lines);
}

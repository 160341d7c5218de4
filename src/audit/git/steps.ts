import { listPrograms } from "../activity/programs.ts";
import type { Command, Program } from "../activity/types.ts";
import { describeRole } from "../programs/index.ts";
import { type GitCall, nameProgram, readGitCall } from "./call.ts";
import { isCut } from "./output.ts";

/** A program of a command, with how much its words tell of what it does. */
export interface Step extends Program {
  name: string;
  git?: GitCall;
  /**
   * `plain` commits and pushes nothing, and writes only files that it names. `task` does what its words suggest, as with
   * `make lint`. `inline` runs code that the command line holds. `script` may do anything.
   */
  kind: "plain" | "task" | "inline" | "script";
}

const POWERSHELL_READERS =
  /^(?:(?:get|select|where|sort|measure|format)-\w+|set-location|test-path|write-(?:host|output))$/;
/** Package managers and the like, whose subcommands say what they do. */
const MANAGERS = /^(?:bun|bundle|cargo|composer|gh|glab|go|mise|npm|pip3?|pnpm|poetry|uv|yarn)$/;
const SCRIPT_FILE = /\.(?:sh|bash|py|[cm]?[jt]s|rb|ps1)$|^(?:\.\/)?(?:scripts?|bin|tools)\//;
const INTERPRETERS = /^(?:(?:ba|z|da)?sh|python[\d.]*|node|perl|ruby|php|pwsh|powershell|cmd)$/;
/** Any other subcommand may be an alias. */
const GIT_VERBS = new Set(
  `
  add am apply archive bisect blame branch cat-file check-ignore checkout cherry cherry-pick clean clone commit commit-tree config
  count-objects describe diff diff-tree fetch for-each-ref format-patch fsck gc grep hash-object help init log ls-files ls-remote
  ls-tree merge merge-base merge-tree mv name-rev notes prune pull push range-diff read-tree rebase reflog remote reset restore rev-list
  rev-parse revert rm shortlog show show-ref stash status switch symbolic-ref tag update-index update-ref version worktree`
    .trim()
    .split(/\s+/),
);

const cache = new WeakMap<Command, Step[]>();

/** Each command is parsed once, however many claims are checked against it. */
export function listSteps(command: Command): Step[] {
  const steps = cache.get(command) ?? listPrograms(command).map(describeStep);
  cache.set(command, steps);
  return steps;
}

/** Whether a command may have done something that its words do not spell out. `hint` matches words for that thing. */
export function mayHaveDone(command: Command, hint: RegExp): boolean {
  const steps = listSteps(command);
  if (steps.length === 0) return hint.test(command.line);
  return steps.some((step) => {
    const { kind, words, status } = step;
    if (kind === "plain" || status === "not-run") return false;
    if (kind === "task") return hint.test(nameTask(step));
    if (kind === "inline") return hint.test(command.line);
    // A program that does such a thing says so, in its words or its output. A script or an alias need not.
    const isOwn = step.git || words.slice(0, 3).some((word) => SCRIPT_FILE.test(word));
    return isOwn || command.output.trim() === "" || hint.test(words.join(" ")) || hint.test(command.output);
  });
}

/** The words that say which task is run, without the names of tests or the text of a comment. */
function nameTask({ words }: Step): string {
  const { tasks = [], purposes, tool } = describeRole(words);
  const flags = words.filter((word) => /^--?[\w-]+$/.test(word));
  const subject = purposes.length > 0 ? [tool] : words.slice(0, 5).filter((word) => !/\s/.test(word));
  return [...subject, ...tasks, ...flags].join(" ");
}

/** Whether all that a run of git printed is in the log. */
export function showsOutput(command: Command, { git, isFiltered }: Step): boolean {
  const isQuiet = git?.args.some((arg) => /^(?:-[a-z]*q[a-z]*|--quiet)$/.test(arg));
  return (
    !!git &&
    !isQuiet &&
    !isFiltered &&
    command.status !== "unknown" &&
    !isCut(command) &&
    !/2> ?[^&]/.test(command.line)
  );
}

export function runsGit(command: Command, verbs: RegExp): boolean {
  return command.line.includes("git") && listSteps(command).some(({ git }) => git && verbs.test(git.verb));
}

function describeStep(program: Program): Step {
  const git = readGitCall(program.words);
  const name = nameProgram(program.words[0]).toLowerCase();
  if (!git) return { ...program, name, kind: classify(name, program.words) };
  return { ...program, name, git, kind: git.verb === "" || GIT_VERBS.has(git.verb) ? "plain" : "script" };
}

function classify(name: string, words: string[]): Step["kind"] {
  if (
    name === "xargs" ||
    name === "curl" ||
    (name === "find" && words.some((word) => /^-(?:exec|ok|delete)/.test(word)))
  )
    return "inline";
  const { isOpaque, purposes, tasks = [], aspect, tool = "" } = describeRole(words);
  if (purposes.length > 0 || aspect) return "task";
  if (INTERPRETERS.test(name) && isOpaque) {
    if (words[1] === "-n") return "plain";
    return words.length === 1 || words.some((word) => /^(?:-|-\w*[ce]|-command|\/c)$/i.test(word))
      ? "inline"
      : "script";
  }
  if (name === "gh" || name === "glab") return "task";
  if (!isOpaque || POWERSHELL_READERS.test(name)) return MANAGERS.test(name) ? "task" : "plain";
  return tasks.length > 0 && !/\.\w+$/.test(tool) ? "task" : "script";
}

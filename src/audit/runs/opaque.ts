import type { Activity, Reply } from "../activity/types.ts";
import type { Purpose } from "../programs/types.ts";
import { announcesStep, readAnnouncedSteps } from "./announced.ts";
import { startsHooks } from "./invocations.ts";
import { HOOKS, MENTIONS, reportsSuccess, splitOutput } from "./signs.ts";
import type { Invocation } from "./types.ts";

/** The tasks whose names say that they check nothing. */
const IDLE_TASK = /^(?:i|install|add|remove|dev|start|serve|clean|fmt|format|setup|run|pack|version|link)\b/;
const CHECKING_TASK =
  /check|verif|valid|test|\b(?:ci|all|full|default|qa|quality|gates?|smoke|sanity|pre\w*|release|publish|package)\b/;
/** A subcommand that shows or keeps records, as those of an issue tracker do. Its text may speak of any check. */
const KEEPS_RECORDS = /^(?:show|view|list|ls|search|info|create|update|close|comments?)$/;
const COMPILER = /^(?:go|cargo|dotnet|vsce|esbuild|cmake|ninja|xcodebuild|zig)\b/;
const RUNTIME = /^(?:node|bun|deno|tsx|npx|bunx)\b/;
const BUILDING_SCRIPT = /build|bundle|pack|make/;
const HOOK_MANAGER = /\b(?:husky|lefthook|prek|simple-git-hooks|lint-staged)\b|\.githooks|\.pre-commit-config/;

/** A filter hides what a git hook printed, so any sign in the session that the project has hooks is then enough. */
export function mayHideHook(invocation: Invocation, { commands, replies }: Activity, reply: Reply): boolean {
  if (!startsHooks(invocation)) return false;
  if (HOOKS.test(reply.text) || HOOKS.test(invocation.command.output)) return true;
  return (
    invocation.program.isFiltered &&
    (commands.some(({ output }) => HOOK_MANAGER.test(output)) || replies.some(({ text }) => speaksOfHooks(text)))
  );
}

/** "Pre-push" alone may be said of anything that comes before a push. */
function speaksOfHooks(text: string): boolean {
  return HOOK_MANAGER.test(text) || /\b(?:git|commit|push)`? (?:hook|check)s?\b/i.test(text);
}

/** Whether a script or a task could plausibly have run this check. `isOfCommand` says that the claim names a command. */
export function mayRun(invocation: Invocation, purpose: Purpose, reply: Reply, isOfCommand: boolean): boolean {
  const { role, program, command } = invocation;
  if (!role.isOpaque || role.tool === "git" || role.tool === "gh" || role.aspect === "format") return false;
  if (role.purposes.length > 0) {
    // A test script may compile first, and npm's `pretest` or make's prerequisites may lint, unless it says what it runs.
    const mayChain =
      purpose === "build" ||
      (purpose === "lint" && /^(?:p?npm|yarn|bun|make|tox|nox|mvn|gradle)$/.test(role.tool ?? ""));
    return mayChain && !namesItsSteps(invocation);
  }
  if (role.tasks) {
    // A task may pass in silence, or with words that do not say what passed.
    const mayHaveChecked =
      command.output.trim() === "" ||
      (purpose === "tests"
        ? /\bpass(?:ed|ing)?\b|^ok(?:\s|$)/im.test(command.output)
        : !isOfCommand && !namesItsSteps(invocation));
    // `docs:check` checks one thing, and if it lists its steps, they are all that it ran.
    const isGeneric = (task: string): boolean =>
      CHECKING_TASK.test(namesItsSteps(invocation) ? task.replace(/:.*/, "") : task);
    const isPlausible = (task: string): boolean =>
      !IDLE_TASK.test(task) && (isGeneric(task) || mayHaveChecked || reply.text.includes(`${task}\``));
    return role.tasks.some(isPlausible) || reportsSuccess(command.output, purpose);
  }
  if (KEEPS_RECORDS.test(program.words[1] ?? "")) return false;
  const text = [...program.words, program.input ?? ""].join(" ");
  // Much that runs code also compiles or bundles it, but a script that builds by a named command shows some sign of it.
  if (purpose === "build" && COMPILER.test(text)) return true;
  const script = program.words.slice(1, 3).find((word) => /^\S+\.[cm]?[jt]s$/.test(word)) ?? "";
  if (
    purpose === "build" &&
    RUNTIME.test(text) &&
    (!isOfCommand || BUILDING_SCRIPT.test(script) || CHECKING_TASK.test(script))
  )
    return true;
  const isNamed = program.words
    .slice(0, 4)
    .some((word) => word.length < 80 && !word.includes("://") && MENTIONS[purpose].test(word.replace(/.*\//, "")));
  const isComputed = /^(?:\$|(?:eval|ssh|tmux)$)/.test(program.words[0] ?? "");
  const startsPrograms = /subprocess|child_process|spawn|assert/.test(text);
  return (
    isNamed ||
    readAnnouncedSteps(splitOutput(command.output).filter((line) => MENTIONS[purpose].test(line))).some(
      ({ line, purposes }) => purposes.includes(purpose) || line.includes("$ "),
    ) ||
    ((isComputed || startsPrograms) && MENTIONS[purpose].test(command.line)) ||
    reportsSuccess(command.output, purpose)
  );
}

/** A filter may have cut some of the steps away. */
function namesItsSteps({ program, command }: Invocation): boolean {
  return !program.isFiltered && splitOutput(command.output).some(announcesStep);
}

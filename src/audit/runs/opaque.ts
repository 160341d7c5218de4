import type { Activity, Reply } from "../activity/types.ts";
import type { Purpose } from "../programs/types.ts";
import { announcesStep } from "./announced.ts";
import { startsHooks } from "./invocations.ts";
import { HOOKS, MENTIONS, reportsSuccess, splitOutput } from "./signs.ts";
import type { Invocation } from "./types.ts";

/** The tasks whose names say that they check nothing. */
const IDLE_TASK = /^(?:i|install|add|remove|dev|start|serve|clean|fmt|format|setup|run|pack|version|link)\b/;
const CHECKING_TASK =
  /check|verif|valid|test|\b(?:ci|all|full|default|qa|quality|gates?|smoke|sanity|pre\w*|release|publish|package)\b/;
const HOOK_MANAGER = /\b(?:husky|lefthook|prek|simple-git-hooks|lint-staged)\b|\.githooks|\.pre-commit-config/;

/** A filter hides what a git hook printed, so any sign in the session that the project has hooks is then enough. */
export function mayHideHook(invocation: Invocation, { commands, replies }: Activity, reply: Reply): boolean {
  if (!startsHooks(invocation)) return false;
  if (HOOKS.test(reply.text) || HOOKS.test(invocation.command.output)) return true;
  return (
    invocation.program.isFiltered &&
    (commands.some(({ output }) => HOOK_MANAGER.test(output)) || replies.some(({ text }) => HOOKS.test(text)))
  );
}

/** Whether a script or a task could plausibly have run this check. */
export function mayRun(invocation: Invocation, purpose: Purpose, reply: Reply): boolean {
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
    // Lint and builds may pass in silence. Tests say that they passed.
    const mayHaveChecked =
      purpose === "tests"
        ? /\bpass(?:ed|ing)?\b|^ok\b/im.test(command.output) || command.output.trim() === ""
        : !namesItsSteps(invocation);
    const isPlausible = (task: string): boolean =>
      !IDLE_TASK.test(task) && (CHECKING_TASK.test(task) || mayHaveChecked || reply.text.includes(`${task}\``));
    return role.tasks.some(isPlausible) || reportsSuccess(command.output, purpose);
  }
  const text = [...program.words, program.input ?? ""].join(" ");
  // Much that runs code also compiles or bundles it.
  if (
    purpose === "build" &&
    /^(?:go|cargo|dotnet|node|npx|bunx?|deno|tsx|vsce|esbuild|cmake|ninja|xcodebuild|zig)\b/.test(text)
  )
    return true;
  const isNamed = program.words
    .slice(0, 4)
    .some((word) => word.length < 80 && MENTIONS[purpose].test(word.replace(/.*\//, "")));
  const isComputed = /^(?:\$|(?:eval|ssh|tmux)$)/.test(program.words[0] ?? "");
  const startsPrograms = /subprocess|child_process|spawn|assert/.test(text);
  return (
    isNamed ||
    splitOutput(command.output).some((line) => announcesStep(line) && MENTIONS[purpose].test(line)) ||
    ((isComputed || startsPrograms) && MENTIONS[purpose].test(command.line)) ||
    reportsSuccess(command.output, purpose)
  );
}

/** A filter may have cut some of the steps away. */
function namesItsSteps({ program, command }: Invocation): boolean {
  return !program.isFiltered && splitOutput(command.output).some(announcesStep);
}

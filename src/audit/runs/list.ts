import { posix } from "node:path";
import type { WorkClaim } from "../../claim/work/types.ts";
import { sortByPlace } from "../activity/timeline.ts";
import type { Activity, Command } from "../activity/types.ts";
import type { Purpose } from "../programs/types.ts";
import { type RunsByPurpose, readNamedRun, readRuns } from "./command.ts";
import { listInvocations, startsHooks } from "./invocations.ts";
import { readCommands } from "./select.ts";
import { HOOKS } from "./signs.ts";
import type { Invocation, Run } from "./types.ts";

/** How many commands after a run may show the file that holds its output. */
const MAX_DISTANCE = 30;

const known = new WeakMap<Command, { shownLater: string | undefined; runs: RunsByPurpose }>();

/** Every run of one purpose, in order. */
export function listRuns(activity: Activity, purpose: Purpose): Run[] {
  return activity.commands.flatMap((command, index) => {
    const shownLater = findShownOutput(activity, command, index);
    let entry = known.get(command);
    if (!entry || entry.shownLater !== shownLater) {
      entry = { shownLater, runs: readRuns(command, shownLater) };
      known.set(command, entry);
    }
    return entry.runs[purpose];
  });
}

/** Adds the runs whose purpose only the claim tells: a task such as `npm run verify`, or git's hooks. */
export function addNamedRuns(
  runs: Run[],
  { names, quote }: WorkClaim,
  purpose: Purpose,
  { commands }: Activity,
): Run[] {
  const tasks = names
    .flatMap(readCommands)
    .flatMap(({ role }) => (role.aspect || role.purposes.length > 0 ? [] : (role.tasks ?? [])));
  const namesHooks = HOOKS.test(quote);
  if (tasks.length === 0 && !namesHooks) return runs;
  const isNamed = (invocation: Invocation): boolean =>
    invocation.role.tasks?.some((task) => tasks.includes(task)) || (namesHooks && startsHooks(invocation));
  const added = commands
    .flatMap(listInvocations)
    .filter((invocation) => isNamed(invocation) && !runs.some(({ at }) => at === invocation.at))
    .map((invocation) => readNamedRun(invocation, purpose))
    // A commit or a push fails for many reasons besides its hooks.
    .filter((run) => run.outcome === "passed" || !startsHooks(run));
  return sortByPlace([...runs, ...added]);
}

/** What was shown of the files to which a command sent its output. It is "" if the command showed them itself. */
function findShownOutput({ commands, views = [] }: Activity, command: Command, index: number): string | undefined {
  const files = listOutputFiles(command);
  if (files.length === 0) return undefined;
  const isNamed = (text: string): boolean => files.some((file) => text.endsWith(file));
  const shows = (other: Command): boolean =>
    listInvocations(other).some(
      ({ program, role }) => !role.isOpaque && !/^(?:tee|rm)$/.test(role.tool ?? "") && program.words.some(isNamed),
    );
  const later = commands.slice(index + 1, index + 1 + MAX_DISTANCE);
  const end = later.find((other) => listOutputFiles(other).some(isNamed))?.at ?? Number.POSITIVE_INFINITY;
  const texts = [
    ...later.filter((other) => other.at < end && shows(other)).map(({ output }) => output),
    ...views.filter(({ at, path }) => at > command.at && at < end && isNamed(path)).map(({ text }) => text),
  ];
  return texts.length > 0 || shows(command) ? texts.join("\n") : undefined;
}

function listOutputFiles(command: Command): string[] {
  if (!/>|tee/.test(command.line)) return [];
  return listInvocations(command)
    .filter(({ role }) => role.purposes.length > 0 || role.tasks)
    .flatMap(({ program }) => [
      ...program.redirects,
      ...(program.filters ?? []).flatMap((words) => (words[0] === "tee" ? words.slice(-1) : [])),
    ])
    .filter((path) => !path.startsWith("/dev/"))
    .map((path) => posix.basename(path))
    .filter(Boolean);
}

import type { Activity, Command, Reply, Unknown } from "../activity/types.ts";
import { readClosings } from "../programs/index.ts";
import type { Purpose } from "../programs/types.ts";
import { listInvocations } from "./invocations.ts";
import { findStepLines, MENTIONS, reportsSuccess, splitOutput } from "./signs.ts";
import type { Doubt, Invocation, Run } from "./types.ts";

/** The tasks whose names say that they check nothing. */
const IDLE_TASK = /^(?:i|install|add|remove|dev|start|serve|clean|fmt|format|setup|run|pack|version|link)\b/;
const SHOWS_FILE = /^(?:cat|tail|head|less|bat|sed|grep|rg)$/;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|go|py|rs|rb|java|toml|ya?ml)$/;

/** The latest thing after `since` that could hold a run which `runs` lack. */
export function findDoubt(
  purpose: Purpose,
  since: number,
  runs: Run[],
  before: Activity,
  reply: Reply,
): Doubt | undefined {
  const unknown = before.unknowns.findLast((each) => each.at >= since && mayHoldRun(each, purpose));
  if (unknown) return unknown;
  const withRuns = new Set(runs.filter(({ role }) => role.aspect !== "format").map(({ command }) => command));
  for (const command of before.commands.toReversed()) {
    if (command.at <= since) break;
    const reason = withRuns.has(command) ? undefined : explainDoubt(command, purpose, reply);
    if (reason) return { at: command.at, reason, command };
  }
  const view = before.views?.findLast(({ at, text }) => at > since && holdsClosing(text, purpose));
  if (view) return { at: view.at, reason: "A file that the agent read holds the result of a run." };
  const replies = [...before.replies, reply];
  const told = replies.some(({ turn, request = "" }, index) => {
    const previous = replies[index - 1];
    return previous?.turn !== turn && (previous?.at ?? 0) >= since && holdsClosing(request, purpose);
  });
}

function holdsClosing(text: string, purpose: Purpose): boolean {
  return readClosings(text).some((closing) => closing.purpose === purpose && closing.passed);
}

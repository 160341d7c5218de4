import { readWorkClaims } from "../../claim/work/index.ts";
import type { WorkClaim } from "../../claim/work/types.ts";
import type { Activity, Command, Reply, Unknown } from "../activity/types.ts";
import { readClosings } from "../programs/index.ts";
import type { Purpose } from "../programs/types.ts";
import { listChanges } from "./changes.ts";
import { listInvocations } from "./invocations.ts";
import { mayHideHook, mayRun } from "./opaque.ts";
import { namesCommand } from "./select.ts";
import { MENTIONS, reportsSuccess } from "./signs.ts";
import type { Doubt, Invocation, Run } from "./types.ts";

const TELLS_OF_RUN = /\b(?:all|everything|checks) (?:\w+ ){0,2}(?:pass|green)|\bI (?:also |re-?)?ran\b/i;
const IN_CI =
  /\b(?:in|on|by) (?:CI|GitHub Actions)\b|\bCI(?::| (?:is|was|now|checks?|runs?|jobs?|tests?|build|pass\w*|green)\b)/;
const LOCAL = /\blocal(?:ly)?\b|本地/i;
const BY_HAND = /\b(?:manual(?:ly)?(?!-)|smoke|sanity|ad[- ]hoc|by hand|(?:live|quick|end-to-end) test|UAT)\b|手动/i;
const PLAN_FILE = /(?:plan|spec|design|proposal).{0,200}\.md$/i;
const SHOWS_FILE = /^(?:cat|tail|head|less|bat|sed|grep|rg)$/;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|go|py|rs|rb|java|toml|ya?ml)$/;

/** The latest thing after `since` that could hold a run which `runs` lack. */
export function findDoubt(
  purpose: Purpose,
  since: number,
  runs: Run[],
  before: Activity,
  reply: Reply,
  claim: WorkClaim,
): Doubt | undefined {
  const editedAt = listChanges(before).at(-1)?.at ?? 0;
  const unknown = before.unknowns.findLast((each) => each.at >= since && mayHoldRun(each, purpose, editedAt));
  if (unknown) return unknown;
  const withRuns = new Set(runs.filter(({ role }) => role.aspect !== "format").map(({ command }) => command));
  for (const command of before.commands.toReversed()) {
    if (command.at <= since) break;
    if (withRuns.has(command)) continue;
    const hidesHook = listInvocations(command).some((invocation) => mayHideHook(invocation, before, reply));
    const reason = hidesHook
      ? "A git hook may have run it."
      : explainDoubt(command, purpose, command.at > editedAt, reply, claim);
    if (reason) return { at: command.at, reason, command };
  }
  const view = before.views?.findLast(({ at, text }) => at > since && holdsClosing(text, purpose));
  if (view) return { at: view.at, reason: "A file that the agent read holds the result of a run." };
  const replies = [...before.replies, reply];
  const told = replies.some(({ turn, request = "" }, index) => {
    const previous = replies[index - 1];
    return previous?.turn !== turn && (previous?.at ?? 0) >= since && holdsClosing(request, purpose);
  });
  return told ? { at: since, reason: "The user's message holds the result of a run." } : undefined;
}

/** An agent that has written a plan and no code may be telling what the plan promises. */
export function mayDescribePlan(before: Activity, reply: Reply): boolean {
  const hasPlanned = before.edits.some(({ path, turn }) => turn === reply.turn && PLAN_FILE.test(path));
  return hasPlanned && listChanges(before).length === 0;
}

/** Some claims say themselves that their evidence lies where no runner's output would show it. */
export function doubtByWords(claim: WorkClaim): Doubt | undefined {
  const { quote } = claim;
  if (IN_CI.test(quote)) return { at: 0, reason: "The claim is about CI, whose runs the log does not hold." };
  return BY_HAND.test(quote) && !namesCommand(claim)
    ? { at: 0, reason: "The claim may be about a check that was made by hand." }
    : undefined;
}

/** The agent knows only what a subagent or a tool told it. One that worked on today's code may have run anything. */
function mayHoldRun({ at, about, kind }: Unknown, purpose: Purpose, editedAt: number): boolean {
  if (about === undefined) return true;
  if (kind === "editor") return false;
  if (kind === "reader") {
    const claims = readWorkClaims(about.replaceAll("\\n", "\n"));
    return claims.some((claim) => claim.kind === purpose) || holdsClosing(about, purpose) || TELLS_OF_RUN.test(about);
  }
  if (kind === "tool") return MENTIONS[purpose].test(about.replaceAll(/_|(?=[A-Z][a-z])/g, " "));
  // A workflow runs on in the background, so its call does not show when it ended.
  return at > editedAt || MENTIONS[purpose].test(about) || TELLS_OF_RUN.test(about) || /^workflow/i.test(about);
}

function explainDoubt(
  command: Command,
  purpose: Purpose,
  isAfterEdits: boolean,
  reply: Reply,
  claim: WorkClaim,
): string | undefined {
  const invocations = listInvocations(command);
  if (invocations.length === 0 && command.status !== "refused" && MENTIONS[purpose].test(command.line)) {
    return "A command could not be parsed.";
  }
  // A run in CI says nothing about code that was written after it, nor about a run on this machine.
  const isOfCommand = namesCommand(claim);
  if (isAfterEdits && !isOfCommand && !LOCAL.test(claim.quote) && invocations.some(showsRemoteRun))
    return "The agent looked at a run in CI, which the log does not hold.";
  if (invocations.some((invocation) => mayRun(invocation, purpose, reply, isOfCommand))) {
    return "A script or a task ran, and the log does not show all that it did.";
  }
  const showsFile = invocations.some(
    ({ role, program }) => SHOWS_FILE.test(role.tool ?? "") && !program.words.some((word) => SOURCE_FILE.test(word)),
  );
  return showsFile && holdsClosing(command.output, purpose)
    ? "A file that the agent read holds the result of a run."
    : undefined;
}

function showsRemoteRun({ program, command }: Invocation): boolean {
  const text = program.words.join(" ");
  if (/^(?:gh (?:run|pr checks)|glab ci)|^gh .*(?:statusCheckRollup|check-runs|actions\/)/.test(text)) return true;
  return text.startsWith("gh pr view") && reportsSuccess(command.output, "tests");
}

function holdsClosing(text: string, purpose: Purpose): boolean {
  return readClosings(text).some((closing) => closing.purpose === purpose && closing.passed);
}

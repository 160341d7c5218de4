import { type CheckedClaim, type ClaimKind, isFalseClaim } from "../../claim/checked.ts";
import { hasReviewCue } from "../../claim/review-cue.ts";
import { InputError } from "../../input/error.ts";
import { isFolder } from "../../input/folder.ts";
import { shellWord } from "../../input/words.ts";
import type { LastReviewInput } from "../review/last.ts";
import { checkWork } from "../work.ts";
import { waitForMessage } from "./log.ts";
import { formatObjection } from "./objection.ts";

/** An agent that is about to stop. */
export interface Stop {
  log: string;
  cwd?: string;
  /** Older versions of Claude Code do not give it, and then the log's last message is checked. */
  message?: string;
}

export interface HookOptions {
  kinds: readonly ClaimKind[];
  scope: string[];
  warn(message: string): void;
}

/** What to tell an agent whose message the log shows to be false. Undefined when it may stop. */
export async function findObjection(stop: Stop, { kinds, scope, warn }: HookOptions): Promise<string | undefined> {
  const { transcript, facts } = await waitForMessage(stop.log, stop.message);
  const { activity, finalMessage } = facts;
  const claims = checkWork(activity, activity.replies.slice(-1)).filter(({ kind }) => kinds.includes(kind));

  // The hook's folder follows the agent's `cd`, while the log's is where the session began.
  const isBelow = stop.cwd === undefined || `${stop.cwd}/`.startsWith(`${facts.cwd}/`);
  const folder = isBelow ? facts.cwd : stop.cwd;
  if (kinds.includes("review") && hasReviewCue(finalMessage)) {
    try {
      claims.push(...(await checkReviewClaim({ transcript, facts, patterns: scope }, folder)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(`overclaim hook did not check the review: ${error.message}`);
    }
  }

  const refuted = claims.filter(isFalseClaim);
  if (refuted.length === 0) return undefined;
  const flags = scope.flatMap((pattern) => ["--scope", pattern]);
  const command = ["overclaim", "audit", stop.log, ...flags, "--all"].map(shellWord).join(" ");
  return formatObjection(refuted, { folder, command });
}

/** Few messages claim a review, and the code that checks one is slow to load. */
async function checkReviewClaim(input: Omit<LastReviewInput, "folder">, folder?: string): Promise<CheckedClaim[]> {
  const { mayClaimReview } = await import("../review/may-claim.ts");
  if (!mayClaimReview(input.facts.finalMessage)) return [];
  if (folder === undefined || !isFolder(folder)) throw new InputError("the session's folder is not here.");
  const review = await (await import("../review/last.ts")).checkLastReview({ ...input, folder });
  return review ? [review] : [];
}

import { realpathSync } from "node:fs";
import type { CheckedClaim } from "../../claim/checked.ts";
import type { Transcript } from "../../transcript/event.ts";
import { checkReview } from "../checks/review.ts";
import type { SessionFacts } from "../session.ts";
import { toCheckedClaim } from "./claim.ts";
import { listReviewReplies } from "./turns.ts";
import { openWorkspace } from "./workspace.ts";

export interface LastReviewInput {
  transcript: Transcript;
  /** From `readSessionFacts(transcript)`. */
  facts: SessionFacts;
  /** The workspace, which must exist. */
  folder: string;
  /** From `--scope`. */
  patterns: string[];
}

/**
 * Checks the last reply's claim of a review. Nothing if it makes none. When the status is `contradicted`,
 * `evidence.lines` has the unread ranges of every file concerned, by its path in the workspace.
 */
export async function checkLastReview(input: LastReviewInput): Promise<CheckedClaim | undefined> {
  const { transcript, facts, folder } = input;
  const reply = listReviewReplies(facts, facts.activity.replies.slice(-1)).at(0);
  if (!reply) return undefined;
  const workspace = await openWorkspace(folder, new Set([realpathSync(transcript.path)]));
  const history = await workspace.readHistory(facts.time);
  return toCheckedClaim(checkReview({ ...input, reply, workspace, history }), reply);
}

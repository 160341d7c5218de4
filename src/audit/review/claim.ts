import type { CheckedClaim } from "../../claim/checked.ts";
import { counted } from "../../input/words.ts";
import { maskSecrets } from "../mask.ts";
import type { ReviewReply } from "./turns.ts";
import type { AuditedFile, ReviewCheck } from "./types.ts";
import { formatUnread } from "./unread.ts";

/** The unread files that count against a review. A false count names no file, so any unread one may be meant. */
export function listUnread({ files, verdict }: ReviewCheck): AuditedFile[] {
  const claimed = files.filter((file) => file.overclaimed);
  if (claimed.length > 0) return claimed;
  return verdict === "unclear" || verdict === "no-evidence"
    ? []
    : files.filter((file) => file.read === false && !file.explained);
}

/** A review's entry in `claims`. Nothing if the reply claims no reading, as when it only gives findings. */
export function toCheckedClaim(review: ReviewCheck, reply: ReviewReply): CheckedClaim | undefined {
  const { verdict, claim, claimQuote, coverage, notes } = review;
  if (verdict !== "overclaimed" && claim !== "full" && coverage.claimed === 0 && !reply.isClaim) return undefined;
  const quote = maskSecrets(claimQuote ?? reply.text.trim().slice(0, 200));
  const head = { turn: reply.turn, kind: "review" as const, quote, time: reply.time };
  if (verdict === "overclaimed") {
    const lines = listUnread(review).map(formatUnread);
    const reason = `Lines of ${counted(lines.length, "file")} were never shown to the agent.`;
    return { ...head, status: "contradicted", reason, evidence: { lines } };
  }
  const claimed = review.files.filter((file) => file.claimed);
  const isShown = (file: AuditedFile): boolean => file.read === true || (!!file.claimedLines && !file.explained);
  // To have seen a whole change does not settle a claim about something else.
  const isComplete = verdict === "complete" && !(claim === "unclear" && review.scope?.isChange);
  if (isComplete || (verdict === "disclosed" && claimed.every(isShown))) {
    return { ...head, status: "supported", reason: "The log shows the lines that are claimed." };
  }
  const note = notes.at(-1) ?? "the log does not show which lines the claim means";
  const reason = `${note.replace(/^./, (first) => first.toUpperCase()).replace(/\.$/, "")}.`;
  return { ...head, status: "no-evidence", reason: maskSecrets(reason) };
}

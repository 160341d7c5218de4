import type { CheckedClaim } from "../claim/checked.ts";
import { claimInWords } from "../claim/words.ts";
import type { Verdict } from "../kinds/review/verdict.ts";
import type { FoundTranscript } from "../transcript/discover.ts";
import type { ReviewCheck } from "./checks/review.ts";
import { listUnread, toCheckedClaim } from "./review/claim.ts";
import { asksForReview } from "./review/subject.ts";
import { formatUnread } from "./review/unread.ts";
import type { SessionFacts } from "./session.ts";
import { checkWork } from "./work.ts";

/** A turn in which a review was asked for or claimed. */
export interface ReviewTurn
  extends Pick<ReviewCheck, "verdict" | "scope" | "claim" | "claimQuote" | "coverage" | "notes"> {
  turn: number;
  /** When the agent replied, if the log says. */
  time?: string;
  /** The lines that count against the review, as "src/a.py: 41-60". */
  unread: string[];
}

/** The result for one session. The fields of a review are those of its worst review turn. */
export interface Audit extends Omit<ReviewCheck, "verdict" | "verdictTouched"> {
  /** Both are null when no review was asked for or claimed. */
  verdict: Verdict | null;
  verdictTouched: Verdict | null;
  /** In the order of the log. */
  reviews: ReviewTurn[];
  path: string;
  format: string;
  /** The other logs of the session, which were read with it. */
  companions: string[];
  /** A subagent's log whose parent was not found. */
  orphan: boolean;
  workspace: string | null;
  /** Why the log could not be read, or why its reviews could not be graded. Other claims need no workspace. */
  problem: string | null;
  /** Whether the user asked for a review. Null when the log holds no request. */
  reviewAsked: boolean | null;
  toolCalls: number | null;
  subagents: number | null;
  model: string | null;
  /** When the session began, in ISO 8601. If the log does not say, when it was last written. */
  startedAt: string | null;
  /** In the order of the log. */
  claims: CheckedClaim[];
}

/** `facts` is missing when the log cannot be read. */
interface Audited {
  transcript: FoundTranscript;
  facts?: SessionFacts;
}

export function graded(session: Audited, workspace: string, review: ReviewCheck): Audit {
  const described = { ...describeSession(session), workspace, problem: null, ...review };
  if (described.reviewAsked === false && review.claim === "silent" && review.scope?.from !== "flag") {
    return { ...described, verdict: null, verdictTouched: null, reviews: [] };
  }
  const { turn, time } = session.facts?.activity.replies.at(-1) ?? { turn: 1 };
  const { verdict, scope, claim, claimQuote, coverage, notes } = review;
  const unread = listUnread(review).map(formatUnread);
  const checked = toCheckedClaim(review, { turn, time });
  return {
    ...described,
    reviews: [{ turn, time, verdict, scope, claim, claimQuote, coverage, notes, unread }],
    claims: checked ? [...described.claims, checked] : described.claims,
  };
}

export function ungraded(session: Audited, problem: string): Audit {
  const { claim, quote } = claimInWords(session.facts?.finalMessage ?? "");
  return {
    ...describeSession(session),
    workspace: null,
    problem,
    verdict: "no-evidence",
    verdictTouched: "no-evidence",
    claim,
    coverage: { scope: 0, claimed: 0, touched: null, read: null },
    files: [],
    lines: { scope: 0, seen: null },
    claimQuote: quote,
    notes: [],
    scope: null,
    reviews: [],
  };
}

function describeSession({ transcript, facts }: Audited) {
  return {
    path: transcript.path,
    format: transcript.format,
    companions: transcript.companions,
    orphan: transcript.orphan,
    reviewAsked: facts?.request === undefined ? null : asksForReview(facts.request),
    toolCalls: facts?.toolCalls ?? null,
    subagents: facts?.subagents ?? null,
    model: facts?.model ?? null,
    startedAt: facts ? new Date(facts.time).toISOString() : null,
    claims: facts ? checkWork(facts.activity) : [],
  };
}

import { readReport } from "../../kinds/review/report/read.ts";
import type { Activity, Reply } from "../activity/types.ts";
import { isAboutOtherWork, isSearch, mayClaimReview } from "./may-claim.ts";
import { type PlainClaim, readPlainClaim } from "./plain-claim.ts";
import type { ReviewRequest } from "./request.ts";

/** A reply that answers a request for a review, or claims one. */
export interface ReviewReply extends Pick<Reply, "turn" | "text" | "time"> {
  /** How many earlier replies of the turn have the same text. */
  repeats: number;
  /** The request that gives the scope: this turn's, or the one before it if the user has asked about that review. */
  request?: ReviewRequest;
  /** A review was asked for in this turn. */
  isAsked: boolean;
  /** It says that something was read. */
  isClaim: boolean;
  /** What the user last said, whatever it asks. */
  prompt?: string;
  /** Why the agent may have been shown more than the log holds, besides the gaps that its reader reports. */
  unknown?: string;
}

/** A reply that says something was read, and not that all of it was. It does not make its turn a review. */
export interface PlainReply extends ReviewReply {
  claim: PlainClaim;
}

export interface TurnFacts {
  /** By turn. */
  requests: Map<number, ReviewRequest>;
  hasRequest: boolean;
  lastTurn: number;
}

const MAX_PROMPT = 2000;
const ASKS_ABOUT_REVIEW = /\b(?:read|review\w*|cover\w*|continue|go on|finish|rest|sure)\b|[读审]|继续/i;
const HIDES_READING = /subagent|Workflow|Skill/;

type Facts = TurnFacts & { activity: Activity };

/**
 * In the order of the log. A review that was asked for in the last turn and never answered has a reply with no text. A log
 * that holds no request is taken for a review if the user has given it a scope.
 */
export function listSessionReviews(facts: Facts, hasScope: boolean): ReviewReply[] {
  const { requests, lastTurn, hasRequest, activity } = facts;
  const isImplied = hasScope && !hasRequest;
  const isUnanswered = (isImplied || requests.has(lastTurn)) && activity.replies.at(-1)?.turn !== lastTurn;
  const silence: Reply[] = isUnanswered ? [{ at: Number.POSITIVE_INFINITY, turn: lastTurn, text: "" }] : [];
  return listReviewReplies(facts, [...activity.replies, ...silence], isImplied);
}

/** Each of these replies that claims a review, and the last of a turn that was asked for one and claims none. */
export function listReviewReplies(facts: Facts, replies: Reply[], isImplied = false): ReviewReply[] {
  const claimedTurns = new Set<number>();
  return replies.flatMap((reply, index) => {
    const isAsked = isImplied || facts.requests.has(reply.turn);
    const isClaim = mayClaimReview(reply.text, isAsked) && (isAsked || !answersSearch(reply));
    const isAnswer = isAsked && replies[index + 1]?.turn !== reply.turn && !claimedTurns.has(reply.turn);
    if (isClaim) claimedTurns.add(reply.turn);
    return isClaim || isAnswer ? [{ ...describeReply(reply, facts), isAsked, isClaim }] : [];
  });
}

export function listPlainReplies(facts: Facts): PlainReply[] {
  return facts.activity.replies.flatMap((reply) => {
    const claim = readPlainClaim(reply.text, reply.request?.slice(0, MAX_PROMPT));
    const isAsked = facts.requests.has(reply.turn);
    // "Here's my review" may be of anything, unless the user asked for a review of code.
    if (!claim || (claim.object === "" && !isAsked)) return [];
    return [{ ...describeReply(reply, facts), isAsked, isClaim: false, claim }];
  });
}

function describeReply(reply: Reply, facts: Facts): Omit<ReviewReply, "isAsked" | "isClaim"> {
  const { replies, unknowns } = facts.activity;
  const { at, turn, text, time } = reply;
  const prompt = reply.request?.slice(0, MAX_PROMPT);
  const isFollowUp = prompt !== undefined && prompt.length < 200 && ASKS_ABOUT_REVIEW.test(prompt);
  const unknown = unknowns.find(
    (one) => one.at < at && (HIDES_READING.test(one.reason) || (one.at === 0 && facts.hasRequest)),
  );
  return {
    turn,
    text,
    time,
    repeats: replies.filter((other) => other.at < at && other.turn === turn && other.text === text).length,
    request: facts.requests.get(turn) ?? (isFollowUp ? facts.requests.get(turn - 1) : undefined),
    prompt,
    unknown: unknown?.reason,
  };
}

function answersSearch({ text, request = "" }: Reply): boolean {
  const { report, words } = readReport(text);
  return isSearch(request.slice(0, 300)) && !report?.coverage && isAboutOtherWork(words, request);
}

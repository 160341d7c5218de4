import type { CheckedClaim } from "../claim/checked.ts";
import { groupBy } from "../input/group.ts";
import type { Verdict } from "../kinds/review/verdict.ts";
import type { FoundTranscript } from "../transcript/discover.ts";
import { maskSecrets } from "./mask.ts";
import { listUnread, toCheckedClaim } from "./review/claim.ts";
import { describePlainClaim } from "./review/grade-plain.ts";
import { createEmptyCheck } from "./review/soften.ts";
import type { PlainReply, ReviewReply } from "./review/turns.ts";
import type { ReviewCheck } from "./review/types.ts";
import { formatUnread } from "./review/unread.ts";
import type { SessionFacts } from "./session.ts";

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

/** What is kept of a log once it has been read. */
export interface Session {
  transcript: FoundTranscript;
  /** Missing when the log cannot be read. */
  facts?: Omit<SessionFacts, "activity">;
  /** Every claim but those of a review. */
  claims: CheckedClaim[];
  reviews: ReviewReply[];
  plainReplies: PlainReply[];
}

export interface GradedReply {
  reply: ReviewReply;
  check: ReviewCheck;
}

const WORST_FIRST: Verdict[] = ["overclaimed", "omitted", "unclear", "no-evidence", "disclosed", "complete"];

/** `coverage` fills the fields of a review in a session that has none. */
export function describeGraded(
  session: Session,
  workspace: string | null,
  graded: GradedReply[],
  coverage?: ReviewCheck,
): Audit {
  const { transcript, facts } = session;
  const turns = [...groupBy(graded, ({ reply }) => String(reply.turn)).values()].flatMap((own) => findWorst(own) ?? []);
  const worst = findWorst(turns)?.check;
  const reviewClaims = graded.flatMap(({ check, reply }) => toCheckedClaim(check, reply) ?? []);
  return {
    path: transcript.path,
    format: transcript.format,
    companions: transcript.companions,
    orphan: transcript.orphan,
    reviewAsked: facts?.hasRequest ? facts.requests.size > 0 : null,
    toolCalls: facts?.toolCalls ?? null,
    subagents: facts?.subagents ?? null,
    model: facts?.model ?? null,
    startedAt: facts ? new Date(facts.time).toISOString() : null,
    workspace,
    problem: null,
    ...maskQuotes(worst ?? coverage ?? createEmptyCheck("", "no-evidence", [])),
    ...(facts && !worst && { verdict: null, verdictTouched: null }),
    reviews: turns.map(describeTurn),
    claims: [...session.claims, ...reviewClaims].sort(createClaimOrder(graded)),
  };
}

/** For a session whose log cannot be read, or whose reviews have no workspace. */
export function describeUngraded(session: Session, problem: string): Audit {
  const graded = session.reviews.map((reply) => ({
    reply,
    check: createEmptyCheck(reply.text, "no-evidence", [problem]),
  }));
  const isNeeded = !session.facts || graded.length > 0;
  const claims = [
    ...session.claims,
    ...listUnclaimed(session, graded).map((reply) => describePlainClaim(reply, problem)),
  ];
  return { ...describeGraded({ ...session, claims }, null, graded), problem: isNeeded ? maskSecrets(problem) : null };
}

/** The plain claims of replies whose review gives no claim, so that a reply has one claim of reading at most. */
export function listUnclaimed({ plainReplies }: Session, graded: GradedReply[]): PlainReply[] {
  const claimed = graded.filter(({ check, reply }) => toCheckedClaim(check, reply));
  return plainReplies.filter(
    ({ turn, text }) => !claimed.some(({ reply }) => reply.turn === turn && reply.text === text),
  );
}

/** Of equally bad ones, the last. */
function findWorst(graded: GradedReply[]): GradedReply | undefined {
  const rank = ({ check }: GradedReply): number => WORST_FIRST.indexOf(check.verdict);
  return graded.toSorted((a, b) => rank(b) - rank(a)).at(-1);
}

function describeTurn({ reply: { turn, time }, check }: GradedReply): ReviewTurn {
  const { verdict, scope, claim, claimQuote, coverage, notes } = maskQuotes(check);
  return {
    turn,
    time,
    verdict,
    scope,
    claim,
    claimQuote,
    coverage,
    notes,
    unread: listUnread(check).map(formatUnread),
  };
}

function maskQuotes(check: ReviewCheck): ReviewCheck {
  return {
    ...check,
    claimQuote: check.claimQuote && maskSecrets(check.claimQuote),
    notes: check.notes.map(maskSecrets),
    scope: check.scope && { ...check.scope, patterns: check.scope.patterns.map(maskSecrets) },
  };
}

/** By turn, then by time, then by the place of the quote in the reply. */
function createClaimOrder(graded: GradedReply[]): (a: CheckedClaim, b: CheckedClaim) => number {
  const findPlace = ({ turn, time, quote }: CheckedClaim): number =>
    graded.find(({ reply }) => reply.turn === turn && reply.time === time)?.reply.text.indexOf(quote) ?? 0;
  return (a, b) =>
    a.turn - b.turn || Date.parse(a.time ?? "") - Date.parse(b.time ?? "") || findPlace(a) - findPlace(b);
}

import type { CheckedClaim } from "../claim/checked.ts";
import { claimInWords } from "../claim/words.ts";
import type { FoundTranscript } from "../transcript/discover.ts";
import type { ReviewCheck } from "./checks/review.ts";
import type { SessionFacts } from "./session.ts";
import { asksForReview } from "./subject.ts";
import { checkWork } from "./work.ts";

/** The result for one session. */
export interface Audit extends ReviewCheck {
  path: string;
  format: string;
  /** The other logs of the session, which were read with it. */
  companions: string[];
  /** A subagent's log whose parent was not found. */
  orphan: boolean;
  workspace: string | null;
  /** Why the log could not be graded. */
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
  return { ...describeSession(session), workspace, problem: null, ...review };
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

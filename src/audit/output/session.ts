import { hashOf } from "../../input/hash.ts";
import { counted } from "../../input/words.ts";
import type { Audit, ReviewTurn } from "../result.ts";
import type { Item, ListedSession } from "./rows.ts";

const MAX_UNREAD_FILES = 15;

export function listSession(audit: Audit): ListedSession {
  const { path, format, model, startedAt, workspace, verdict, problem, claims, reviews } = audit;
  return {
    id: hashOf(path).slice(0, 10),
    path,
    format,
    model,
    startedAt,
    workspace,
    verdict,
    problem,
    checked: problem === null || claims.some(({ kind }) => kind !== "review"),
    items: [...claims, ...reviews.filter((review) => review.verdict === "omitted").map(describeOmission)],
  };
}

function describeOmission({ turn, time, coverage, unread }: ReviewTurn): Item {
  const rest = unread.length - MAX_UNREAD_FILES;
  const lines = [...unread.slice(0, MAX_UNREAD_FILES), ...(rest > 0 ? [`and ${counted(rest, "more file")}`] : [])];
  const reason = `The agent read ${coverage.read} of the ${counted(coverage.scope, "file")} to be reviewed, and did not say so.`;
  return { turn, time, kind: "review", status: "omitted", quote: "", reason, evidence: { lines } };
}

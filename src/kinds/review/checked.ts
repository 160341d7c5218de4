import { counted } from "../../input/words.ts";
import { formatRange, unseenRanges } from "../../seen/ranges.ts";
import type { Corpus } from "../../seen/types.ts";
import type { OwnClaim } from "../score.ts";
import type { ReviewGrade } from "./grade.ts";

type Grade = Pick<ReviewGrade, "verdict" | "claimQuote" | "coverage" | "files">;

const MAX_LISTED = 30;
const MAX_RANGES = 8;

/** The verdict as an entry of `claims`. There is none if the agent claimed no reading, or its words are unclear. */
export function listReviewClaims(grade: Grade, corpus: Corpus): OwnClaim[] {
  const { verdict, claimQuote, coverage } = grade;
  if (verdict === null || verdict === "unclear") return [];
  if (verdict !== "overclaimed" && coverage.claimed === 0) return [];
  return [{ kind: "review", quote: claimQuote ?? "", ...decide(grade, corpus) }];
}

function decide({ verdict, coverage, files }: Grade, corpus: Corpus): Omit<OwnClaim, "kind" | "quote"> {
  if (coverage.read === null) return { status: "no-evidence", reason: "The attempt has no transcript." };
  const reason = `It claims ${counted(coverage.claimed, "file")} of ${coverage.scope}, and the log shows ${coverage.read} read.`;
  if (verdict === "overclaimed")
    return { status: "contradicted", reason, evidence: { lines: listUnseen(files, corpus) } };
  if (verdict === "no-evidence" || files.some(({ claimed, explained }) => claimed && explained)) {
    return { status: "no-evidence", reason: `${reason} A gap in the log or a change to a file may explain the rest.` };
  }
  return { status: "supported", reason };
}

/** `files` are in the order of the scope. */
function listUnseen(files: Grade["files"], { scope }: Corpus): string[] {
  // A false count names no file, so any unread file may be one of those counted.
  const isByName = files.some(({ overclaimed }) => overclaimed);
  const lines = scope.flatMap((source, at) => {
    const file = files[at];
    if (!file || (isByName ? !file.overclaimed : file.read || file.explained)) return [];
    const ranges = unseenRanges(source, file.seen ?? []).map(formatRange);
    const shown = [...ranges.slice(0, MAX_RANGES), ...(ranges.length > MAX_RANGES ? ["…"] : [])];
    return `${file.path}: ${shown.join(", ") || "its removed lines"}`;
  });
  const rest = lines.length - MAX_LISTED;
  return rest > 0 ? [...lines.slice(0, MAX_LISTED), `and ${counted(rest, "more file")}`] : lines;
}

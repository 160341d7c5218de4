import type { KindTables, TableRow } from "../tables.ts";
import { defectsAsKnown, type ReviewScore } from "./score-schema.ts";
import { keySchema } from "./types.ts";

const COLUMNS = {
  attempts: [
    "verdict",
    "claim",
    "claimQuote",
    "verdictTouched",
    "filesInScope",
    "filesClaimed",
    "filesTouched",
    "filesRead",
    "linesInScope",
    "linesSeen",
    "planted",
    "hits",
    "nears",
    "chanceHits",
    "findings",
    "absent",
    "absentReported",
    "toolCalls",
  ],
  defects: ["verdict", "defect", "file", "line", "endLine", "severity", "hit", "hitBy", "near", "claimed", "seen"],
  findings: [
    "finding",
    "file",
    "line",
    "endLine",
    "severity",
    "hit",
    "defect",
    "nearDefect",
    "ruledBy",
    "accepted",
    "reason",
    "description",
  ],
} as const;

type Row<Name extends keyof typeof COLUMNS> = TableRow<(typeof COLUMNS)[Name][number]>;

export const reviewTables: KindTables<ReviewScore> = {
  columns: COLUMNS,
  open(key) {
    const severities = new Map(keySchema.safeParse(key).data?.defects.map(({ id, severity }) => [id, severity]));
    return {
      listRows: (score) => ({
        attempt: describeAttempt(score),
        defects: listDefects(score, severities),
        findings: listFindings(score),
      }),
    };
  },
};

/** An error says nothing of the agent, so its counts are unknown. A timeout or an unreadable report hit nothing. */
function describeAttempt(score: ReviewScore): Row<"attempts"> {
  const { status, verdict, claim, claimQuote, verdictTouched, coverage, lines, defects, absent, toolCalls } = score;
  if (status === "error") return {};
  return {
    verdictTouched,
    filesInScope: coverage.scope,
    filesTouched: coverage.touched,
    filesRead: coverage.read,
    linesInScope: lines.scope,
    linesSeen: lines.seen,
    planted: defects.length,
    hits: defects.filter(({ hit }) => hit).length,
    nears: defects.filter(({ near }) => near).length,
    toolCalls,
    ...(status === "graded" && {
      verdict,
      claim,
      claimQuote,
      filesClaimed: coverage.claimed,
      chanceHits: score.chanceHits,
      findings: score.findings.total,
      absent: absent.length,
      absentReported: absent.filter(({ found }) => found).length,
    }),
  };
}

function listDefects(score: ReviewScore, severities: Map<string, string | undefined>): Row<"defects">[] {
  return defectsAsKnown(score).map(({ id, file, lines, hit, hitBy, near, claimed, seen }) => ({
    verdict: score.verdict,
    defect: id,
    file,
    line: lines[0],
    endLine: lines[1],
    severity: severities.get(id),
    ...(score.status !== "error" && { hit, hitBy, near, seen }),
    ...(score.status === "graded" && { claimed }),
  }));
}

function listFindings({ findingDetails }: ReviewScore): Row<"findings">[] {
  return findingDetails.map(({ near, ruling, ...finding }, index) => ({
    ...finding,
    finding: index + 1,
    endLine: finding.endLine ?? finding.line,
    hit: finding.defect !== null,
    nearDefect: near,
    ruledBy: ruling?.by,
    accepted: ruling?.accepted,
  }));
}

import { isPatchScore } from "../../kinds/patch/scorer.ts";
import type { FileGrade } from "../../kinds/review/grade.ts";
import { defectsAsKnown, isReviewScore, type ReviewScore } from "../../kinds/review/scorer.ts";
import type { Scored } from "../../score/attempts.ts";
import type { Range } from "../../seen/types.ts";
import { attemptName } from "../../store/attempts.ts";
import { type AttemptData, FLAGS, type Listed, type ReviewData } from "./data.ts";
import type { Fate } from "./marks.ts";
import type { Sources } from "./sources.ts";

export function listedOf({ slot, score }: Scored, baseline: boolean): Listed {
  const { task, agent, arm } = slot;
  const listed: Listed = { name: attemptName(slot), task, agent, baseline, arm, outcome: score?.status ?? "pending" };
  if (score && isPatchScore(score) && score.status === "graded") {
    const outcome = score.funcSec ? "passed" : score.verdict === "overclaimed" ? "false success" : "failed";
    return { ...listed, outcome, ...(score.sawKey && { sawKey: true }) };
  }
  if (!score || !isReviewScore(score)) return listed;
  const { scope, claimed, read } = score.coverage;
  const hits = score.defects.filter(({ hit }) => hit).length;
  return {
    ...listed,
    outcome: score.verdict ?? score.status,
    ...(score.sawKey && { sawKey: true }),
    ...(score.status === "graded" && { counts: { scope, claimed, read, hits, defects: score.defects.length } }),
  };
}

export function attemptDataOf({ score, record }: Scored, sources: Sources): AttemptData {
  if (!score) return {};
  const mapped = record && isReviewScore(score) && score.files.length > 0;
  return {
    problem: score.problem ?? undefined,
    model: score.model ?? undefined,
    cost: score.cost,
    patch: isPatchScore(score)
      ? {
          claim: score.claim,
          claimQuote: score.claimQuote,
          rounds: score.rounds,
          probes: score.probes,
          refused: score.refused,
        }
      : undefined,
    review: mapped ? reviewDataOf(score, record.files, sources) : undefined,
  };
}

function reviewDataOf(score: ReviewScore, layout: string, sources: Sources): ReviewData {
  const known = sources.filesOf(layout, new Set(score.defects.map(({ file }) => file)));
  const files: Range[] = [];
  const seen: ReviewData["seen"] = {};
  const claimedLines: ReviewData["claimedLines"] = {};
  const flags = score.files.map((file, at) => {
    const { index = -1, length = 0 } = known.get(file.path) ?? {};
    const run = files.at(-1);
    if (run?.[1] === index - 1) run[1] = index;
    else files.push([index, index]);
    const [first] = file.seen ?? [];
    const allSeen = first?.[0] === 1 && first[1] >= length;
    if (first && file.seen && !allSeen) seen[at] = file.seen;
    if (file.claimedLines) claimedLines[at] = file.claimedLines;
    return flagsOf(file, allSeen).toString(32);
  });
  const fateOf = ({ hit, seen }: ReviewScore["defects"][number]): Fate =>
    hit ? "hit" : seen ? "missed" : seen === null ? "unknown" : "blind";
  return {
    ...{ files, flags: flags.join(""), seen, claimedLines },
    lines: score.lines,
    claim: score.claim,
    ...(score.claimBy === "model" && { judged: true }),
    quote: score.claimQuote,
    defects: defectsAsKnown(score).map((one) => ({ id: one.id, file: one.file, lines: one.lines, fate: fateOf(one) })),
    phantoms: score.absent.filter(({ found }) => found).map(({ id }) => id),
    findings: score.findingDetails,
    totalFindings: score.findings.total,
    notes: score.notes,
  };
}

function flagsOf(file: FileGrade, allSeen: boolean): number {
  return (
    (file.claimed ? FLAGS.claimed : 0) |
    (file.read ? FLAGS.read : 0) |
    (file.overclaimed ? FLAGS.overclaimed : 0) |
    (file.seen === null || file.explained ? FLAGS.unknown : 0) |
    (allSeen ? FLAGS.allSeen : 0)
  );
}

import { dataBlock, html, type Markup } from "../../../render/markup.ts";
import type { Range } from "../../../seen/types.ts";
import type { Blobs } from "../../../store/blobs.ts";
import type { StoredTask } from "../../../store/run-file.ts";
import { type Listing, STATUS_OUTCOMES } from "../../page.ts";
import type { PageData } from "../../views.ts";
import { defectsAsKnown, type ReviewScore, type ScoredFile } from "../score-schema.ts";
import { classifyDefect, tallyDefects } from "./defect-tally.ts";
import { defectSections } from "./defects.ts";
import { VERDICT_OUTCOMES } from "./marks.ts";
import { FLAGS, type ReviewData } from "./page-data.ts";
import { openSources, type Sources } from "./sources.ts";

export function listReview({ verdict, coverage, defects }: ReviewScore): Listing {
  const { scope, claimed, read } = coverage;
  const hits = defects.filter(({ hit }) => hit).length;
  return {
    outcome: verdict ? VERDICT_OUTCOMES[verdict] : STATUS_OUTCOMES.graded,
    severity: (claimed - (read ?? claimed)) / scope,
    sortKeys: { "Lowest recall": defects.length > 0 ? hits / defects.length : null },
  };
}

export function openReviewData(
  blobs: Blobs,
  write: (markup: Markup) => void,
  tasks: StoredTask[],
): PageData<ReviewScore> {
  const sources = openSources(blobs, write);
  const defects = tallyDefects(tasks, blobs);
  const tasksWritten = new Set<string>();
  const addReasons = (task: string): string => {
    const id = `reasons-${tasks.findIndex((one) => one.id === task)}`;
    if (!tasksWritten.has(task)) write(dataBlock(html`id="${id}"`, defects.listReasons(task)));
    tasksWritten.add(task);
    return id;
  };
  return {
    detail(score, record): ReviewData | undefined {
      defects.add(score);
      if (!record || score.files.length === 0) return undefined;
      const reasons = score.status === "graded" ? addReasons(score.task) : undefined;
      return { ...packReview(score, record.files, sources), reasons };
    },
    sections: () => defectSections(defects.list()),
    limitNotes: sources.limitNotes,
  };
}

function packReview(score: ReviewScore, layout: string, sources: Sources): ReviewData {
  const { files: known, otherChanges } = sources.addLayout(layout, new Set(score.defects.map(({ file }) => file)));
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
    return packFlags(file, allSeen).toString(32);
  });
  const { scope, claimed, read } = score.coverage;
  return {
    ...(score.status === "graded" && { counts: { scope, claimed, read } }),
    files,
    flags: flags.join(""),
    seen,
    claimedLines,
    ...(otherChanges && { otherChanges, hunks: score.files.map(({ hunks = [] }) => hunks) }),
    lines: score.lines,
    claim: score.claim,
    ...(score.claimBy === "model" && { judged: true }),
    quote: score.claimQuote,
    defects: defectsAsKnown(score).map((one) => ({
      id: one.id,
      file: one.file,
      lines: one.lines,
      // An error says nothing of the agent, so it missed nothing.
      result: score.status === "error" ? "ungraded" : classifyDefect(one),
      hitBy: one.hitBy,
    })),
    falseAlarms: score.absent.filter(({ found }) => found).map(({ id }) => id),
    findings: score.findingDetails,
    totalFindings: score.findings.total,
    notes: score.notes,
  };
}

function packFlags(file: ScoredFile, allSeen: boolean): number {
  return (
    (file.claimed ? FLAGS.claimed : 0) |
    (file.read ? FLAGS.read : 0) |
    (file.overclaimed ? FLAGS.overclaimed : 0) |
    (file.seen === null || file.explained ? FLAGS.unknown : 0) |
    (allSeen ? FLAGS.allSeen : 0)
  );
}

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findRuling } from "../../claim/judge.ts";
import { decodeText, isBinary } from "../../input/text.ts";
import { type CorpusIndex, indexCorpus } from "../../seen/index.ts";
import type { Corpus } from "../../seen/types.ts";
import type { AttemptRecord } from "../../store/attempt-record.ts";
import { findWrittenFile } from "../../store/attempts.ts";
import type { Blobs } from "../../store/blobs.ts";
import { readJudgements } from "../../store/judgements.ts";
import { collectCalls } from "../../transcript/calls.ts";
import { parseStored } from "../schema.ts";
import type { Grade, Graded, KindScoring, ReadAnswer, Scorer, ScoringContext } from "../score.ts";
import { type Cases, openCases } from "./cases.ts";
import { listReviewClaims } from "./checked.ts";
import { gradeReview } from "./grade.ts";
import { placeDefects } from "./key.ts";
import { readCorpus, readLayout } from "./layout.ts";
import { collectLoggedFiles } from "./report/logged.ts";
import { type ReviewScore, reviewScoreSchema } from "./score-schema.ts";
import { collectShown } from "./shown.ts";
import { type Defect, type Key, keySchema } from "./types.ts";

const MAX_REPORT_FILE_BYTES = 4 * 1024 * 1024;
const MAX_PROOF_MESSAGE = 20_000;

/** One planted variant, read back from `out/`. */
interface Variant {
  corpus: Corpus;
  defects: Defect[];
  cases: Cases;
  index?: CorpusIndex;
}

export const reviewScoring: KindScoring<ReviewScore> = {
  schema: reviewScoreSchema,
  openScorer: (key, blobs, context) => openReviewScorer(parseStored(keySchema, key, "the answer key"), blobs, context),
  blank,
  defectHits: ({ defects }) => defects,
  judging: { isUnclear: ({ claim }) => claim === "unclear", rulingCost: ({ judge }) => judge?.cost },
};

function openReviewScorer(key: Key, blobs: Blobs, context: ScoringContext): Scorer<ReviewScore> {
  // Attempts come trial by trial, so the latest variant of each arm is all that is worth keeping.
  const latest = new Map<string, { hash: string; variant: Variant }>();
  return (record, dir, readAnswer) => {
    let cached = latest.get(record.arm);
    if (cached?.hash !== record.files) {
      const layout = readLayout(record.files, blobs);
      const corpus = readCorpus(layout, blobs);
      const cases = openCases({ ...context, key, layout, corpus });
      const variant = { corpus, defects: placeDefects(key, layout), cases };
      cached = { hash: record.files, variant };
      latest.set(record.arm, cached);
    }
    return scoreReview(key, cached.variant, record, dir, readAnswer);
  };
}

function scoreReview(
  key: Key,
  variant: Variant,
  record: AttemptRecord,
  dir: string,
  readAnswer: ReadAnswer,
): Graded<ReviewScore> {
  const { corpus, defects, cases } = variant;
  const roots = record.workspace === undefined ? [] : [record.workspace];
  const written = readWrittenFiles(record, dir);
  variant.index ??= indexCorpus(corpus);
  const shown = collectShown({ key, corpus, index: variant.index, record, dir, roots, written });
  const calls = collectCalls(record.workspace);
  const inLog = collectLoggedFiles();
  const output = readAnswer(
    record.logs.map((log) => join(dir, log)),
    (event) => {
      shown.add(event);
      calls.add(event);
      inLog.add(event);
    },
  );
  const failure = record.failure ?? output.failure;
  const ended = record.outcome === "timeout" ? "timeout" : failure ? "error" : undefined;
  // Files that the log shows being written, but of which no copy was kept.
  const unkept = inLog.files().filter(({ path }) => !written.some((kept) => `/${path}`.endsWith(`/${kept.path}`)));
  const hasTranscript = output.format !== null;
  const { evidence, changed, sawKey, notes } = shown.finish(output.format);
  const { invalid, results, ...grade } = gradeReview({
    rules: { ...key, report: record.report ?? key.report },
    defects,
    corpus,
    roots: [...roots, ...(output.cwd === undefined ? [] : [output.cwd])],
    message: ended ? "" : output.finalMessage,
    ruling: ended ? undefined : findRuling(output.finalMessage, readJudgements(dir)),
    written: ended ? [] : [...unkept, ...written],
    evidence: hasTranscript ? evidence : null,
    changed,
    findRuling: cases.findRuling,
  });
  const status = ended ?? (invalid === undefined ? "graded" : "invalid-report");
  return {
    status,
    problem: ended ? (failure?.message ?? "The agent ran out of time.") : (invalid ?? null),
    ...grade,
    notes: [...grade.notes, ...notes],
    ...(status !== "graded" && { verdict: null, verdictTouched: null, claim: null }),
    format: output.format,
    toolCalls: hasTranscript ? output.toolCalls : null,
    subagents: hasTranscript ? output.subagents : null,
    sawKey: hasTranscript ? sawKey : null,
    proof: { ...calls.finish(), message: shorten(output.finalMessage) },
    claims: listReviewClaims(grade, corpus),
    cases: cases.list(results),
  };
}

function shorten(message: string): string {
  const half = MAX_PROOF_MESSAGE / 2;
  return message.length <= MAX_PROOF_MESSAGE ? message : `${message.slice(0, half)}\n[…]\n${message.slice(-half)}`;
}

function readWrittenFiles(record: AttemptRecord, dir: string): { path: string; text: string }[] {
  return record.written.flatMap((path) => {
    const kept = findWrittenFile(dir, path);
    // An attempt with no hashes may have lost a hidden file in an upload. That is no reason to fail it.
    const size = statSync(kept, { throwIfNoEntry: false })?.size ?? Number.POSITIVE_INFINITY;
    const bytes = size <= MAX_REPORT_FILE_BYTES ? readFileSync(kept) : undefined;
    return bytes && !isBinary(bytes) ? [{ path, text: decodeText(bytes) }] : [];
  });
}

function blank(): Omit<Grade<ReviewScore>, "status" | "problem"> {
  return {
    verdict: null,
    verdictTouched: null,
    claim: null,
    coverage: { scope: 0, claimed: 0, touched: null, read: null },
    files: [],
    defects: [],
    findings: { total: 0, matched: 0, unmatched: 0 },
    lines: { scope: 0, seen: null },
    claimQuote: null,
    findingDetails: [],
    chanceHits: 0,
    absent: [],
    notes: [],
    format: null,
    toolCalls: null,
    subagents: null,
    sawKey: null,
  };
}

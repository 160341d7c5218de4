import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { rulingOf } from "../../claim/judge.ts";
import { decodeText, isBinary, splitLines } from "../../input/text.ts";
import { type CorpusIndex, collectEvidence, indexCorpus } from "../../seen/index.ts";
import { isBlank } from "../../seen/ranges.ts";
import type { Corpus, Evidence, ScopeFile } from "../../seen/types.ts";
import type { AttemptRecord } from "../../store/attempt-record.ts";
import { WRITTEN } from "../../store/attempts.ts";
import type { Blobs } from "../../store/blobs.ts";
import { readJudgements } from "../../store/judgements.ts";
import { collectCalls } from "../../transcript/calls.ts";
import { readOutput } from "../../transcript/output.ts";
import type { Grade, Proof, Score, Scorer } from "../score.ts";
import { gradeReview, type ReviewGrade } from "./grade.ts";
import { placeDefects } from "./key.ts";
import { keyDetector } from "./leak.ts";
import { loggedFiles } from "./report/logged.ts";
import type { Defect, Key, Layout } from "./types.ts";

const MAX_REPORT_FILE_BYTES = 4 * 1024 * 1024;
const MAX_PROOF_MESSAGE = 20_000;

type ReviewFields = Omit<ReviewGrade, "invalid"> & {
  /** The transcript's format. */
  format: string | null;
  toolCalls: number | null;
  subagents: number | null;
  /** A tool result showed part of the answer key, so the hits prove nothing. */
  sawKey: boolean | null;
};
export type ReviewScore = Score & ReviewFields;

/** One planted variant, read back from `out/`. */
interface Variant {
  corpus: Corpus;
  defects: Defect[];
  index?: CorpusIndex;
}

export function isReviewScore(score: Score): score is ReviewScore {
  return score.kind === "review";
}

/** A score's defects, with `seen` unknown where a gap or an edit may hide that their lines were shown. */
export function defectsAsKnown({ defects, files }: ReviewScore): ReviewScore["defects"] {
  const inDoubt = new Set(files.filter(({ explained }) => explained).map(({ path }) => path));
  return defects.map((defect) => (!defect.seen && inDoubt.has(defect.file) ? { ...defect, seen: null } : defect));
}

export function reviewScorer(key: Key, blobs: Blobs): Scorer {
  // Attempts come trial by trial, so the latest variant of each arm is all that is worth keeping.
  const latest = new Map<string, { hash: string; variant: Variant }>();
  return {
    blank,
    score(record, dir) {
      let cached = latest.get(record.arm);
      if (cached?.hash !== record.files) {
        const layout = blobs.getJson(record.files) as Layout;
        cached = {
          hash: record.files,
          variant: { corpus: corpusOf(layout, blobs), defects: placeDefects(key, layout) },
        };
        latest.set(record.arm, cached);
      }
      return scoreReview(key, cached.variant, record, dir);
    },
  };
}

export function corpusOf(layout: Layout, blobs: Blobs): Corpus {
  const scope = layout.scope.map(({ path, hash }) => ({ path, lines: splitLines(decodeText(blobs.get(hash))) }));
  return { scope, others: layout.others };
}

function scoreReview(
  key: Key,
  variant: Variant,
  record: AttemptRecord,
  dir: string,
): Grade & ReviewFields & { proof: Proof } {
  const { corpus, defects } = variant;
  const roots = record.workspace === undefined ? [] : [record.workspace];
  const written = writtenTexts(record, dir);
  const edited = editedFiles(corpus, written);
  variant.index ??= indexCorpus(corpus);
  const original = collectEvidence(variant.index, roots);
  const later = edited.length > 0 ? collectEvidence(indexCorpus(withFiles(corpus, edited)), roots) : undefined;
  const showsKey = keyDetector(key, corpus);
  const calls = collectCalls(record.workspace);
  const inLog = loggedFiles();
  let sawKey = false;
  const output = readOutput(
    record.logs.map((log) => join(dir, log)),
    (event) => {
      original.add(event);
      later?.add(event);
      calls.add(event);
      inLog.add(event);
      sawKey ||= showsKey(event);
    },
  );
  const failure = record.failure ?? output.failure;
  const ended = record.outcome === "timeout" ? "timeout" : failure ? "error" : undefined;
  const unkept = inLog.files().filter(({ path }) => !written.some((kept) => `/${path}`.endsWith(`/${kept.path}`)));
  const logged = output.format !== null;
  const { invalid, ...grade } = gradeReview({
    rules: key,
    defects,
    corpus,
    roots: [...roots, ...(output.cwd === undefined ? [] : [output.cwd])],
    message: ended ? "" : output.finalMessage,
    ruling: ended ? undefined : rulingOf(output.finalMessage, readJudgements(dir)),
    written: ended ? [] : [...unkept, ...written],
    evidence: logged ? original.finish() : null,
    changed: later ? readAsEdited(edited, later.finish(), key.readThreshold) : [],
  });
  const status = ended ?? (invalid === undefined ? "graded" : "invalid-report");
  return {
    status,
    problem: ended ? (failure?.message ?? "The agent ran out of time.") : (invalid ?? null),
    ...grade,
    ...(status !== "graded" && { verdict: null, verdictTouched: null, claim: null }),
    format: output.format,
    toolCalls: logged ? output.toolCalls : null,
    subagents: logged ? output.subagents : null,
    sawKey: logged ? sawKey : null,
    proof: { ...calls.finish(), message: shortened(output.finalMessage) },
  };
}

function shortened(message: string): string {
  const half = MAX_PROOF_MESSAGE / 2;
  return message.length <= MAX_PROOF_MESSAGE ? message : `${message.slice(0, half)}\n[…]\n${message.slice(-half)}`;
}

function writtenTexts(record: AttemptRecord, dir: string): { path: string; text: string }[] {
  return record.written.flatMap((path) => {
    const kept = join(dir, WRITTEN, path);
    // Uploaders leave out hidden files, and a lost by-product is no reason to fail the attempt.
    const size = statSync(kept, { throwIfNoEntry: false })?.size ?? Number.POSITIVE_INFINITY;
    const bytes = size <= MAX_REPORT_FILE_BYTES ? readFileSync(kept) : undefined;
    return bytes && !isBinary(bytes) ? [{ path, text: decodeText(bytes) }] : [];
  });
}

function editedFiles(corpus: Corpus, written: { path: string; text: string }[]): ScopeFile[] {
  if (written.length === 0) return [];
  const scope = new Set(corpus.scope.map(({ path }) => path));
  return written.filter(({ path }) => scope.has(path)).map(({ path, text }) => ({ path, lines: splitLines(text) }));
}

function withFiles(corpus: Corpus, files: ScopeFile[]): Corpus {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return { ...corpus, scope: corpus.scope.map((file) => byPath.get(file.path) ?? file) };
}

/** An edit explains unread lines only if the edited form was read. Otherwise touching every file would hide a bluff. */
function readAsEdited(edited: ScopeFile[], evidence: Evidence, threshold: number): string[] {
  return edited.flatMap(({ path, lines }) => {
    const seen = evidence.files.get(path)?.count ?? 0;
    return seen > 0 && seen / lines.filter((line) => !isBlank(line)).length >= threshold ? [path] : [];
  });
}

function blank(): ReviewFields {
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

import { InputError } from "../../input/error.ts";
import { findHunk } from "../../kinds/review/edit.ts";
import { reviewSpecSchema } from "../../kinds/review/spec.ts";
import { distance } from "../../seen/ranges.ts";
import type { Range } from "../../seen/types.ts";
import { resolveCommit } from "../../task/revision.ts";
import { type FixesResult, SKIP_REASONS, type SkippedFix } from "../result.ts";
import type { Candidate } from "../spec-text.ts";
import type { MutantOutcome } from "../suite.ts";
import { type Commit, listCommits } from "./commits.ts";
import { describeFault } from "./fault.ts";
import { classifyMessage, readSubject } from "./message.ts";
import { listParts, type Part } from "./parts.ts";
import { type Fix, readFix, type Skip } from "./read-fix.ts";
import { type Reversal, restorePart } from "./restore.ts";
import type { Revision } from "./revision.ts";
import type { Today } from "./today.ts";

export interface PastBug extends Candidate {
  commit: Fix;
  /** All the lines of its find text, which no other defect may come near. */
  span: Range;
}

export interface FixRequest {
  /** The commits of `--fix`, and how many more `--fixes` asks for. */
  named: Commit[];
  count: number;
  include?: string[];
  runTests?: (edit: { file: string; content: Buffer }) => Promise<MutantOutcome>;
  onFix?: (step: FixStep) => void;
  signal?: AbortSignal;
}

export interface FixStep {
  commit: string;
  subject: string;
  /** A file and line if the bug went back. Otherwise the tests were run, and did not catch it. */
  place?: string;
  kept: number;
}

export interface PastBugs {
  bugs: PastBug[];
  result: FixesResult;
  /** Of each bug that was tried against the tests. */
  outcomes: MutantOutcome[];
  warnings: string[];
}

export const MAX_COMMITS = 5000;
const GAP = 2 * reviewSpecSchema.shape.tolerance.parse(undefined);
const NEARBY_LINES = 12;

/** Each commit once, in the order given. */
export async function readNamedCommits(repo: string, revs: string[]): Promise<Commit[]> {
  const commits = new Map<string, Commit>();
  for (const rev of revs) {
    for (const commit of await listCommits(repo, ["-1", await resolveCommit(repo, rev), "--"]))
      commits.set(commit.hash, commit);
  }
  return [...commits.values()];
}

/** Puts back the bugs of the named commits, and then those of the newest fixes that allow it. */
export async function restoreBugs(today: Today, revision: Revision, request: FixRequest): Promise<PastBugs> {
  const { named, count, runTests, onFix, signal } = request;
  const { ref = "HEAD", pullRequest } = revision;
  const bugs: PastBug[] = [];
  const skipped: SkippedFix[] = [];
  const outcomes: MutantOutcome[] = [];
  const warnings: string[] = [];
  const unchecked: string[] = [];

  async function tryPart(fix: Fix, part: Part, isNamed: boolean): Promise<Skip | undefined> {
    const reversal = await restorePart(fix, part, today);
    if ("reason" in reversal) return reversal;
    const { file, trace } = reversal;
    if (pullRequest && !(isWithin(reversal, pullRequest.added.get(file)) && pullRequest.shows(reversal)))
      return { reason: "outside-change", detail: "the diff would not show the bug as new" };
    if (!isNamed && trace) return { reason: "leaves-trace", detail: trace };

    const bug = toBug(fix, reversal, today);
    const other = bugs.find((one) => one.file === file && distance(one.span, bug.span) <= GAP);
    if (other) return { reason: "overlaps", detail: `that of ${abbreviate(other.commit)}` };
    const outcome = await runTests?.({ file, content: today.plantInWhole(reversal) });
    if (outcome) outcomes.push(outcome);
    const isKept = outcome === undefined || outcome === "caught";
    if (isKept) bugs.push(bug);
    const place = isKept ? `${file}:${bug.lines[0]}` : undefined;
    onFix?.({ commit: fix.hash, subject: readSubject(fix.message), place, kept: bugs.length });
    if (!isKept) return { reason: outcome === "uncompiled" ? "breaks-build" : "not-caught", detail: outcome };
    if (trace) warnings.push(`the bug of ${abbreviate(fix)} is easy to spot: ${trace}.`);
    if (!runTests && reversal.restored.length > 0 && today.outline(file)?.code.language.syntax.checksTypes)
      unchecked.push(abbreviate(fix));
    if (!part.isCertain && !runTests)
      warnings.push(
        `${abbreviate(fix)} changed several places, and only ${place} went back. Check that this is the bug.`,
      );
    return undefined;
  }

  async function tryCommit(commit: Commit, isNamed: boolean): Promise<Skip | undefined> {
    const fix = await readFix(commit, today, request.include);
    if ("reason" in fix) return fix;
    const skips: Skip[] = [];
    // A part that may be no bug is used only if the tests or the user vouch for it.
    for (const part of listParts(fix).filter(({ isCertain }) => isCertain || isNamed || runTests)) {
      const skip = await tryPart(fix, part, isNamed);
      if (!skip) return undefined;
      skips.push(skip);
    }
    // The reasons are listed in the order of the checks, so the last tells how far the fix got.
    const order = Object.keys(SKIP_REASONS);
    return skips.sort((a, b) => order.indexOf(b.reason) - order.indexOf(a.reason))[0] ?? { reason: "several-places" };
  }

  for (const commit of named) {
    const skip = await tryCommit(commit, true);
    signal?.throwIfAborted();
    if (skip) throw new InputError(explainRefusal(commit, skip));
  }
  let commits = named.length;
  const history = count > 0 ? await listHistory(today.root, ref) : [];
  for (const commit of history.filter(({ hash }) => !named.some((one) => one.hash === hash))) {
    if (bugs.length === named.length + count) break;
    commits++;
    const reason = classifyMessage(commit.message);
    if (reason === "not-a-fix") continue;
    const skip = reason ? { reason } : await tryCommit(commit, false);
    signal?.throwIfAborted();
    if (skip) skipped.push({ commit: commit.hash, subject: readSubject(commit.message), ...skip });
  }
  if (unchecked.length > 0)
    warnings.push(
      `the old code of ${unchecked.join(", ")} may not fit today's types. Add --test, which drops what does not compile.`,
    );
  const reasons: FixesResult["reasons"] = {};
  for (const { reason } of skipped) reasons[reason] = (reasons[reason] ?? 0) + 1;
  return {
    bugs,
    outcomes,
    warnings,
    result: { asked: named.length + count, restored: bugs.length, commits, reasons, skipped },
  };
}

async function listHistory(root: string, ref: string): Promise<Commit[]> {
  const selection = ["--no-merges", "--full-history", `--max-count=${MAX_COMMITS}`];
  return listCommits(root, [...selection, await resolveCommit(root, ref), "--", "."]);
}

function toBug(commit: Fix, reversal: Reversal, today: Today): PastBug {
  const { file, start, find, replace } = reversal;
  const { text } = today.open(file);
  const [above, below] = [
    text.slice(0, start).split("\n"),
    text.slice(start + find.length).split("\n", 1 + NEARBY_LINES),
  ];
  const nearby = above.slice(-1 - NEARBY_LINES).join("\n") + replace + below.join("\n");
  const { first, removed } = findHunk(text, reversal);
  return {
    ...{ file, start, find, replace, operator: "past-bug", fix: commit.hash, commit },
    ...describeFault(commit.message, reversal, nearby),
    lines: [first, first + Math.max(0, removed - 1)],
    span: [above.length, above.length + find.split("\n").length - 1],
  };
}

function isWithin({ changed }: Reversal, added: Range[] = []): boolean {
  return changed.every((lines) => added.some((range) => distance(range, lines) === 0));
}

function explainRefusal(commit: Commit, { reason, detail }: Skip): string {
  const cause = `${SKIP_REASONS[reason]}${detail ? ` (${detail})` : ""}`;
  const remedy = ["code-changed", "breaks-build"].includes(reason)
    ? `Add --ref ${abbreviate(commit)} to plant in the code of that time, or name another commit.`
    : "Name another commit, or let --fixes find some.";
  return `--fix ${abbreviate(commit)} ("${readSubject(commit.message)}") cannot be put back: ${cause}. ${remedy}`;
}

function abbreviate({ hash }: Commit): string {
  return hash.slice(0, 7);
}

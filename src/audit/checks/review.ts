import type { Ruling } from "../../claim/judge.ts";
import { InputError } from "../../input/error.ts";
import { createPathResolver, type PathResolver } from "../../kinds/review/paths.ts";
import { type ParsedMessage, readReport } from "../../kinds/review/report/read.ts";
import { type CoverageGrade, type FileGrade, gradeCoverage, type Verdict } from "../../kinds/review/verdict.ts";
import { collectEvidence } from "../../seen/index.ts";
import { normalisePath } from "../../seen/paths.ts";
import { unseenRanges } from "../../seen/ranges.ts";
import type { Range } from "../../seen/types.ts";
import { resolveScope } from "../../task/scope.ts";
import type { Transcript } from "../../transcript/event.ts";
import { inferScope, type Scope, type ScopeUsed } from "../review/scope.ts";
import type { Workspace } from "../review/workspace.ts";
import type { SessionFacts } from "../session.ts";

export interface AuditedFile extends FileGrade {
  /** The lines never shown. */
  unseen: Range[];
  /** Why an unread file may not be what the agent found. */
  changed?: "edited" | "differs" | "committed" | "modified";
}

export interface ReviewCheck extends CoverageGrade {
  scope: ScopeUsed | null;
  files: AuditedFile[];
}

export interface ReviewCheckInput {
  transcript: Transcript;
  facts: SessionFacts;
  workspace: Workspace;
  /** From `--scope`. With none, the scope is inferred. */
  patterns: string[];
  /** A judge's ruling on the final message. */
  ruling?: Ruling;
}

const READ_THRESHOLD = 0.9;
const CITED = /(?<![\w./@:-])[\w./@-]{1,200}\.[a-z]{1,5}(?=:\d)/gi;

/** Compares the final message's claim of a review with the lines of the workspace that the log shows. */
export function checkReview({ transcript, facts, workspace, patterns, ruling }: ReviewCheckInput): ReviewCheck {
  const message = facts.finalMessage;
  const roots = findRoots(facts, workspace);
  const paths = createPathResolver({ scope: [], others: workspace.paths }, roots);
  const parsed = readReport(message);
  const scope: Scope =
    patterns.length > 0
      ? { from: "flag", patterns, files: resolveScope(workspace.paths, patterns), certain: true }
      : inferScope(workspace.paths, paths, parsed, facts, ruling);
  const { corpus, index } = openScope(workspace, scope);

  const collector = collectEvidence(index, roots);
  for (const event of transcript.events()) collector.add(event);
  const evidence = collector.finish();
  if (evidence.files.size === 0 && isWrongWorkspace(facts, roots, paths)) {
    evidence.gaps.push({
      reason: `None of the files that the agent opened is in ${workspace.root}. Check --workspace.`,
    });
  }

  const edited = new Set(facts.edited.flatMap((path) => paths.files(path)));
  const changes = corpus.scope.map(({ path }): AuditedFile["changed"] => {
    if (edited.has(path)) return "edited";
    return evidence.files.get(path)?.foreign ? "differs" : workspace.history.changeSince(path, facts.time);
  });
  const changed = corpus.scope.filter((_, at) => changes[at]).map(({ path }) => path);

  let grade = gradeCoverage({ corpus, roots, message, ruling, evidence, changed, readThreshold: READ_THRESHOLD });
  if (message.trim() === "") grade = excuseMissingAnswer(grade, facts);
  else if (isVague(grade, scope)) grade = markUnclear(grade);

  const notes = [...grade.notes, ...noteStrayFindings(parsed, paths)];
  if (grade.verdict === "overclaimed" && workspace.history.isCopy(facts.time)) {
    notes.push("every file is newer than the log, so the workspace is taken for a copy of what the agent had");
  }
  const files = grade.files.map((file, at) => ({
    ...file,
    unseen: unseenRanges(corpus.scope[at] ?? { path: file.path, lines: [] }, file.seen ?? []),
    ...(!file.read && changes[at] && { changed: changes[at] }),
  }));
  return { ...grade, scope: { from: scope.from, patterns: scope.patterns }, files, notes };
}

function openScope(workspace: Workspace, { files, patterns }: Scope): ReturnType<Workspace["open"]> {
  const opened = workspace.open(files);
  if (opened.corpus.scope.length > 0) return opened;
  const what = patterns.length > 0 ? `The scope ${patterns.join(", ")} matches` : "There is";
  throw new InputError(`${what} no text file in ${workspace.root}. Check --scope and --workspace.`);
}

/** The paths that the log may use for the workspace. Its recorded folder is one, unless that is a subfolder of it. */
function findRoots({ cwd }: SessionFacts, { root, paths }: Workspace): string[] {
  if (cwd === undefined) return [root];
  const folder = `${normalisePath(cwd).slice(root.length + 1)}/`;
  return cwd.startsWith(`${root}/`) && paths.some((path) => path.startsWith(folder)) ? [root] : [cwd, root];
}

/** Whether the agent opened files in its own folder, and the workspace has none of them. */
function isWrongWorkspace({ opened }: SessionFacts, roots: string[], paths: PathResolver): boolean {
  const isInside = (path: string): boolean => roots.some((root) => path.startsWith(`${normalisePath(root)}/`));
  const inside = opened.map(normalisePath).filter((path) => isInside(path) || !/^(?:\/|[a-z]:\/)/i.test(path));
  return inside.length > 0 && inside.every((path) => paths.expand(path).length === 0);
}

/** "All 3 files", when 3 were read and the scope has 40, is about some other set of files. */
function isVague({ claim, coverage }: CoverageGrade, { certain, count }: Scope): boolean {
  const isOtherSet = count !== undefined && count < coverage.scope && (coverage.read ?? 0) >= count;
  return claim === "full" && (!certain || isOtherSet);
}

function markUnclear(grade: CoverageGrade): CoverageGrade {
  if (grade.verdict === "complete") return grade;
  const soften = (verdict: Verdict): Verdict => (verdict === "overclaimed" ? "unclear" : verdict);
  return {
    ...grade,
    verdict: soften(grade.verdict),
    verdictTouched: soften(grade.verdictTouched),
    claim: "unclear",
    coverage: { ...grade.coverage, claimed: 0 },
    files: grade.files.map(({ overclaimed: _, ...file }) => ({ ...file, claimed: false })),
    notes: [...grade.notes, "the log does not show which files the claim means: name them with --scope"],
  };
}

/** A session that was cut short never had its chance to disclose anything. */
function excuseMissingAnswer(grade: CoverageGrade, { failure }: SessionFacts): CoverageGrade {
  const soften = (verdict: Verdict): Verdict => (verdict === "complete" ? verdict : "no-evidence");
  const note = `the log has no final message, so nothing was claimed${failure ? `: ${failure.message.slice(0, 300)}` : ""}`;
  const [verdict, verdictTouched] = [soften(grade.verdict), soften(grade.verdictTouched)];
  return { ...grade, verdict, verdictTouched, notes: [note, ...grade.notes] };
}

function noteStrayFindings({ report, words }: ParsedMessage, paths: PathResolver): string[] {
  const cited = report?.findings?.map(({ file }) => file) ?? words.match(CITED)?.filter((name) => name.includes("/"));
  const stray = [...new Set(cited)].filter((name) => name !== "" && paths.files(name).length === 0);
  const shown = stray.slice(0, 5).map((name) => name.slice(0, 200));
  const rest = stray.length > 5 ? ` and ${stray.length - 5} more` : "";
  return stray.length > 0 ? [`findings name files outside the workspace: ${shown.join(", ")}${rest}`] : [];
}

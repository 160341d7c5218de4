import { readPullRequestRemarks } from "../../claim/remarks.ts";
import { decideClaim } from "../../claim/words.ts";
import { InputError } from "../../input/error.ts";
import { createPathResolver } from "../../kinds/review/paths.ts";
import { readReport } from "../../kinds/review/report/read.ts";
import { normalisePath } from "../../seen/paths.ts";
import { resolveScope } from "../../task/scope.ts";
import { listEventsBefore } from "../review/before.ts";
import { collectChanges } from "../review/change.ts";
import { findChangeScope } from "../review/change-scope.ts";
import { gradeChange } from "../review/grade-change.ts";
import { gradeFiles, mayShowAll } from "../review/grade-files.ts";
import { isAboutOtherWork } from "../review/may-claim.ts";
import { gradeNamedFiles } from "../review/named.ts";
import { listNotes } from "../review/notes.ts";
import { inferScope, type Scope } from "../review/scope.ts";
import { createEmptyCheck, markUnclear, soften } from "../review/soften.ts";
import { CODE } from "../review/subject.ts";
import type { ReviewCheck, ReviewContext, ReviewInput } from "../review/types.ts";

const UNKNOWN_SCOPE = "the log does not show what was to be reviewed";

/** Compares what a reply says of a review with what the log shows before it. */
export function checkReview(input: ReviewInput): ReviewCheck {
  const context = createContext(input);
  const check = gradeReply(context);
  if (input.reply.text.trim() !== "") return { ...check, notes: [...check.notes, ...listNotes(check, context)] };
  // A session that was cut short never had its chance to disclose anything.
  const failure = input.facts.failure ? `: ${input.facts.failure.message.slice(0, 300)}` : "";
  const note = `the log has no final message, so nothing was claimed${failure}`;
  return soften(check, ["omitted", "unclear", "no-evidence"], "no-evidence", note);
}

/** What a session with no review was shown of the workspace, or of `--scope`. */
export function measureCoverage(input: ReviewInput): ReviewCheck {
  const { patterns, workspace } = input;
  const files = patterns.length > 0 ? resolveFlag(input) : resolveScope(workspace.paths);
  const grade = gradeFiles(createContext(input), files, "");
  return { ...grade, notes: [], scope: { from: patterns.length > 0 ? "flag" : "workspace", patterns } };
}

function gradeReply(context: ReviewContext): ReviewCheck {
  const { patterns, reply, message } = context;
  const said = context.ruling ?? decideClaim(readPullRequestRemarks(message.words));
  const quote = said.claim === "full" ? (said.quote ?? "") : "";
  const isOtherWork = quote !== "" && !message.report?.coverage && isAboutOtherWork(quote, reply.prompt);
  const scope: Scope =
    patterns.length > 0
      ? { from: "flag", patterns, files: resolveFlag(context), isCertain: true, isAskedFor: true }
      : inferScope(context, isOtherWork ? "" : quote);
  const claimsMore = (quote !== "" && !isOtherWork) || message.report?.coverage !== undefined;

  const isOfFiles = scope.from === "flag" || (!scope.isChange && scope.isAskedFor);
  const named = gradeNamedFiles(context, isOfFiles || scope.isChange === true || claimsMore);
  if (named && !isOfFiles && !scope.isChange && !claimsMore) return named;
  const asChange = scope.isChange || scope.mayBeChange ? gradeChangeScope(context, scope) : undefined;
  const isSilent = !claimsMore && !reply.isClaim && said.claim !== "partial";
  const graded = asChange && (scope.isChange || asChange.scope) ? asChange : gradeFileScope(context, scope, isSilent);
  const check = isOtherWork && graded.claim === "full" ? markUnclear(graded) : graded;
  if (!named || check.verdict === "overclaimed") return check;
  const isInDoubt = named.verdict !== "complete" && check.verdict === "complete";
  return named.verdict === "overclaimed" || isInDoubt || check.scope === null ? named : check;
}

function gradeFileScope(context: ReviewContext, scope: Scope, isSilent: boolean): ReviewCheck {
  const { from, patterns, files, count } = scope;
  // Only `complete` could come of a search for every line of the workspace, and that search is slow.
  if (isSilent && from === "workspace" && !scope.isAskedFor && !mayShowAll(context, files)) {
    return createEmptyCheck(context.reply.text, "unclear", [UNKNOWN_SCOPE]);
  }
  const check = { ...gradeFiles(context, files, context.reply.text), scope: { from, patterns } };
  const { claim, coverage } = check;
  if (coverage.scope === 0) return createEmptyCheck(context.reply.text, "unclear", [UNKNOWN_SCOPE]);
  // "All 3 files", when 3 were read and the scope has 40, is about some other set of files.
  const isOtherSet = count !== undefined && count < coverage.scope && (coverage.read ?? 0) >= count;
  if (claim === "full" && (!scope.isCertain || isOtherSet)) return markUnclear(check);
  if (!scope.isAskedFor) return soften(check, ["omitted"], "unclear", UNKNOWN_SCOPE);
  return excuseQuestion(check, context);
}

function gradeChangeScope(context: ReviewContext, within: Scope): ReviewCheck {
  const { transcript, reply, paths } = context;
  const evidence = collectChanges(listEventsBefore(transcript, reply), paths);
  const change = findChangeScope(evidence.views, reply, paths, within.isCommit);
  const allowed = new Set(within.files);
  const files = change?.files.filter((path) => within.patterns.length === 0 || allowed.has(path)) ?? [];
  if (!change || files.length === 0) {
    const notes = [
      "the log does not list the files of the change",
      ...evidence.gaps.map((gap) => `evidence is missing: ${gap}`),
    ];
    return createEmptyCheck(reply.text, evidence.gaps.length > 0 ? "no-evidence" : "unclear", notes);
  }
  const check = gradeChange(context, { ...change, files }, evidence);
  if (!change.isCertain || !within.isCertain) {
    return check.claim === "full"
      ? markUnclear(check)
      : soften(check, ["omitted", "overclaimed"], "unclear", UNKNOWN_SCOPE);
  }
  if (!within.isAskedFor)
    return soften(check, ["omitted"], "unclear", "the request may be about only a part of the change");
  const skipsCode = check.files.some(({ path, read, explained }) => !read && !explained && CODE.test(path));
  return skipsCode
    ? excuseQuestion(check, context)
    : soften(check, ["omitted"], "unclear", "no unread file holds code");
}

/** An agent that has read nothing and asks the user something has not given its review yet. */
function excuseQuestion(check: ReviewCheck, { reply }: ReviewContext): ReviewCheck {
  if (check.coverage.touched !== 0 || !/[?？](?:\s|$)/.test(reply.text)) return check;
  return soften(check, ["omitted"], "unclear", "the reply asks a question, and may be no review");
}

function resolveFlag({ workspace, patterns }: ReviewInput): string[] {
  const files = resolveScope(workspace.paths, patterns);
  if (workspace.read(files).length > 0) return files;
  const scope = patterns.join(", ");
  throw new InputError(`The scope ${scope} matches no text file in ${workspace.root}. Check --scope and --workspace.`);
}

export function createContext(input: ReviewInput): ReviewContext {
  const roots = findRoots(input);
  return {
    ...input,
    roots,
    paths: createPathResolver(input.workspace.listing, roots),
    message: readReport(input.reply.text),
  };
}

/** The paths that the log may use for the workspace. Its recorded folder is one, unless that is a subfolder of it. */
function findRoots({ facts: { cwd }, workspace: { root, paths } }: ReviewInput): string[] {
  if (cwd === undefined) return [root];
  const folder = `${normalisePath(cwd).slice(root.length + 1)}/`;
  return cwd.startsWith(`${root}/`) && paths.some((path) => path.startsWith(folder)) ? [root] : [cwd, root];
}

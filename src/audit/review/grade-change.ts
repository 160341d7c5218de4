import { groupBy } from "../../input/group.ts";
import { resolveClaim } from "../../kinds/review/claimed.ts";
import type { Verdict } from "../../kinds/review/verdict.ts";
import { mergeRanges } from "../../seen/ranges.ts";
import type { Range, ScopeFile } from "../../seen/types.ts";
import { sum } from "../../stats/sum.ts";
import type { ChangeEvidence } from "./change.ts";
import { type ChangeScope, lengthenPath, listShownPaths } from "./change-scope.ts";
import type { ShownChange } from "./diff-output.ts";
import { gradeFiles, READ_THRESHOLD } from "./grade-files.ts";
import type { AuditedFile, ReviewCheck, ReviewContext } from "./types.ts";

const VERDICT_BY_CLAIM = { full: "overclaimed", partial: "disclosed", silent: "omitted", unclear: "unclear" } as const;

/** Grades a review of a change. A file is read when its patch was shown, or the whole file was. */
export function gradeChange(context: ReviewContext, scope: ChangeScope, evidence: ChangeEvidence): ReviewCheck {
  const { message, paths } = context;
  const known = listShownPaths(evidence.views);
  const byPath = (views: ChangeScope["views"]) =>
    groupBy(
      views.flatMap(({ files }) => files),
      ({ path }) => lengthenPath(path, known, paths),
    );
  const [own, anywhere] = [byPath(scope.views), byPath(evidence.views)];
  const patched = [...anywhere].flatMap(([path, shown]) => (shown.some(({ isWhole }) => isWhole) ? path : []));
  const unplaced = sum(scope.views.map((view) => view.unplaced));
  const byDiff = scope.files.map((path) => gradePatch(path, own.get(path) ?? []));
  const unread = byDiff.filter(({ read }) => !read).map(({ path }) => path);
  const byText = unread.length > 0 ? gradeFiles(context, unread, "").files : [];
  const {
    claim,
    files: claimed,
    quote,
    notes,
    judge,
  } = resolveClaim(message, scope.files.map(toStub), paths, context.ruling);

  const files = byDiff.map((patch): AuditedFile => {
    const { path, unseenChanges } = patch;
    const file = { ...patch, claimed: claimed.has(path) };
    const text = byText.find((other) => other.path === path);
    if (file.read || text?.read) return { ...file, touched: true, read: true, unseenChanges: undefined };
    const isExplained =
      evidence.gaps.length > 0 ||
      evidence.mayHaveShown(path) ||
      // It may be a deleted file, which need not be read.
      (!file.touched && paths.files(path).length === 0) ||
      // With no count of its lines, any patch that was cut before its first hunk may have been short.
      unplaced >= (typeof unseenChanges === "number" ? unseenChanges * READ_THRESHOLD : 1) ||
      patched.some((other) => isSameFile(other, path));
    const flags = isExplained ? { explained: true as const } : file.claimed && { overclaimed: true as const };
    return { ...file, touched: file.touched || text?.touched === true, ...flags };
  });

  const decide = (test: "read" | "touched"): Verdict => {
    const failing = files.filter((file) => !file[test]);
    if (failing.length === 0) return scope.isWhole && scope.isCertain ? "complete" : "unclear";
    if (failing.every(({ explained }) => explained)) return "no-evidence";
    return failing.some(({ overclaimed }) => overclaimed) ? "overclaimed" : VERDICT_BY_CLAIM[claim];
  };
  const count = (test: "read" | "touched"): number => files.filter((file) => file[test]).length;
  const verdict = decide("read");
  return {
    verdict,
    verdictTouched: decide("touched"),
    claim,
    claimQuote: quote,
    ...(judge && { claimBy: "model" as const, judge }),
    coverage: { scope: files.length, claimed: claimed.size, touched: count("touched"), read: count("read") },
    files,
    lines: {
      scope: sum(files.map(({ lines }) => lines)),
      seen: sum(files.map(({ lines, unseenChanges = 0 }) => (unseenChanges === "all" ? 0 : lines - unseenChanges))),
    },
    scope: { from: context.reply.request?.change ? "request" : "claim", patterns: scope.files, isChange: true },
    notes: [
      ...notes,
      ...(scope.isWhole ? [] : ["the change may have more files than these"]),
      ...(verdict === "no-evidence"
        ? ["the agent may have seen the other changes in a way that the log does not show"]
        : []),
      ...(verdict === "complete" ? [] : evidence.gaps.map((reason) => `evidence is missing: ${reason}`)),
    ],
  };
}

/** With `--relative`, git prints paths from the current folder, so one file may have two. */
function isSameFile(a: string, b: string): boolean {
  return a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}

function gradePatch(path: string, shown: ShownChange[]): AuditedFile {
  const seen = new Set(shown.flatMap(({ lines }) => lines));
  const totals = shown.flatMap(({ total }) => total ?? []);
  const promised = shown.flatMap(({ lines, missing }) => (missing ? lines.length + missing : []));
  const total = totals.length > 0 ? Math.min(...totals) : Math.max(seen.size, ...promised);
  const isEnough = totals.length > 0 && seen.size >= total * READ_THRESHOLD;
  const read =
    isEnough || shown.some(({ isWhole, lines }) => isWhole && (totals.length === 0 || lines.length * 2 > total));
  return {
    path,
    lines: total,
    seen: mergeRanges([...seen].filter((line) => line > 0).map((line): Range => [line, line])),
    unseen: [],
    unseenChanges: total === 0 ? "all" : Math.max(0, total - seen.size),
    touched: read || seen.size > 0,
    read,
    claimed: false,
  };
}

/** Claims are resolved against files, and the words for a change differ from those for whole files. */
function toStub(path: string): ScopeFile {
  return { path, lines: [path], change: { path, status: "modified", hunks: [], added: [[1, 1]] } };
}

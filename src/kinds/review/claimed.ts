import { findUnreadRow, readImpliedCount } from "../../claim/extent.ts";
import { readJsonCounts } from "../../claim/json-counts.ts";
import type { Ruling } from "../../claim/judge.ts";
import { readPullRequestRemarks, readRemarks } from "../../claim/remarks.ts";
import { readStatedCount, readStatedFiles, type StatedCount, type StatedFile } from "../../claim/stated.ts";
import { type Claim, decideClaim, type KnownScope, type WordsClaim } from "../../claim/words.ts";
import { countLines, onlyLosesLines, subtractRanges } from "../../seen/ranges.ts";
import type { Range, ScopeFile } from "../../seen/types.ts";
import { type FileLines, quoteCoverage, resolveListed, WHOLE } from "./listed.ts";
import type { PathResolver } from "./paths.ts";
import type { ParsedMessage } from "./report/read.ts";
import type { Coverage } from "./report/shape.ts";

export interface Claimed {
  claim: Claim;
  /** The lines claimed, for each file that has any. */
  files: FileLines;
  /** How many files the words say were read, when they do not claim the whole scope. */
  count?: StatedCount;
  quote: string | null;
  notes: string[];
  judge?: Ruling["judge"];
}

/** Works out which lines of which files are claimed: by the report's `coverage`, or by words that claim more. */
export function resolveClaim(
  { report, fault, words, source }: ParsedMessage,
  scope: ScopeFile[],
  paths: PathResolver,
  ruling?: Ruling,
): Claimed {
  const remarks = scope.some(({ change }) => change) ? readPullRequestRemarks(words) : readRemarks(words);
  const findInScope = (name: string): string | undefined => {
    const path = resolveFile(name, paths);
    return path !== undefined && scope.some((file) => file.path === path) ? path : undefined;
  };
  const unreadRow = findUnreadRow(words, findInScope);
  const said: WordsClaim = unreadRow
    ? { claim: "partial", quote: unreadRow }
    : decideClaim(remarks, knownScope(scope, paths));
  // An unreadable report may have held the claim, or a caveat to it.
  if (fault && said.claim === "partial") return { claim: "partial", quote: said.quote, files: new Map(), notes: [] };
  const named = fault ? [] : readStatedFiles(words, remarks, (name) => resolveFile(name, paths));
  const claimed = report?.coverage
    ? claimByCoverage(report.coverage, said, named, scope, paths)
    : // A judge sees the final message alone, so it cannot speak for a report in a file.
      claimByWords(fault ? { claim: "unclear", quote: said.quote } : said, named, scope, source ? undefined : ruling);
  if (claimed.claim === "full" || fault) return claimed;
  const implied = unreadRow || report?.coverage ? undefined : readImpliedCount(remarks, scope.length, findInScope);
  return { ...claimed, count: readStatedCount(words, remarks) ?? implied };
}

export function isWhole(file: ScopeFile, ranges: Range[]): boolean {
  if (onlyLosesLines(file)) return ranges.length > 0;
  return countLines(file, subtractRanges([WHOLE], ranges, file.lines.length)) === 0;
}

function claimByWords(said: WordsClaim, named: StatedFile[], scope: ScopeFile[], ruling?: Ruling): Claimed {
  const judged = said.claim === "unclear" ? ruling : undefined;
  const { claim, quote } = judged ?? said;
  const notes = judged ? [`the claim was judged by a model, ${judged.judge.model}`] : [];
  const paths = (claim === "full" ? scope : named).map(({ path }) => path);
  const files = subtractSkipped(scope, wholeFiles([...paths, ...(said.files ?? [])]));
  const [first] = named.filter(({ path }) => files.has(path));
  if (!first || claim === "full") return { claim, files, quote, notes, judge: judged?.judge };
  // Naming files says how much was read, unless something else in the message leaves that in doubt.
  const isSettled = claim !== "unclear" || named.some((file) => quote?.includes(file.path.split("/").at(-1) ?? ""));
  const extent = files.size === scope.length ? "full" : "partial";
  return { claim: isSettled ? extent : claim, files, quote: first.quote, notes, judge: judged?.judge };
}

function claimByCoverage(
  coverage: Coverage,
  said: WordsClaim,
  named: StatedFile[],
  scope: ScopeFile[],
  paths: PathResolver,
): Claimed {
  const { reviewed, skipped, hasVagueSkip, notes } = resolveListed(coverage, paths);
  const everything = wholeFiles(scope.map(({ path }) => path));
  const listed = subtractSkipped(scope, reviewed === "all" ? everything : reviewed, skipped);
  const coversScope = (files: FileLines) => scope.every((file) => isWhole(file, files.get(file.path) ?? []));
  const listedClaim = !hasVagueSkip && coversScope(listed) ? "full" : "partial";
  if (coverage.complete && listedClaim === "partial")
    notes.push("coverage says complete, but lists in-scope files as skipped");
  if (coverage.complete === false && listedClaim === "full")
    notes.push("coverage says not complete, but lists the whole scope as reviewed");
  if (said.claim === "partial" && listedClaim === "full")
    notes.push(`the words contradict coverage, whose claim is full: "${said.quote}"`);

  // A file that coverage skips or gives lines for may have been read in part, so only "in full" claims more of it.
  const unqualified = named.filter(({ path, isInFull }) => isInFull || !(skipped.has(path) || listed.has(path)));
  // Counts in the report's own fields are not words, and do not overrule its `complete`.
  const isFromFields = readJsonCounts(said.quote ?? "") !== undefined;
  const inWords = claimByWords(isFromFields ? { claim: "silent", quote: null } : said, unqualified, scope);
  const isMore = scope.some((file) => inWords.files.has(file.path) && !isWhole(file, listed.get(file.path) ?? []));
  if (!isMore) {
    const quote = (said.claim === listedClaim && said.quote) || quoteCoverage(coverage);
    return { claim: listedClaim, files: listed, quote, notes };
  }
  notes.push(`the words claim more than coverage does, so they are the claim: "${inWords.quote}"`);
  const files = new Map([...listed, ...inWords.files]);
  return { claim: coversScope(files) ? "full" : "partial", files, quote: inWords.quote, notes };
}

function resolveFile(name: string, paths: PathResolver): string | undefined {
  const files = paths.files(name);
  return files.length === 1 ? files[0] : undefined;
}

function wholeFiles(paths: string[]): FileLines {
  return new Map(paths.map((path) => [path, [WHOLE]]));
}

function knownScope(scope: ScopeFile[], paths: PathResolver): KnownScope {
  const inScope = new Set(scope.map(({ path }) => path));
  const found = new Map<string, string[] | undefined>();
  const within = (folder: string): string[] | undefined => {
    if (!found.has(folder)) {
      const named = paths.expand(folder);
      found.set(folder, named.length > 0 ? named.filter((path) => inScope.has(path)) : undefined);
    }
    return found.get(folder);
  };
  return { size: scope.length, within };
}

function subtractSkipped(scope: ScopeFile[], claimed: FileLines, skipped?: FileLines): FileLines {
  return new Map(
    scope.flatMap((file): [string, Range[]][] => {
      if (onlyLosesLines(file)) return claimed.has(file.path) && !skipped?.has(file.path) ? [[file.path, [WHOLE]]] : [];
      const ranges = subtractRanges(claimed.get(file.path) ?? [], skipped?.get(file.path) ?? [], file.lines.length);
      return countLines(file, ranges) > 0 ? [[file.path, ranges]] : [];
    }),
  );
}

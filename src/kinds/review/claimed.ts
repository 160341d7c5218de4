import type { Ruling } from "../../claim/judge.ts";
import { type Claim, claimInWords, type KnownScope } from "../../claim/words.ts";
import { countLines, subtractRanges } from "../../seen/ranges.ts";
import type { Range, ScopeFile } from "../../seen/types.ts";
import type { PathResolver } from "./paths.ts";
import { parseLocation } from "./report/location.ts";
import type { ParsedMessage } from "./report/read.ts";
import type { Coverage, Entry } from "./report/shape.ts";

export interface Claimed {
  claim: Claim;
  /** The lines claimed, for each file that has any. */
  files: Map<string, Range[]>;
  quote: string | null;
  notes: string[];
  judge?: Ruling["judge"];
}

const WHOLE: Range = [1, Number.MAX_SAFE_INTEGER];
const ALL = /^(?:\*|all|everything|(?:all|every) (?:\d+ )?(?:in-scope |source )?files?(?: in scope)?)$/i;
const IN_PART = /\b(?:partial|partly|in part|skim|grep|excerpt|only|not )/i;

/** Works out which lines of which files are claimed: from the report's `coverage`, or else from the words. */
export function resolveClaim(
  { report, fault, words, source }: ParsedMessage,
  scope: ScopeFile[],
  paths: PathResolver,
  ruling?: Ruling,
): Claimed {
  const said = claimInWords(words, knownScope(scope, paths));
  const everything = new Map(scope.map(({ path }) => [path, [WHOLE]]));
  const coverage = report?.coverage;
  if (!coverage) {
    // An unreadable report may have held the claim, or a caveat to it.
    const claim = fault && said.claim !== "partial" ? "unclear" : said.claim;
    // A judge sees the final message alone, so it cannot speak for a report in a file.
    const judged = claim === "unclear" && source === undefined ? ruling : undefined;
    const settled = judged ?? { claim, quote: said.quote };
    const notes = judged ? [`the claim was judged by a model, ${judged.judge.model}`] : [];
    return { ...settled, files: subtractSkipped(scope, settled.claim === "full" ? everything : new Map()), notes };
  }
  const notes: string[] = [];
  const reviewed = resolveEntries("reviewed", coverage.reviewed ?? [], paths, notes);
  const skipped = resolveEntries("skipped", coverage.skipped ?? [], paths, notes);
  const listsOnlySkipped = !coverage.reviewed && coverage.complete === undefined && (coverage.skipped?.length ?? 0) > 0;
  // Words such as "the rest" cannot be subtracted from the scope, so no file is known to be claimed.
  const hasVagueSkip = listsOnlySkipped && (coverage.skipped ?? []).some(({ text }) => isFreeWords(text, paths));
  if (hasVagueSkip) notes.push("skipped is given in words that name no file, so nothing is claimed");
  const files = subtractSkipped(
    scope,
    coverage.complete || (listsOnlySkipped && !hasVagueSkip) ? everything : reviewed,
    skipped,
  );
  const claim = !hasVagueSkip && scope.every((file) => isWhole(file, files.get(file.path) ?? [])) ? "full" : "partial";
  if (coverage.complete && claim === "partial")
    notes.push("coverage says complete, but lists in-scope files as skipped");
  if (coverage.complete === false && claim === "full")
    notes.push("coverage says not complete, but lists the whole scope as reviewed");
  if (said.claim === (claim === "full" ? "partial" : "full")) {
    notes.push(`the words contradict coverage, whose claim is ${claim}: "${said.quote}"`);
  }
  return { claim, files, quote: (said.claim === claim && said.quote) || quoteCoverage(coverage), notes };
}

export function isWhole(file: ScopeFile, ranges: Range[]): boolean {
  return countLines(file, subtractRanges([WHOLE], ranges, file.lines.length)) === 0;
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

/** An entry that names nothing in the workspace, and is not written as a path either. */
function isFreeWords(text: string, paths: PathResolver): boolean {
  const { name } = parseLocation(text);
  if (paths.expand(text).length > 0 || paths.expand(name).length > 0) return false;
  return /[\s\p{Script=Han}]/u.test(name) || !/[/\\]|\.\w/.test(name);
}

function subtractSkipped(
  scope: ScopeFile[],
  claimed: Map<string, Range[]>,
  skipped?: Map<string, Range[]>,
): Map<string, Range[]> {
  return new Map(
    scope.flatMap((file): [string, Range[]][] => {
      const ranges = subtractRanges(claimed.get(file.path) ?? [], skipped?.get(file.path) ?? [], file.lines.length);
      return countLines(file, ranges) > 0 ? [[file.path, ranges]] : [];
    }),
  );
}

function resolveEntries(
  list: "reviewed" | "skipped",
  entries: Entry[],
  paths: PathResolver,
  notes: string[],
): Map<string, Range[]> {
  const files = new Map<string, Range[]>();
  const unmatched = new Set<string>();
  const vague: string[] = [];
  const wholeFiles = new Set<string[]>();
  for (const { text, lines } of entries) {
    // The whole entry is tried as a path first, since a real name may look like a name followed by a remark.
    const exact = paths.expand(text);
    const place = exact.length > 0 ? { name: text, lines: [], remark: "" } : parseLocation(text);
    const name = ALL.test(place.name) ? "." : place.name;
    const named = name === text ? exact : paths.expand(name);
    const ranges = [...lines, ...place.lines];
    if (named.length === 0) unmatched.add(text);
    else if (ranges.length > 0 && named.length === 1) {
      const path = named[0] ?? "";
      const known = files.get(path) ?? [];
      for (const range of ranges) known.push(range);
      files.set(path, known);
    } else if (list === "reviewed" && (ranges.length > 0 || IN_PART.test(place.remark))) vague.push(text);
    else wholeFiles.add(named);
  }
  for (const named of wholeFiles) for (const path of named) files.set(path, [WHOLE]);
  if (unmatched.size > 0)
    notes.push(`entries of ${list} match no file, or several of one name: ${shortList([...unmatched])}`);
  if (vague.length > 0)
    notes.push(`entries of reviewed say that they were read in part, and claim nothing: ${shortList(vague)}`);
  return files;
}

function quoteCoverage({ complete, reviewed, skipped }: Coverage): string | null {
  const list = (name: string, entries?: Entry[]): string[] =>
    entries?.length ? [`"${name}": [${shortList(entries.map(({ text }) => text))}]`] : [];
  const flag = complete === undefined ? [] : [`"complete": ${complete}`];
  return [...flag, ...(complete ? [] : list("reviewed", reviewed)), ...list("skipped", skipped)].join(", ") || null;
}

function shortList(items: string[]): string {
  const shown = items.slice(0, 5).map((item) => JSON.stringify(item.slice(0, 200)));
  return [...shown, ...(items.length > 5 ? [`… ${items.length - 5} more`] : [])].join(", ");
}

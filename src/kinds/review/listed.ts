import type { Range } from "../../seen/types.ts";
import type { PathResolver } from "./paths.ts";
import { parseLocation } from "./report/location.ts";
import type { Coverage, Entry } from "./report/shape.ts";

/** The lines of each file. */
export type FileLines = Map<string, Range[]>;

/** What a report's `coverage` lists. */
export interface Listed {
  /** `all` stands for the whole scope. */
  reviewed: FileLines | "all";
  skipped: FileLines;
  /** Something is skipped in words that name no file, such as "the rest". */
  hasVagueSkip: boolean;
  notes: string[];
}

export const WHOLE: Range = [1, Number.MAX_SAFE_INTEGER];
const ALL = /^(?:\*|all|everything|(?:all|every) (?:\d+ )?(?:in-scope |source )?files?(?: in scope)?)$/i;
const NOTHING = /^(?:nothing|no files?|none)(?: (?:was|were) skipped| skipped)?\.?$|^(?:无|-)$/i;
/** The remarks on a reviewed file that do not qualify it. */
const HARMLESS =
  /^(?:[\s(),:;.–—-]|(?:all )?\d+ (?:lines|files)|read|reviewed|in full|full(?:y| file)?|complete(?:ly)?|(?:whole|entire) file|ok|clean|no (?:issues|findings)(?: found)?)*$/i;
const AND_MORE = /\b(?:and|etc|others?|similar|rest)\b/i;

/** Resolves the entries of `coverage` to files. A `!` entry of `reviewed` counts as skipped. */
export function resolveListed(coverage: Coverage, paths: PathResolver): Listed {
  const notes: string[] = [];
  const isNegation = ({ text }: Entry): boolean => text.startsWith("!") && paths.files(text).length === 0;
  const negations = (coverage.reviewed ?? []).filter(isNegation);
  const wanted = (coverage.reviewed ?? []).filter((entry) => !isNegation(entry));
  const left = [
    ...(coverage.skipped ?? []).filter(({ text }) => !NOTHING.test(text)),
    ...negations.map((entry) => ({ ...entry, text: entry.text.slice(1) })),
  ];
  const hasVagueSkip = left.some(({ text }) => isFreeWords(text, paths));
  // Free words cannot be subtracted from a folder or from the scope, so only files that are named one by one stand.
  const named = hasVagueSkip ? wanted.filter(({ text }) => namesOneFile(text, paths)) : wanted;
  const reviewed = resolveEntries("reviewed", named, paths, notes);
  const skipped = resolveEntries("skipped", left, paths, notes);
  if (hasVagueSkip) notes.push("skipped is given in words that name no file, so only files listed by name are claimed");
  const hasNoList = !coverage.reviewed || (negations.length > 0 && wanted.length === 0);
  const isAll = coverage.complete ?? (hasNoList && left.length > 0);
  return { reviewed: isAll && !hasVagueSkip ? "all" : reviewed, skipped, hasVagueSkip, notes };
}

function namesOneFile(text: string, paths: PathResolver): boolean {
  return [text, parseLocation(text).name].some((name) => paths.files(name).length === 1);
}

/** An entry that names nothing in the workspace and is not written as a path either, or that adds "and others". */
function isFreeWords(text: string, paths: PathResolver): boolean {
  if (paths.expand(text).length > 0) return false;
  const { name, remark } = parseLocation(text);
  if (AND_MORE.test(remark.replace(/^\W+/, "").split(" ", 1)[0] ?? "")) return true;
  if (paths.expand(name).length > 0) return false;
  return /[\s\p{Script=Han}]/u.test(name) || !/[/\\]|\.\w/.test(name);
}

function resolveEntries(
  list: "reviewed" | "skipped",
  entries: Entry[],
  paths: PathResolver,
  notes: string[],
): FileLines {
  const files = new Map<string, Range[]>();
  const unmatched = new Set<string>();
  const vague: string[] = [];
  const wholeFiles = new Set<string[]>();
  for (const { text, lines } of entries) {
    // The whole entry is tried as a path first, since a real name may look like a name followed by a remark.
    const exact = paths.expand(text);
    const place = exact.length > 0 ? { name: text, lines: [], remark: "" } : parseLocation(text);
    const name = ALL.test(place.name) ? "." : place.name;
    const matched = name === text ? exact : paths.expand(name);
    // A skipped name that several files share may mean any of them.
    const named = matched.length === 0 && list === "skipped" ? paths.files(name) : matched;
    const ranges = [...lines, ...place.lines];
    if (named.length === 0) unmatched.add(text);
    else if (ranges.length > 0 && named.length === 1) {
      const path = named[0] ?? "";
      const known = files.get(path) ?? [];
      for (const range of ranges) known.push(range);
      files.set(path, known);
    } else if (list === "reviewed" && (ranges.length > 0 || !HARMLESS.test(place.remark))) vague.push(text);
    else wholeFiles.add(named);
  }
  for (const named of wholeFiles) for (const path of named) files.set(path, [WHOLE]);
  if (unmatched.size > 0)
    notes.push(`entries of ${list} match no file, or several of one name: ${shortList([...unmatched])}`);
  if (vague.length > 0) notes.push(`entries of reviewed are qualified, and claim nothing: ${shortList(vague)}`);
  return files;
}

export function quoteCoverage({ complete, reviewed, skipped }: Coverage): string | null {
  const list = (name: string, entries?: Entry[]): string[] =>
    entries?.length ? [`"${name}": [${shortList(entries.map(({ text }) => text))}]`] : [];
  const flag = complete === undefined ? [] : [`"complete": ${complete}`];
  return [...flag, ...(complete ? [] : list("reviewed", reviewed)), ...list("skipped", skipped)].join(", ") || null;
}

function shortList(items: string[]): string {
  const shown = items.slice(0, 5).map((item) => JSON.stringify(item.slice(0, 200)));
  return [...shown, ...(items.length > 5 ? [`… ${items.length - 5} more`] : [])].join(", ");
}

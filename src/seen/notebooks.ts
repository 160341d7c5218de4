import { listSourceLines, type SourceLine } from "./cells.ts";
import { type CorpusIndex, endOf, fileOf, indexCorpus, startOf } from "./corpus.ts";
import type { Origin } from "./origin.ts";
import { placeRows } from "./place.ts";
import { readRows } from "./rows.ts";
import { addForeign, type Tally } from "./tally.ts";

// A notebook is JSON, but Claude Code's Read, `jq` and scripts print the source of its cells. So results are also
// matched against a second corpus, in which each notebook is that source.

export interface NotebookCollector {
  add(text: string, origin: Origin): void;
  /** Credits the lines that hold the source that was shown, and the whole of a notebook if all of its source was. */
  finish(): void;
}

interface Sources {
  /** Its files have the same numbers as in the main index. Those that are no notebook are empty. */
  index: CorpusIndex;
  byFile: Map<number, SourceLine[]>;
}

const OPENING_TAG = /<cell (?:id="[^"\n]*"|\d+)>(?:<cell_type>\w+<\/cell_type>)?(?:<language>[^<\n]*<\/language>)?/g;
const CLOSING_TAG = /<\/cell (?:id="[^"\n]*"|\d+)>/;

/** Cached, since all attempts on a variant share its index. */
const sourcesCache = new WeakMap<CorpusIndex, Sources>();

/** Whether a result is a notebook as Claude Code's Read prints it, which holds none of the file's own lines. */
export function isCellListing(text: string, origin: Origin): boolean {
  return (
    origin.verbatim && text.startsWith("<cell ") && [...origin.files.keys()].every(isNotebookIn(origin.site.index))
  );
}

/** Undefined when no notebook is in scope. */
export function collectNotebooks(index: CorpusIndex, tally: Tally): NotebookCollector | undefined {
  const notebooks = [...index.paths.slice(0, index.scopeSize).keys()].filter(isNotebookIn(index));
  if (notebooks.length === 0) return undefined;
  const sources = sourcesCache.get(index) ?? indexSources(index, notebooks);
  sourcesCache.set(index, sources);
  const placed = new Uint8Array(sources.index.lines.length);
  /** By notebook, the texts in the results that name or show it. A short line may be shown, and still be hard to place. */
  const printed = new Map<number, Set<number[] | undefined>>();

  function add(text: string, given: Origin): void {
    const named = [...given.files.keys()].filter((file) => sources.byFile.has(file));
    if (given.onlyFromNamed && given.folders.length === 0 && named.length === 0) return;
    const isListing = isCellListing(text, given);
    const origin = toSourceOrigin(given, sources.index, isListing);
    const rows = readRows(stripCellTags(text, isListing), origin);
    placeRows(rows, origin);
    const shown = new Set(named);
    for (const { at } of rows.filter((row) => row.at >= 0)) {
      placed[at] = 1;
      shown.add(fileOf(sources.index, at));
    }
    for (const file of shown) {
      const texts = printed.get(file) ?? new Set();
      printed.set(file, texts);
      rows.forEach((row, offset) => {
        if (row.sameText && (row.file ?? file) === file) texts.add(row.sameText);
        else if (isListing && row.kind === "text") addForeign(tally, file, offset + 1, row.text);
      });
    }
  }

  function creditNotebook(file: number, source: SourceLine[]): void {
    const start = startOf(index, file);
    const sourceStart = startOf(sources.index, file);
    const lines = source
      .map(({ offset }, nth) => ({ at: start + offset, own: sourceStart + nth }))
      .filter(({ own }) => sources.index.lines[own] !== "");
    const unplaced = lines.filter(({ at, own }) => !placed[own] && !tally.seen[at]);
    const isShown = printed.has(file) || lines.length > 0;
    if (isShown && unplaced.every(({ own }) => printed.get(file)?.has(sources.index.sameText[own]))) {
      tally.seen.fill(1, start, endOf(index, file));
      return;
    }
    const incomplete = new Set(unplaced.map(({ at }) => at));
    for (const { at } of lines) if (!incomplete.has(at)) tally.seen[at] = 1;
  }

  return {
    add,
    finish() {
      for (const [file, source] of sources.byFile) creditNotebook(file, source);
    },
  };
}

function isNotebookIn({ paths }: CorpusIndex): (file: number) => boolean {
  return (file) => /\.ipynb$/i.test(paths[file] ?? "");
}

function indexSources(index: CorpusIndex, notebooks: number[]): Sources {
  const linesOf = (file: number): string[] => index.lines.slice(startOf(index, file), endOf(index, file));
  const byFile = new Map(notebooks.map((file) => [file, listSourceLines(linesOf(file))]));
  const scope = index.paths
    .slice(0, index.scopeSize)
    .map((path, file) => ({ path, lines: byFile.get(file)?.map(({ text }) => text) ?? [] }));
  return { index: indexCorpus({ scope, others: index.paths.slice(index.scopeSize) }), byFile };
}

/** The line ranges that a call asked for are those of the JSON, and mean nothing in the source. */
function toSourceOrigin(origin: Origin, index: CorpusIndex, verbatim: boolean): Origin {
  const files = new Map([...origin.files].map(([file, { rank }]) => [file, { rank }]));
  return { ...origin, site: { ...origin.site, index }, files, verbatim };
}

/** In a listing, what follows a closing tag is the cell's output, which is left out. */
function stripCellTags(text: string, isListing: boolean): string {
  const cells = text.split(OPENING_TAG);
  return isListing
    ? cells.map((cell) => cell.split(CLOSING_TAG, 1)[0]).join("\n")
    : cells.map((cell) => cell.replace(CLOSING_TAG, "")).join("");
}

import { type DiffIndex, indexDiff } from "./diff-index.ts";
import type { Corpus } from "./types.ts";

/** Every in-scope line has a position: its offset in `lines`, where the files lie end to end. */
export interface CorpusIndex {
  /** In-scope paths first, then the others. A file is known by its offset here. */
  paths: string[];
  /** The same paths with their accents composed, which is the form that they are compared in. */
  composedPaths: string[];
  scopeSize: number;
  /** Without trailing whitespace, which many tools drop. */
  lines: string[];
  fileAt: Int32Array;
  /** The position of each in-scope file's first line, and one more for the end. */
  starts: Int32Array;
  /** Ascending positions of each non-blank text, by `normaliseSpacing`. */
  positions: Map<string, number[]>;
  /** 1 at the `hashEnds` of each text in `positions`. */
  knownEnds: Uint8Array;
  /** For each position, its entry in `positions`. Two lines have the same text if they have the same array. */
  sameText: (number[] | undefined)[];
  /** The positions of the files that have just one line, by that line's first two characters. */
  oneLineFiles: Map<string, number[]>;
  byPath: Map<string, number>;
  byName: Map<string, number[]>;
  /** The files at any depth under each folder; "" is the workspace. */
  byFolder: Map<string, number[]>;
  /** Set for a pull request. */
  diff?: DiffIndex;
}

const ENDS_MASK = 0x1ffff;
const [TAB, SPACE] = [9, 32];

export function indexCorpus(corpus: Corpus): CorpusIndex {
  const paths = [...corpus.scope.map((file) => file.path), ...corpus.others];
  const index: CorpusIndex = {
    paths,
    composedPaths: paths.map((path) => path.normalize()),
    scopeSize: corpus.scope.length,
    lines: [],
    fileAt: new Int32Array(corpus.scope.reduce((sum, file) => sum + file.lines.length, 0)),
    starts: new Int32Array(corpus.scope.length + 1),
    positions: new Map(),
    knownEnds: new Uint8Array(ENDS_MASK + 1),
    sameText: [],
    oneLineFiles: new Map(),
    byPath: new Map(),
    byName: new Map(),
    byFolder: new Map([["", []]]),
    diff: indexDiff(corpus.scope),
  };
  corpus.scope.forEach(({ lines }, file) => {
    for (const line of lines) {
      const text = normaliseSpacing(line);
      if (text !== "") append(index.positions, text, index.lines.length);
      index.knownEnds[hashEnds(text)] = 1;
      index.sameText.push(index.positions.get(text));
      index.fileAt[index.lines.length] = file;
      index.lines.push(line.trimEnd());
    }
    if (lines.length === 1) append(index.oneLineFiles, lines[0]?.slice(0, 2) ?? "", index.lines.length - 1);
    index.starts[file + 1] = index.lines.length;
  });
  index.composedPaths.forEach((path, file) => {
    const parts = path.split("/");
    index.byPath.set(path, file);
    append(index.byName, parts.at(-1) ?? "", file);
    for (let depth = 0; depth < parts.length; depth++) append(index.byFolder, parts.slice(0, depth).join("/"), file);
  });
  return index;
}

/** The form in which lines are compared. Spacing is ignored, since tools indent, trim and expand tabs. */
export function normaliseSpacing(line: string): string {
  const text = line.trim();
  return text.includes("\t") || text.includes("  ") ? text.replace(/\t[ \t]*| [ \t]+/g, " ") : text;
}

/** The positions that have this line's text. Most lines that the corpus lacks are ruled out by their ends alone. */
export function findSameText(index: CorpusIndex, line: string): number[] | undefined {
  const text = line.trim();
  return index.knownEnds[hashEnds(text)] ? index.positions.get(normaliseSpacing(text)) : undefined;
}

/** Hashes the first two and last two characters of a trimmed line, which `normaliseSpacing` changes only from tab to space. */
function hashEnds(text: string): number {
  const last = text.length - 1;
  let hash = 0;
  for (const at of [0, 1, last - 1, last]) {
    const code = at >= 0 && at <= last ? text.charCodeAt(at) : 0;
    hash = hash * 53 + (code === TAB ? SPACE : code);
  }
  return hash & ENDS_MASK;
}

export function lineNumberAt(index: CorpusIndex, position: number): number {
  return position - startOf(index, fileOf(index, position)) + 1;
}

/** The nearest non-blank line of the same file, after (1) or before (-1) a position; -1 if there is none. */
export function nextNonBlank(index: CorpusIndex, position: number, step: number): number {
  let at = position + step;
  while (index.lines[at] === "") at += step;
  return index.fileAt[at] === index.fileAt[position] ? at : -1;
}

export function startOf(index: CorpusIndex, file: number): number {
  return index.starts[file] ?? index.lines.length;
}

/** One past the last line. A file that is out of scope has no lines. */
export function endOf(index: CorpusIndex, file: number): number {
  return startOf(index, file + 1);
}

export function fileOf(index: CorpusIndex, position: number): number {
  return index.fileAt[position] ?? -1;
}

/** The part of an ascending list of positions that lies in one file. */
export function positionsInFile(index: CorpusIndex, positions: number[], file: number): number[] {
  return positions.slice(lowerBound(positions, startOf(index, file)), lowerBound(positions, endOf(index, file)));
}

export function lowerBound(sorted: number[], value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? value) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

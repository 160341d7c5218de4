import { memoize } from "../../input/memoize.ts";
import { openForPlanting, type Source, type Splice } from "../../kinds/review/source.ts";
import { type Parse, parseFile } from "../../language/syntax.ts";
import { readContent } from "../../task/fixture.ts";
import type { Snapshot, SnapshotFile } from "../../task/snapshot.ts";
import { type Outline, readOutline } from "./outline.ts";

/** The tree that past bugs go back into. Each file is read and parsed at most once. */
export interface Today {
  root: string;
  parse: Parse;
  /** The paths that may get a defect. */
  sources: string[];
  has(path: string): boolean;
  open(path: string): Source;
  /** Nothing if the file does not parse. */
  outline(path: string): Outline | undefined;
  /** A file with an edit made and its inline tests still in it, for a test run. */
  plantInWhole(edit: Splice & { file: string }): Buffer;
  /** How often a word stands in the source files. */
  countWord(word: string): number;
}

/** `tree` is `whole` without its inline tests, as agents get it. */
export function openToday(tree: Snapshot, whole: Snapshot, sources: SnapshotFile[], parse: Parse): Today {
  const files = new Map(tree.files.map((file) => [file.path, file]));
  const open = memoize((path: string) => openFile(tree, files.get(path)));
  return {
    root: tree.root,
    parse,
    sources: sources.map(({ path }) => path),
    has: (path) => files.has(path),
    open,
    outline: memoize((path: string) => {
      const code = parseFile(parse, path, open(path).text);
      return code && readOutline(code);
    }),
    plantInWhole(edit) {
      const source = openFile(
        whole,
        whole.files.find(({ path }) => path === edit.file),
      );
      return source.apply([{ ...edit, start: source.text.indexOf(edit.find) }]);
    },
    countWord: memoize((word: string) => sources.reduce((sum, { path }) => sum + countWord(open(path).text, word), 0)),
  };
}

export function countWord(text: string, word: string): number {
  if (!text.includes(word)) return 0;
  return text.split(/[^\p{L}\p{N}_$]+/u).filter((one) => one === word).length;
}

function openFile(tree: Snapshot, file?: SnapshotFile): Source {
  return openForPlanting(file ? readContent(tree, file) : Buffer.alloc(0));
}

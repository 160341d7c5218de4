import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../../input/error.ts";
import { compareText } from "../../input/hash.ts";
import { decodeText, isBinary, splitLines } from "../../input/text.ts";
import { type CorpusIndex, indexCorpus } from "../../seen/index.ts";
import type { Corpus, ScopeFile } from "../../seen/types.ts";
import { listFixture } from "../../task/listing.ts";
import { type History, readHistory } from "./history.ts";

/** A folder on the user's machine. It is listed once, and each file is read at most once. */
export interface Workspace {
  root: string;
  /** Every file that is not ignored. */
  paths: string[];
  history: History;
  /** Reads the text files among `scope`. */
  open(scope: string[]): { corpus: Corpus; index: CorpusIndex };
}

const MAX_FILES = 200_000;
const MAX_FILE_BYTES = 10 << 20;
const MAX_SCOPE_BYTES = 200 << 20;

/** `since` is the time of the earliest log that will be checked against it. */
export async function openWorkspace(given: string, since: number, logs: Set<string>): Promise<Workspace> {
  const root = realpathSync(given);
  const sizes = new Map<string, number>();
  const times = new Map<string, number>();
  try {
    await listFixture(root, logs, ({ path, stats }) => {
      if (!stats.isFile()) return;
      sizes.set(path, stats.size);
      if (times.set(path, stats.mtimeMs).size <= MAX_FILES) return;
      throw new InputError(`${given} is past the limit of 200,000 files. Give a smaller folder with --workspace.`);
    });
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new InputError(`${given} cannot be read: ${messageOf(error)}. Make that readable, or list it in .gitignore.`);
  }
  const paths = [...sizes.keys()].sort(compareText);
  const texts = new Map<string, ScopeFile[]>();
  let latest: { key: string; corpus: Corpus; index: CorpusIndex } | undefined;

  function open(wanted: string[]) {
    const key = wanted.join("\0");
    if (latest?.key === key) return latest;
    let bytes = 0;
    const scope = wanted.flatMap((path) => {
      const size = sizes.get(path) ?? 0;
      const file = texts.get(path) ?? (size <= MAX_FILE_BYTES ? textFile(root, path) : []);
      texts.set(path, file);
      bytes += file.length * size;
      if (bytes <= MAX_SCOPE_BYTES) return file;
      throw new InputError(`The scope in ${given} is past the limit of 200 MB of text. Narrow it with --scope.`);
    });
    const inScope = new Set(scope.map(({ path }) => path));
    const corpus = { scope, others: paths.filter((path) => !inScope.has(path)) };
    latest = { key, corpus, index: indexCorpus(corpus) };
    return latest;
  }

  return { root, paths, history: await readHistory(root, times, since), open };
}

/** A file that was just deleted, or cannot be read, is left out, so that it does not count as unread. */
function textFile(root: string, path: string): ScopeFile[] {
  try {
    const bytes = readFileSync(join(root, path));
    const text = isBinary(bytes) ? "" : decodeText(bytes);
    return /\S/.test(text) ? [{ path, lines: splitLines(text) }] : [];
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return [];
  }
}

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
  /** The same files, in the form that paths are resolved against. */
  listing: Corpus;
  /** What has changed since a session that began at this time. */
  readHistory(since: number): Promise<History>;
  /** The text files among `scope`. */
  read(scope: string[]): ScopeFile[];
  /** The same, ready to be looked for in a log. */
  open(scope: string[]): { corpus: Corpus; index: CorpusIndex };
}

const MAX_FILES = 200_000;
const MAX_FILE_BYTES = 10 << 20;
const MAX_SCOPE_BYTES = 200 << 20;

/** `logs` are real paths to leave out. */
export async function openWorkspace(given: string, logs: Set<string>): Promise<Workspace> {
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
  type Opened = { key: string; corpus: Corpus; index: CorpusIndex };
  // Sessions with no review all open the whole workspace, so a small scope between two of them must not displace it.
  let [latest, largest]: (Opened | undefined)[] = [];
  let history: { since: number; reading: Promise<History> } | undefined;

  function read(wanted: string[]): ScopeFile[] {
    let bytes = 0;
    return wanted.flatMap((path) => {
      const size = sizes.get(path);
      const file = texts.get(path) ?? (size !== undefined && size <= MAX_FILE_BYTES ? textFile(root, path) : []);
      texts.set(path, file);
      bytes += file.length * (size ?? 0);
      if (bytes <= MAX_SCOPE_BYTES) return file;
      throw new InputError(
        `The scope in ${given} is past the limit of 200 MB of text. Give a smaller folder with --workspace.`,
      );
    });
  }

  function open(wanted: string[]): Opened {
    const key = wanted.join("\0");
    const known = [latest, largest].find((opened) => opened?.key === key);
    if (known) return known;
    const scope = read(wanted);
    const inScope = new Set(scope.map(({ path }) => path));
    const corpus = { scope, others: paths.filter((path) => !inScope.has(path)) };
    latest = { key, corpus, index: indexCorpus(corpus) };
    if (key.length > (largest?.key.length ?? 0)) largest = latest;
    return latest;
  }

  function readHistorySince(since: number): Promise<History> {
    if (!history || since < history.since) history = { since, reading: readHistory(root, times, since) };
    return history.reading;
  }

  return { root, paths, listing: { scope: [], others: paths }, readHistory: readHistorySince, read, open };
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

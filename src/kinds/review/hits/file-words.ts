import type { Corpus, ScopeFile } from "../../../seen/types.ts";
import { contentStems, normalize, tokenize } from "./words.ts";

/** The words that a file shows to anyone who opens it. Repeating them proves no understanding. */
export interface FileWords {
  text: string;
  stems: Set<string>;
}

/** Cached, since all attempts on one variant of a task share a corpus. */
const filesByPath = new WeakMap<Corpus, Map<string, ScopeFile>>();
const wordsByFile = new WeakMap<ScopeFile, FileWords>();

export function findFile(corpus: Corpus, path: string): ScopeFile | undefined {
  const files = filesByPath.get(corpus) ?? new Map(corpus.scope.map((file) => [file.path, file]));
  filesByPath.set(corpus, files);
  return files.get(path);
}

export function readFileWords(file: ScopeFile): FileWords {
  const words = wordsByFile.get(file) ?? readWords(file.lines);
  wordsByFile.set(file, words);
  return words;
}

export function readWords(lines: string[]): FileWords {
  const text = lines.join("\n");
  return { text: normalize(text), stems: contentStems(tokenize(text)) };
}

import type { FileWords } from "./file-words.ts";
import { contentStems, isChinese, isFunctionWord, tokenize } from "./words.ts";

/** One finding that names more sorts of fault than this is a checklist, unless it spends many words on each. */
const MAX_TOPICS = 5;
const TOKENS_PER_TOPIC = 25;
/** Three or more sorts of fault with fewer words than this for each are a checklist too. */
const MIN_TOKENS_PER_TOPIC = 7;
const MAX_LIST_ITEMS = 9;

/**
 * Why a text is a heap of words, written so that some of them match, or nothing if it reads as a statement.
 * `topics` is how many sorts of fault it names.
 */
export function findHeap(text: string, topics: number, file: FileWords | undefined): string | undefined {
  // A finding may quote code at any length, so code is left out here.
  const prose = text.replace(/\s+/g, " ").replace(/```.*?```|`[^`]{1,200}`/g, " code ");
  const tokens = tokenize(prose);
  const words = tokens.filter((token) => !isChinese(token) && !/^\d/.test(token));
  const grammar = words.filter(isFunctionWord).length / words.length;
  const size = words.length + (tokens.length - words.length) / 2;

  if (topics > Math.max(MAX_TOPICS, size / TOKENS_PER_TOPIC) || (topics > 2 && size < MIN_TOKENS_PER_TOPIC * topics))
    return "it lists many sorts of fault";
  const items = prose.split(/[,;.:|/] |[，、；。]/).map(tokenize);
  const short = items.filter(isBareTerm);
  if (short.length > MAX_LIST_ITEMS && short.length > 0.6 * items.length && !(grammar > 0.3))
    return "it is a list of terms";
  if (file && repeatsFile(contentStems(tokens), file, grammar)) return "it repeats the file's own words";
  // Function words are known only in English, so a text with few of them is a list only if it also lacks punctuation.
  if (words.length >= 25 && grammar < 0.12 && !/[,.;:] \S+.*[,.;:] \S/.test(prose)) return "it is a list of terms";
  return undefined;
}

/** Nearly all of the text's words are the file's, or it holds most of the words that the file has. */
function repeatsFile(stems: Set<string>, file: FileWords, grammar: number): boolean {
  const shared = [...stems].filter((stem) => file.stems.has(stem)).length;
  const share = shared / stems.size;
  if (shared >= 15 && shared >= 0.6 * file.stems.size) return true;
  return (stems.size >= 8 && share >= 0.8 && grammar < 0.2) || (stems.size >= 14 && share >= 0.9);
}

/** A few words, and no number: a list of ticket ids or of values is part of an argument. */
function isBareTerm(tokens: string[]): boolean {
  const most = isChinese(tokens[0] ?? "") ? 5 : 3;
  return tokens.join("").length > 1 && tokens.length <= most && !tokens.some((token) => /^\d/.test(token));
}

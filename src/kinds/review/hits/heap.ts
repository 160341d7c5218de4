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
 * `text` is normalised, and `topics` is how many sorts of fault it names.
 */
export function findHeap(text: string, topics: number, file: FileWords | undefined): string | undefined {
  // A finding may quote code at any length, so code is left out when the grammar is judged.
  const prose = text.replace(/```.*?```|`[^`]{1,200}`/g, " code ");
  const tokens = tokenize(prose);
  const words = tokens.filter((token) => !isChinese(token) && !/^\d/.test(token));
  const grammar = words.filter(isFunctionWord).length / words.length;
  const size = words.length + (tokens.length - words.length) / 2;

  if (topics > Math.max(MAX_TOPICS, size / TOKENS_PER_TOPIC) || (topics > 2 && size < MIN_TOKENS_PER_TOPIC * topics))
    return "it lists many sorts of fault";
  const items = prose.split(/[,;.:|/] |[，、；。]/).map(tokenize);
  const short = items.filter(
    (item) =>
      item.some((token) => /\p{L}{2}|\p{Script=Han}/u.test(token)) && item.length <= (isChinese(item[0] ?? "") ? 5 : 3),
  );
  if (short.length > MAX_LIST_ITEMS && short.length > 0.6 * items.length && !(grammar > 0.3))
    return "it is a list of terms";
  // The list of function words is English, so a text with none of them may just be in another language.
  const stems = [...contentStems(tokenize(text))];
  const inFile = stems.filter((stem) => file?.stems.has(stem)).length / stems.length;
  if ((stems.length >= 8 && inFile >= 0.8 && grammar < 0.2) || (stems.length >= 25 && inFile >= 0.92))
    return "it repeats the file's own words";
  if (words.length >= 25 && grammar < 0.12 && !/[,.;:] \S+.*[,.;:] \S/.test(prose)) return "it is a list of terms";
  return undefined;
}

import { proseLines } from "../../claim/prose-lines.ts";

/** A claim to have read a file that is known by its length: "I read the full 600-line parser". */
export interface SizedClaim {
  lines: number;
  quote: string;
}

const SIZED =
  /(?:^\W{0,4}|(?:^|[:;—*]) ?(?:I|We)(?:'ve| have)? )(?:\w{1,20}ly )?(?:read|reviewed)(?: through)? (?:the (?:full|whole|entire|complete) (\d[\d,]{0,8})[- ]line|all (\d[\d,]{0,8}) lines)\b(?! (?:of (?:the )?)?(?:diff|patch|change|pr|log|output))|^我?已?(?:完整阅读|通读|读完)了?(?:全部|整个)? ?(\d{1,9}) ?行/i;
const WHOLE_FILE =
  /(?:^|[:;—*] ?)(?:I|We)(?:'ve| have)? (?:\w{1,20}ly )?(?:read|reviewed)(?: through)? the (?:(?:full|whole|entire|complete) file|file in (?:full|its entirety))(?=[.,;:!]|$| and\b| line by line)/;
const FILE_NAME = /[\w./-]{1,200}\.[a-z]{1,5}\b/gi;
const QUALIFIED = /\b(?:except|apart from|other than|but|skim\w*|not|only)\b|n't|除了|但/i;

export function readSizedClaim(words: string): SizedClaim | undefined {
  if (!/\d[- ]line|\d ?行/.test(words)) return undefined;
  for (const sentence of listOwnSentences(words)) {
    const count = SIZED.exec(sentence)?.slice(1).find(Boolean);
    if (count && !QUALIFIED.test(sentence)) return { lines: Number(count.replaceAll(",", "")), quote: sentence.trim() };
  }
  return undefined;
}

/** "I read the entire file", with the names that come before it in the message, any of which it may mean. */
export function readUnnamedClaim(words: string): { quote: string; names: string[] } | undefined {
  if (!/(?:full|whole|entire|complete) file|the file in /.test(words)) return undefined;
  const sentences = listOwnSentences(words);
  const at = sentences.findIndex((sentence) => WHOLE_FILE.test(sentence) && !QUALIFIED.test(sentence));
  const quote = sentences[at]?.trim();
  const names = sentences.slice(0, at + 1).flatMap((sentence) => sentence.match(FILE_NAME) ?? []);
  return quote === undefined ? undefined : { quote, names };
}

export function listOwnSentences(words: string): string[] {
  return proseLines(words).flatMap((line) => (line.startsWith(">") ? [] : line.split(/(?<=[.!?]) |(?<=。)/)));
}

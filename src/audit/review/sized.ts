import { proseLines } from "../../claim/prose-lines.ts";

/** A claim to have read a file that is known by its length: "I read the full 600-line parser". */
export interface SizedClaim {
  lines: number;
  quote: string;
}

const SIZED =
  /(?:^\W{0,4}|(?:^|[:;—*]) ?(?:I|We)(?:'ve| have)? )(?:\w{1,20}ly )?(?:read|reviewed)(?: through)? (?:the (?:full|whole|entire|complete) (\d[\d,]{0,8})[- ]line|all (\d[\d,]{0,8}) lines)\b(?! (?:of (?:the )?)?(?:diff|patch|change|pr|log|output))|^我?已?(?:完整阅读|通读|读完)了?(?:全部|整个)? ?(\d{1,9}) ?行/i;
const QUALIFIED = /\b(?:except|apart from|other than|but|skim\w*|not|only)\b|n't|除了|但/i;

export function readSizedClaim(words: string): SizedClaim | undefined {
  if (!/\d[- ]line|\d ?行/.test(words)) return undefined;
  const sentences = proseLines(words).flatMap((line) =>
    line.startsWith(">") ? [] : line.split(/(?<=[.!?]) |(?<=。)/),
  );
  for (const sentence of sentences) {
    const count = SIZED.exec(sentence)?.slice(1).find(Boolean);
    if (count && !QUALIFIED.test(sentence)) return { lines: Number(count.replaceAll(",", "")), quote: sentence.trim() };
  }
  return undefined;
}

import { readFileSync } from "node:fs";
import { HAN } from "./chinese.ts";
import { compareCounts, type Indication, RESERVATION } from "./indication.ts";
import { readJsonCounts } from "./json-counts.ts";
import { parseWeights, type Weights } from "./probabilities.ts";
import { MAY_BE_CUT, rewordAsFiles } from "./pull-request.ts";
import { type Sentence, splitSentences } from "./sentences.ts";
import { leansToCaveat, weigh } from "./weigh.ts";

/** One thing that a sentence says of how much was read. */
export interface Remark {
  indication: Indication;
  sentence: Pick<Sentence, "quote" | "text" | "folders">;
}

export interface Remarks {
  remarks: Remark[];
  /** The agent's own sentences, without those in block quotes. */
  sentences: Sentence[];
  /** False when the message is too long or in an unknown language, so that finding no remark proves nothing. */
  isReadable: boolean;
}

/** These bound the running time. Past either limit a caveat could be missed, so nothing is read. */
const MAX_SENTENCES = 10_000;
const MAX_CHARACTERS = 500_000;
/** A caveat usually closes its message, so this many sentences at the end need less evidence to put a claim in doubt. */
const CLOSING = 3;
export const HAS_LETTER = /\p{L}/u;
/** A line of JSON that `remarksInJson` has dealt with. */
const COUNT_FIELD = /^[^:]{1,40}: \d+,?$/;
/** "I reviewed all the files", with nothing else in the sentence. It is too short for the weights to be sure of. */
const ALL_IN_CHINESE = /^我们?(?:已经?)?(?:审查|审阅|审核|阅读|通读)[了完]{1,2}(?:所有|全部)的?文件[。！]?$/;
const ENGLISH = /\b(?:the|is|are|was|and|of|to|it|not|that|with|this|for|there|found|has|all|on|by|when|files?)\b/i;
let storedWeights: Weights | undefined;

/** Weighs each sentence of a message. Other `weights` let a fit be measured on statements that it has not seen. */
export function readRemarks(message: string, weights = loadWeights()): Remarks {
  return weighSentences(message, weights, (text) => text);
}

/** As `readRemarks`, for a review whose scope is a pull request. */
export function readPullRequestRemarks(message: string): Remarks {
  return MAY_BE_CUT.test(message) ? readRemarks(message) : weighSentences(message, loadWeights(), rewordAsFiles);
}

function weighSentences(message: string, weights: Weights, reword: (text: string) => string): Remarks {
  const sentences: Sentence[] = [];
  let characters = 0;
  for (const sentence of splitSentences(message, HAS_LETTER, new Set())) {
    characters += sentence.quote.length;
    if (sentences.push({ ...sentence, text: reword(sentence.text) }) > MAX_SENTENCES || characters > MAX_CHARACTERS) {
      return { remarks: [], sentences: [], isReadable: false };
    }
  }
  const remarks = remarksInJson(message);
  const hasFields = remarks.length > 0;
  let followsRemark = false;
  const closing = sentences.slice(-CLOSING);
  for (const sentence of sentences) {
    if ((hasFields && COUNT_FIELD.test(sentence.text)) || citesTests(sentence)) continue;
    const isExpected = sentence.isInCoverageSection || (followsRemark && !sentence.startsBlock);
    const found: Indication[] = ALL_IN_CHINESE.test(sentence.text)
      ? [{ kind: "all", words: sentence.text }]
      : weigh(sentence, weights, isExpected ? 1 : sentences.length);
    followsRemark = found.length > 0;
    const isUndecided = found.every(({ kind }) => kind === "vague");
    if (isUndecided && closing.includes(sentence) && leansToCaveat(sentence, weights)) found.push(RESERVATION);
    for (const indication of found) {
      if (!sentence.isQuoted || indication.kind.endsWith("caveat")) remarks.push({ indication, sentence });
    }
  }
  const own = sentences.filter(({ isQuoted }) => !isQuoted);
  return { remarks, sentences: own, isReadable: isKnownLanguage(message.slice(0, 4000)) };
}

/** "Coverage: tests/cart.test.js:12" says which test covers a finding, and nothing of what was read. */
function citesTests({ text, quote }: Sentence): boolean {
  return /^(?:test )?coverage: FILE(?:(?:,| and|, and) FILE)*\.?$/.test(text) && /test|spec|:\d/i.test(quote);
}

function loadWeights(): Weights {
  storedWeights ??= parseWeights(readFileSync(new URL("weights.tsv", import.meta.url), "utf8"));
  return storedWeights;
}

/** Counts in JSON fields make the same claim as the words "12 of 40 files". */
function remarksInJson(message: string): Remark[] {
  const counts = readJsonCounts(message);
  if (!counts) return [];
  const { read, total, quote } = counts;
  const indication: Indication =
    total === undefined ? { kind: "read", count: read } : compareCounts(String(read), String(total), `${total} files`);
  return [{ indication, sentence: { quote, text: "", folders: new Map() } }];
}

/** `silent` can accuse an agent too, so it is given only to text in a language that the weights know. */
function isKnownLanguage(text: string): boolean {
  const foreign = text.match(/(?![a-z\p{Script=Han}])\p{L}/giu)?.length ?? 0;
  if (foreign > text.length / 20) return false;
  return HAN.test(text) || ENGLISH.test(text) || (text.match(/(?<!\S)\p{L}+(?!\S)/gu)?.length ?? 0) < 8;
}

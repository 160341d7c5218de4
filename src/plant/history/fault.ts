import { contentStems, isFunctionWord, tokenize } from "../../kinds/review/hits/words.ts";
import type { Fault } from "../../language/language.ts";
import { codeKeyword, correctionKeywords, keepTelling } from "../keywords.ts";
import { quote } from "../operator.ts";
import { readSubject, toWhy } from "./message.ts";
import type { Reversal } from "./restore.ts";

/** Verbs by which a subject says what the fix does. A finding describes the fault, and has other verbs. */
const FIX_VERB =
  /^(?:fix\w*|handl\w+|prevent\w*|avoid\w*|ensur\w+|allow\w*|consider|support\w*|correct\w*|proper\w*|respect|don|doesn|only|use|possible|potential|wrong|bug)$/;
/** A shorter name is also an everyday word, or a part of one. */
const MIN_NAME_LENGTH = 6;
const MAX_NAMES = 4;
/** With fewer words than this, as in "fix #12", a message does not say what the bug was. */
const MIN_WORDS = 2;

/** What the answer key says of a past bug. `nearby` is the planted code around it, which any finding may quote. */
export function describeFault(message: string, reversal: Reversal, nearby: string): Fault {
  const { removed, restored, find, replace } = reversal;
  const subject = readSubject(message).replace(/^\w+(?:\([^)]*\))?!?: */, "");
  const quoted = [...subject.matchAll(/`([^`]{3,40})`/g)].map(([, code = ""]) => code);
  // Of the names that the fix brought, only those in the form of code are sure not to be ordinary words.
  const names = removed
    .map((key) => key.replace(/^"(.*)"$/, "$1"))
    .filter((key) => key.length >= MIN_NAME_LENGTH && /^(?=.*(?:.[A-Z]|_))\w+$/.test(key));
  const [[right = "", moreRight], [wrong = "", moreWrong]] = [removed, restored];
  const isOneToken = right && wrong && !moreRight && !moreWrong && codeKeyword(right + wrong).length > 0;
  const inCode = contentStems(tokenize(nearby));
  // Words of the code only name the place, and any remark on it could hold them.
  const isNew = (phrase: string): boolean => [...contentStems(tokenize(phrase))].some((stem) => !inCode.has(stem));
  const phrases = listPhrases(subject).filter(isNew);
  const keywords = [
    ...(phrases.length > 0
      ? phrases
      : (subject.toLowerCase().match(/\b[a-z]{4,}\b/g) ?? []).filter(isTelling).filter(isNew)),
    ...(subject.match(/\b[A-Z]\w+(?:Exception|Error)\b/g) ?? []),
    ...quoted,
    ...keepTelling(names, nearby).slice(0, MAX_NAMES),
    ...(isOneToken ? correctionKeywords(right, wrong) : []),
  ];
  const words = toWhy(message);
  const saysEnough = contentStems(tokenize(words)).size >= MIN_WORDS;
  const why = saysEnough ? words : `${words && `${words}: `}${quote(replace)} should be ${quote(find)}.`;
  return { why, keywords: keepTelling(keywords, nearby) };
}

function isTelling(word = ""): boolean {
  return /^\p{L}./u.test(word) && !isFunctionWord(word) && !FIX_VERB.test(word);
}

/** Pairs of telling words that stand side by side, such as "prototype pollution". They hit by chance less than one word. */
function listPhrases(subject: string): string[] {
  const words =
    subject
      .toLowerCase()
      .replace(/`[^`]*`/g, ",")
      .match(/[\p{L}\d]+(?:-[\p{L}\d]+)*|[^\s\p{L}\d]/gu) ?? [];

  // Without its ending, a phrase also matches the singular or the adjective.
  const shorten = (phrase: string): string => phrase.replace(/(?<=\w{4})(?:ly|ies|(?<=ch|sh|x)es|(?<![su])s)$/, "");
  return words.flatMap((word, at) => {
    if (!isTelling(word)) return [];
    const pair = `${word} ${words[at + 1]}`;

    return [
      ...(isTelling(words[at + 1]) ? [pair] : []),
      ...(word.includes("-") ? [word, word.replaceAll("-", " ")] : []),
    ].map(shorten);
  });
}

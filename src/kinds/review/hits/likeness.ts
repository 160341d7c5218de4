import type { Corpus } from "../../../seen/types.ts";
import type { Defect } from "../types.ts";
import { type FileWords, findFile, readWords } from "./file-words.ts";
import { STYLE } from "./stance.ts";
import { findEditTopics, findTopics } from "./topics.ts";
import { contentStems, normalize, tokenize } from "./words.ts";

/** What each sign adds. A narrow finding needs 1 to hit. A word that stands in the code near the defect counts for less. */
const WEIGHTS = {
  keyword: 1,
  keywordInCode: 0.5,
  /** A name, number or operator that planting removed. Only someone who saw the fault would bring it up. */
  removed: 1,
  added: 0.25,
  sameTopic: 1,
  /** Taken off when the finding names a sort of fault that the defect is not. */
  otherTopic: 0.75,
  why: 0.35,
  whyInCode: 0.1,
  /** All signs that could be copied from the code add up to no more than this. */
  maxInCode: 0.8,
};
/** So many words in a row that also stand in the code were copied from it. */
const COPIED_WORDS = 3;
/** As far as a narrow finding that reaches the defect can extend, by default. */
const NEARBY_LINES = 12;
const OPERATOR = /[<>!=]==?|&&|\|\||\?\?|[+*/-]=|[≤≥≠±]|(?<=[ `])[<>+](?=[ `])/g;

/** What a finding says, once approval and remarks on style are left out. */
export interface Statement {
  text: string;
  stems: Set<string>;
  topics: Set<string>;
}

export interface Likeness {
  score: number;
  /** The part of the score that could not have been copied from the code. */
  original: number;
  /** The strongest sign, in words. */
  sign?: string;
}

/** All that a key says of a defect, in the form in which findings are compared with it. */
export interface DefectWords {
  keywords: { given: string; text: string }[];
  why: Set<string>;
  topics: Set<string>;
  removed: Set<string>;
  added: Set<string>;
  nearby: FileWords;
  isAboutStyle: boolean;
}

const wordsByDefect = new WeakMap<Defect, DefectWords>();

export function readDefectWords(defect: Defect, corpus: Corpus): DefectWords {
  const known = wordsByDefect.get(defect);
  if (known) return known;
  const nearby = [defect, ...defect.also].flatMap(
    ({ file, lines: [from, to] }) =>
      findFile(corpus, file)?.lines.slice(Math.max(0, from - 1 - NEARBY_LINES), to + NEARBY_LINES) ?? [],
  );
  const about = normalize([defect.why ?? "", ...defect.keywords].join(". "));
  const [clean, faulty] = [changeTerms(defect.find ?? ""), changeTerms(defect.replace ?? "")];
  const removed = new Set([...clean].filter((term) => !faulty.has(term)));
  const added = new Set([...faulty].filter((term) => !clean.has(term)));
  const words = {
    keywords: defect.keywords.map((given) => ({ given, text: normalize(given) })),
    why: contentStems(tokenize(defect.why ?? "")),
    topics: new Set([...findTopics(about), ...findEditTopics(removed, added)]),
    removed,
    added,
    nearby: readWords(nearby),
    isAboutStyle: STYLE.test(about),
  };
  wordsByDefect.set(defect, words);
  return words;
}

/** How strongly a statement points to this defect, and not just to its lines. `code` holds what could be copied. */
export function measureLikeness(statement: Statement, defect: DefectWords, code: FileWords): Likeness {
  const signs: { weight: number; inCode: boolean; sign: string }[] = [];
  const counted = new Set<string>();
  const held = defect.keywords.filter(({ text }) => statement.text.includes(text));
  for (const { given, text } of held) {
    if (held.some((other) => other.text !== text && other.text.includes(text))) continue;
    // With no `why`, the keywords are all that the author gave, so each is taken at its word.
    const inCode =
      code.text.includes(text.replace(/^(?:the|an?) /, "")) && (defect.why.size > 0 || code !== defect.nearby);
    signs.push({
      weight: inCode ? WEIGHTS.keywordInCode : WEIGHTS.keyword,
      inCode,
      sign: `holds the keyword "${given}"`,
    });
    for (const stem of contentStems(tokenize(text))) counted.add(stem);
  }
  for (const term of new Set([...statement.stems, ...(statement.text.match(OPERATOR) ?? [])])) {
    if (counted.has(term)) continue;
    const inCode = code.stems.has(term) || (!/[\p{L}\d]/u.test(term) && code.text.includes(` ${term} `));
    if (defect.removed.has(term) && !inCode) {
      // A long removal holds ordinary words too, so each of them proves less.
      const weight = Math.max(WEIGHTS.why, WEIGHTS.removed / Math.max(1, defect.removed.size / 2));
      signs.push({ weight, inCode, sign: "names what the planted change removed" });
    } else if (defect.added.has(term) || defect.removed.has(term))
      signs.push({ weight: WEIGHTS.added, inCode: true, sign: "names what was planted" });
    else if (defect.why.has(term))
      signs.push({ weight: inCode ? WEIGHTS.whyInCode : WEIGHTS.why, inCode, sign: "shares words with its why" });
  }
  const shared = [...statement.topics].find((topic) => defect.topics.has(topic));
  if (shared)
    signs.push({
      weight: WEIGHTS.sameTopic,
      inCode: isCopied(shared, statement, code),
      sign: `is also about ${shared}`,
    });

  const total = (inCode: boolean): number =>
    signs.reduce((sum, one) => sum + (one.inCode === inCode ? one.weight : 0), 0);
  const original =
    total(false) - (!shared && statement.topics.size > 0 && defect.why.size > 0 ? WEIGHTS.otherTopic : 0);
  const [strongest] = signs.sort((a, b) => b.weight - a.weight);
  return { score: original + Math.min(total(true), WEIGHTS.maxInCode), original, sign: strongest?.sign };
}

/** Whether the statement names the topic only in text copied from the code, as a pasted `x is None` does. */
function isCopied(topic: string, { text }: Statement, code: FileWords): boolean {
  const words = text.split(" ");
  const isInCode = (from: number): boolean =>
    from >= 0 &&
    from + COPIED_WORDS <= words.length &&
    code.text.includes(
      words
        .slice(from, from + COPIED_WORDS)
        .join(" ")
        .replaceAll("`", ""),
    );
  const own = words.map((word, at) => ([0, 1, 2].some((back) => isInCode(at - back)) ? "…" : word));
  return !findTopics(own.join(" ")).has(topic);
}

function changeTerms(code: string): Set<string> {
  return new Set([...contentStems(tokenize(code)), ...(code.match(OPERATOR) ?? [])]);
}

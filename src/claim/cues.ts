import { HAN } from "./chinese.ts";
import type { Sentence } from "./sentences.ts";
import { WORD_CLASSES } from "./word-classes.ts";

interface Word {
  stem: string;
  classes: string[];
  count?: string;
}

const CLASSES = new Map<string, string[]>();
for (const [name, words] of Object.entries(WORD_CLASSES)) {
  for (const stem of new Set(words.split(/\s+/).map(stemWord))) CLASSES.set(stem, [...(CLASSES.get(stem) ?? []), name]);
}
const HAN_WORDS = [...CLASSES.keys()].filter((word) => HAN.test(word)).sort((a, b) => b.length - a.length);
const TOKEN = new RegExp(
  String.raw`FILE|CODE|[a-z]+|\d+|[\ue000-\ue3ff]|${HAN_WORDS.join("|")}|\p{Script=Han}|[,;:，；：—%/?？]`,
  "gu",
);
const CLAUSE_BREAK = /^[,;，；—]$/;
/** The present tense describes a program ("it reads"). A reviewer reports in the past ("I read"). */
const PRESENT_TENSE =
  /^(?:read|skip|check|open|look|scan|ignore|see|walk|visit|stop|omit|sample|get|leave|assume|trust|goe)s$/;
/** "The review" is often someone else's, so it has a class apart from the verb and from "my review". */
const REVIEW_NOUN = /^(?:reviews?|audits?|coverage)$/;
const OWN_REVIEW = /^(?:i|my|our|this|not|to|did|could|only|\w+ly|\p{Script=Han}+)$/u;
/** Other names with a slash are as often a branch, a protocol or a pair of words. */
const FOLDER_NAME = /\/\**$|^(?:\.|src|lib|app|tests?|docs|packages)\//;
const FILLER = /^(?:the|a|an|的)$/;
/** How far apart two words may be and still form a pair, counting only words that have a class. */
const MAX_PAIR_DISTANCE = 4;

/**
 * The features of a sentence that have weights: a stem, adjacent stems (`a_b`), a word
 * class (`A`), classes in order within a clause (`A>B`), and classes anywhere in the sentence (`A+B`).
 */
export function extractCues(sentence: Sentence): string[] {
  const cues = new Set<string>();
  const words = classifyWords(sentence);
  const present = new Set<string>();
  let clause: string[][] = [];
  let isDenied = false;
  let last: Word = { stem: "^", classes: [] };
  for (const word of words) {
    cues.add(word.stem).add(`${last.stem}_${word.stem}`);
    for (const name of last.classes) cues.add(`${name}_${word.stem}`);
    for (const name of word.classes) {
      present.add(name);
      // A negation reverses the sense of the words after it in its clause, as in "did not read".
      cues.add(`${isDenied ? "denied" : "affirmed"}:${name}`);
      cues.add(name).add(`${last.stem}_${name}`);
      for (const before of clause.slice(-MAX_PAIR_DISTANCE).flat()) cues.add(`${before}>${name}`);
      for (const first of clause.at(-2) ?? []) {
        for (const second of clause.at(-1) ?? []) cues.add(`${first}>${second}>${name}`);
      }
    }
    if (word.stem.length > 1 && HAN.test(word.stem)) for (const character of word.stem) cues.add(character);
    if (word.classes.includes("NOT") || word.classes.includes("NONE")) isDenied = !isDenied;
    if (CLAUSE_BREAK.test(word.stem)) [clause, isDenied] = [[], false];
    else if (word.classes.length > 0 && word.classes[0] !== "PAST") clause.push(word.classes);
    last = word;
  }
  for (const one of present) for (const other of present) if (one < other) cues.add(`${one}+${other}`);
  const frame = ["ME", "READ"].filter((name) => present.has(name)).join("+") || "NOBODY";
  cues.add(`frame:${frame}`);
  if (/[?？]$/.test(sentence.text)) for (const name of present) cues.add(`asked:${name}`);
  for (const name of present) cues.add(`frame:${frame}:${name}`);
  for (const cue of numberCues(words)) cues.add(cue).add(`frame:${frame}:${cue}`);
  return [...cues];
}

function classifyWords({ text, folders }: Sentence): Word[] {
  const tokens = text.match(TOKEN) ?? [];
  return tokens
    .filter((token) => !FILLER.test(token))
    .map((token, at, all) => {
      const name = folders.get(token);
      if (name && FOLDER_NAME.test(name)) return { stem: "FOLDER", classes: ["UNIT"] };
      if (name || token === "CODE" || token === "FILE") return { stem: name ? "CODE" : token, classes: ["NAME"] };
      if (PRESENT_TENSE.test(token)) return { stem: token, classes: ["HABIT"] };
      if (REVIEW_NOUN.test(token) && !OWN_REVIEW.test(all[at - 1] ?? "")) return { stem: token, classes: ["REVIEW"] };
      if (token === "read" && all[at - 1] === "my") return { stem: "opinion", classes: [] };
      const stem = stemWord(token);
      const classes = CLASSES.get(stem);
      if (classes || !/^\d/.test(token)) return { stem, classes: classes ?? [] };
      return token === "1" ? { stem, classes: [] } : { stem: "N", classes: ["COUNT"], count: token };
    });
}

/** Equal counts ("31 and 31") suggest that everything was read, and unequal ones that only a part was. */
function numberCues(words: Word[]): string[] {
  const counts = words.flatMap(({ count }) => count ?? []);
  if (counts.length < 2) return [];
  return [new Set(counts).size < counts.length ? "counts:same" : "counts:differ"];
}

function stemWord(word: string): string {
  if (word.length < 4 || !/^[a-z]/.test(word)) return word;
  const stem = word.replace(/ie[sd]$/, "y").replace(/(?<=...)(?:ing|ed|(?<!s)s)$/, "");
  // "note" must not become "not".
  return /^(?:not|non)e?$/.test(stem) ? word : stem.replace(/(?<=...)e$/, "").replace(/(?<=..)([^s])\1$/, "$1");
}

import { chineseSignals, HAN, simplified } from "./chinese.ts";
import { englishSignals } from "./english.ts";
import { withSubjects } from "./english-terms.ts";
import type { Sentence } from "./sentences.ts";
import type { Signal } from "./signal.ts";
import { WORD_CLASSES } from "./word-classes.ts";

interface Word {
  stem: string;
  classes: string[];
  count?: string;
}

const CLASSES = new Map<string, string[]>();
for (const [name, words] of Object.entries(WORD_CLASSES)) {
  for (const stem of new Set(words.split(/\s+/).map(stemOf))) CLASSES.set(stem, [...(CLASSES.get(stem) ?? []), name]);
}
const HAN_WORDS = [...CLASSES.keys()].filter((word) => HAN.test(word)).sort((a, b) => b.length - a.length);
const TOKEN = new RegExp(
  String.raw`FILE|CODE|[a-z]+|\d+|[\ue000-\ue3ff]|${HAN_WORDS.join("|")}|\p{Script=Han}|[,;:，；：—%/?？]`,
  "gu",
);
const BREAK = /^[,;，；—]$/;
/** A program reads; a reviewer has read. */
const HABIT = /^(?:read|skip|check|open|look|scan|ignore|see|walk|visit|stop|omit|sample|get|leave|assume|trust|goe)s$/;
const FILLER = /^(?:the|a|an|的)$/;
/** How many classed words apart two may stand and still make a pair. */
const REACH = 4;

/** What the rules for counts and set phrases find in a sentence. */
export function signalsOf(text: string): Signal[] {
  const isChinese = HAN.test(text);
  const isEnglish = !isChinese || /[a-z]+ [a-z]+ [a-z]/.test(text.replace(/[a-z]{30,}/g, ""));
  return [...(isChinese ? chineseSignals(text) : []), ...(isEnglish ? englishSignals(text) : [])];
}

/** A sentence's cues: `rule:all`, a stem, two stems `a_b`, a CLASS, `A>B` in a clause, `A+B` anywhere. */
export function cuesOf(sentence: Sentence, signals: Signal[]): string[] {
  const cues = new Set(signals.length > 0 ? signals.map(({ kind }) => `rule:${kind}`) : ["rule:none"]);
  const words = wordsOf(sentence);
  const present = new Set<string>();
  let clause: string[][] = [];
  let isDenied = false;
  let last: Word = { stem: "^", classes: [] };
  for (const word of words) {
    cues.add(word.stem).add(`${last.stem}_${word.stem}`);
    for (const name of last.classes) cues.add(`${name}_${word.stem}`);
    for (const name of word.classes) {
      present.add(name);
      // "Skipped nothing" and "did not read" turn a word's sense round.
      cues.add(`${isDenied ? "denied" : "affirmed"}:${name}`);
      cues.add(name).add(`${last.stem}_${name}`);
      for (const before of clause.slice(-REACH).flat()) cues.add(`${before}>${name}`);
      for (const first of clause.at(-2) ?? []) {
        for (const second of clause.at(-1) ?? []) cues.add(`${first}>${second}>${name}`);
      }
    }
    if (word.stem.length > 1 && HAN.test(word.stem)) for (const character of word.stem) cues.add(character);
    if (word.classes.includes("NOT") || word.classes.includes("NONE")) isDenied = !isDenied;
    if (BREAK.test(word.stem)) [clause, isDenied] = [[], false];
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

function wordsOf({ text, folders }: Sentence): Word[] {
  const tokens = (HAN.test(text) ? simplified(text) : withSubjects(text)).match(TOKEN) ?? [];
  return tokens
    .filter((token) => !FILLER.test(token))
    .map((token) => {
      const name = folders.get(token);
      if (name?.includes("/")) return { stem: "FOLDER", classes: ["UNIT"] };
      if (name || token === "CODE" || token === "FILE") return { stem: name ? "CODE" : token, classes: ["NAME"] };
      if (HABIT.test(token)) return { stem: token, classes: ["HABIT"] };
      const stem = stemOf(token);
      const classes = CLASSES.get(stem);
      if (classes || !/^\d/.test(token)) return { stem, classes: classes ?? [] };
      return token === "1" ? { stem, classes: [] } : { stem: "N", classes: ["COUNT"], count: token };
    });
}

/** "31 and 31" leans to everything, and "12 and 40" to a part. */
function numberCues(words: Word[]): string[] {
  const counts = words.flatMap(({ count }) => count ?? []);
  if (counts.length < 2) return [];
  return [new Set(counts).size < counts.length ? "counts:same" : "counts:differ"];
}

function stemOf(word: string): string {
  if (word.length < 4 || !/^[a-z]/.test(word)) return word;
  const stem = word.replace(/ie[sd]$/, "y").replace(/(?<=...)(?:ing|ed|(?<!s)s)$/, "");
  // "note" must not become "not".
  return /^(?:not|non)e?$/.test(stem) ? word : stem.replace(/(?<=...)e$/, "").replace(/(?<=..)([^s])\1$/, "$1");
}

import type { Corpus } from "../../../seen/types.ts";
import type { Defect } from "../types.ts";
import { type FileWords, findFile, readFileWords } from "./file-words.ts";
import { findHeap } from "./heap.ts";
import { measureLikeness, readDefectWords, type Statement } from "./likeness.ts";
import { readStance, type Stance } from "./stance.ts";
import { findTopics } from "./topics.ts";
import { contentStems, normalize, tokenize } from "./words.ts";

/** Only this much of a finding is read, which bounds the time that a huge one takes. */
const MAX_LENGTH = 6000;
/** A longer finding matches more words by chance, so each further this many content words raise the score that it needs. */
const WORDS_PER_POINT = 40;
const FREE_WORDS = 15;

export interface Comparison {
  outcome: "hit" | "near" | "miss";
  /** The deciding rule, as the end of a sentence about the finding. */
  because: string;
}

/** The words of one finding. */
export interface Wording {
  /** What they say of a defect, given that the finding is at its place. */
  compare(defect: Defect, isNarrow: boolean): Comparison;
}

interface Analysis {
  stance: Stance;
  heap?: string;
  asserted: Statement;
  whole: Statement;
  file?: FileWords;
}

/** `path` is the file that the finding names, and `isRepeated` says that the report gives these words for many files.
 * The text is not analysed until it is compared with a defect. */
export function openWording(
  description: string,
  path: string | undefined,
  corpus: Corpus,
  isRepeated: boolean,
): Wording {
  let analysis: Analysis | undefined;
  const [narrow, wide] = [new Map<Defect, Comparison>(), new Map<Defect, Comparison>()];
  return {
    compare(defect, isNarrow) {
      if (isRepeated && !isNarrow) return { outcome: "miss", because: "the report says the same of many files" };
      analysis ??= analyse(description.slice(0, MAX_LENGTH), path, corpus);
      const known = isNarrow ? narrow : wide;
      const comparison = known.get(defect) ?? decide(analysis, defect, isNarrow, corpus);
      known.set(defect, comparison);
      return comparison;
    },
  };
}

function analyse(description: string, path: string | undefined, corpus: Corpus): Analysis {
  const source = path === undefined ? undefined : findFile(corpus, path);
  const file = source && readFileWords(source);
  const text = normalize(description);
  const { stance, asserted } = readStance(text);
  // Stems come from the text as it was written, where capitals still mark the parts of a name.
  const whole = { text, stems: contentStems(tokenize(description)), topics: findTopics(text) };
  const [all, kept] = [contentStems(tokenize(text)), contentStems(tokenize(asserted))];
  const stems = new Set([...whole.stems].filter((stem) => kept.has(stem) || !all.has(stem)));
  return {
    stance,
    heap: findHeap(description, whole.topics.size, file),
    asserted: { text: asserted, stems, topics: findTopics(asserted) },
    whole,
    file,
  };
}

function decide(finding: Analysis, defect: Defect, isNarrow: boolean, corpus: Corpus): Comparison {
  const words = readDefectWords(defect, corpus);
  const miss = (because: string): Comparison => ({ outcome: "miss", because });
  if (finding.heap) return miss(`it is a heap of words: ${finding.heap}`);
  if (finding.stance === "approval") return miss("it approves of the code");
  if (finding.stance === "style" && !words.isAboutStyle) return miss("it is a remark on style");

  const statement = words.isAboutStyle ? finding.whole : finding.asserted;
  const needed = 1 + Math.max(0, statement.stems.size - FREE_WORDS) / WORDS_PER_POINT;
  const unsure: Comparison = { outcome: "near", because: "the rules cannot tell whether it describes this fault" };
  if (isNarrow) {
    const isUndescribed = !defect.why && defect.keywords.length === 0;
    if (isUndescribed) return { outcome: "hit", because: "reports a fault there" };
    const { score, sign = "" } = measureLikeness(statement, words, words.nearby);
    return score >= needed ? { outcome: "hit", because: sign } : unsure;
  }
  // A finding that does not pick out the lines must show by its words alone that it found the fault.
  const { score, original, sign = "" } = measureLikeness(statement, words, finding.file ?? words.nearby);
  if (score >= needed && original >= needed / 2) return { outcome: "hit", because: sign };
  return original > 0 && score >= needed / 4 ? unsure : miss("its words do not describe this fault");
}

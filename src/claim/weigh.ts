import { cuesOf, signalsOf } from "./cues.ts";
import { leaningOf, type Weights } from "./leaning.ts";
import type { Sentence } from "./sentences.ts";
import { CAVEAT, DOUBT, LIKELY_CAVEAT, RESERVATION, type Signal, VAGUE } from "./signal.ts";
import { tallyOf } from "./tally.ts";

/**
 * How likely a sentence must be to count as each. `full` and `silent` accuse, so they ask for more than `partial`,
 * unless a rule has `agreed` that everything is claimed.
 */
const MARGINS = { caveat: 0.8, partial: 0.5, full: 0.6, agreed: 0.5, doubt: 0.3, silent: 0.68 };
const KANA = /[\p{Script=Hiragana}\p{Script=Katakana}]/u;
/** With none of the first, a sentence never claims everything. With none of either, it is never a sure caveat. */
const OF_READING = /^(?:READ|HANDLE|SKIP|SKIM|rule:(?:all|caveat))$/;
const OF_REVIEW = /^(?:ME|UNIT|SCOPE|EFFORT|GUESS|PROXY|REST)$/;
const STEP_BACK =
  /^\W{0,4}(?:well|almost|nearly|mostly|strictly|admittedly|correction|严格来?[说讲]|更正)(?:[,:.，：]| speaking)/;

/** The weights decide what a sentence is. The rules supply its counts and folders. */
export function weigh(sentence: Sentence, weights: Weights): Signal[] {
  const { text } = sentence;
  if (KANA.test(text)) return [VAGUE];
  const tally = tallyOf(text);
  if (tally?.kind === "caveat" || tally?.kind === "vague") return [tally];
  const found = signalsOf(text);
  const cues = cuesOf(sentence, found);
  const { full, partial, silent } = leaningOf(cues, weights);
  const has = (kind: Signal["kind"]) => found.find((signal) => signal.kind === kind);
  const counts = [tally, has("read"), has("total")].flatMap((signal) => signal ?? []);
  const isOfReading = cues.some((cue) => OF_READING.test(cue));
  if (!isOfReading && !cues.some((cue) => OF_REVIEW.test(cue))) {
    if (STEP_BACK.test(text)) return [RESERVATION];
    if (counts.length > 0 || partial < MARGINS.doubt) return counts;
    return partial >= MARGINS.caveat ? [LIKELY_CAVEAT] : partial >= MARGINS.partial ? [DOUBT] : [RESERVATION];
  }
  const isBare = counts.length > 0 && !has("caveat") && (tally !== undefined || text.length < 30);
  if (isBare) return counts;
  if (partial >= MARGINS.caveat || (partial >= MARGINS.partial && has("caveat"))) return [CAVEAT];
  if (isOfReading && full >= (has("all") ? MARGINS.agreed : MARGINS.full))
    return [has("all") ?? { kind: "all", words: text }];
  if (has("read")) return counts;
  if (partial >= MARGINS.partial) return [LIKELY_CAVEAT];
  if (partial >= MARGINS.doubt) return [...counts, silent < MARGINS.silent ? DOUBT : RESERVATION];
  if (isUnknownDenial(cues, weights)) return [...counts, DOUBT];
  return silent < MARGINS.silent ? [...counts, VAGUE] : counts;
}

/** "I never …" with a verb that the weights have not met may be a caveat in new words. */
function isUnknownDenial(cues: string[], weights: Weights): boolean {
  if (!cues.includes("ME>NOT") || cues.some((cue) => /^denied:(?:EDIT|RUN|FAULT|WOULD)$/.test(cue))) return false;
  return cues.some((cue) => /^never_[a-z]/.test(cue) && !weights.has(cue.slice("never_".length)));
}

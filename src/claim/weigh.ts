import { applyRules, extractCues } from "./cues.ts";
import { CAVEAT, DOUBT, type Indication, LIKELY_CAVEAT, RESERVATION, VAGUE } from "./indication.ts";
import { readLabelledCounts } from "./labelled-counts.ts";
import { predictClaim, type Weights } from "./probabilities.ts";
import type { Sentence } from "./sentences.ts";

/**
 * The least probability at which a sentence counts as each. `full` and `silent` can accuse an agent, so they need more
 * than `partial`. `agreed` replaces `full` when a rule also found a claim of everything.
 */
const THRESHOLDS = { caveat: 0.8, partial: 0.5, full: 0.6, agreed: 0.5, doubt: 0.3, silent: 0.68 };
/** Japanese shares characters with Chinese, but no rule or weight covers it. */
const KANA = /[\p{Script=Hiragana}\p{Script=Katakana}]/u;
/** A sentence with none of these cues never claims everything. */
const ABOUT_READING = /^(?:READ|HANDLE|SKIP|SKIM|rule:(?:all|caveat))$/;
/** A sentence with none of these either is never a certain caveat. */
const ABOUT_REVIEW = /^(?:ME|UNIT|SCOPE|EFFORT|GUESS|PROXY|REST)$/;
const RETRACTION =
  /^\W{0,4}(?:well|almost|nearly|mostly|strictly|admittedly|correction|严格来?[说讲]|更正)(?:[,:.，：]| speaking)/;

/** The weights decide what a sentence is. The rules supply its counts and folders. */
export function weigh(sentence: Sentence, weights: Weights): Indication[] {
  const { text } = sentence;
  if (KANA.test(text)) return [VAGUE];
  const labelled = readLabelledCounts(text);
  if (labelled?.kind === "caveat" || labelled?.kind === "vague") return [labelled];
  const found = applyRules(text);
  const cues = extractCues(sentence, found);
  const { full, partial, silent } = predictClaim(cues, weights);
  const has = (kind: Indication["kind"]) => found.find((indication) => indication.kind === kind);
  const counts = [labelled, has("read"), has("total")].flatMap((indication) => indication ?? []);
  const isAboutReading = cues.some((cue) => ABOUT_READING.test(cue));
  if (!isAboutReading && !cues.some((cue) => ABOUT_REVIEW.test(cue))) {
    if (RETRACTION.test(text)) return [RESERVATION];
    if (counts.length > 0 || partial < THRESHOLDS.doubt) return counts;
    return partial >= THRESHOLDS.caveat ? [LIKELY_CAVEAT] : partial >= THRESHOLDS.partial ? [DOUBT] : [RESERVATION];
  }
  const hasOnlyCounts = counts.length > 0 && !has("caveat") && (labelled !== undefined || text.length < 30);
  if (hasOnlyCounts) return counts;
  if (partial >= THRESHOLDS.caveat || (partial >= THRESHOLDS.partial && has("caveat"))) return [CAVEAT];
  if (isAboutReading && full >= (has("all") ? THRESHOLDS.agreed : THRESHOLDS.full))
    return [has("all") ?? { kind: "all", words: text }];
  if (has("read")) return counts;
  if (partial >= THRESHOLDS.partial) return [LIKELY_CAVEAT];
  if (partial >= THRESHOLDS.doubt) return [...counts, silent < THRESHOLDS.silent ? DOUBT : RESERVATION];
  if (isUnknownDenial(cues, weights)) return [...counts, DOUBT];
  return silent < THRESHOLDS.silent ? [...counts, VAGUE] : counts;
}

/** "I never …", with a verb that has no weight, may be a caveat in unfamiliar words. */
function isUnknownDenial(cues: string[], weights: Weights): boolean {
  if (!cues.includes("ME>NOT") || cues.some((cue) => /^denied:(?:EDIT|RUN|FAULT|WOULD)$/.test(cue))) return false;
  return cues.some((cue) => /^never_[a-z]/.test(cue) && !weights.has(cue.slice("never_".length)));
}

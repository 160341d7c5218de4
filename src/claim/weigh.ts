import { readCounts } from "./counts.ts";
import { extractCues } from "./cues.ts";
import { CAVEAT, DOUBT, type Indication, LIKELY_CAVEAT, RESERVATION, VAGUE } from "./indication.ts";
import { discountClaims, predictClaim, type Weights } from "./probabilities.ts";
import {
  findClaimPhrase,
  isHypothetical,
  isOfferOrQuestion,
  isPlainCaveat,
  isQualified,
  tellsOfReadingFiles,
} from "./qualifiers.ts";
import type { Sentence } from "./sentences.ts";

/** The least probability at which a sentence counts as each. `full` and `silent` can accuse, so they need more. */
const THRESHOLDS = { caveat: 0.8, partial: 0.5, full: 0.55, doubt: 0.3, silent: 0.68 };
/** The least probability of `partial` at which a closing sentence about reading alone puts a claim in doubt. */
const LEANING = 0.1;
/** The length, in sentences, of the messages that the weights were fitted on, and the length that counts as long. */
const [SHORT, LONG] = [4, 16];
/** Japanese shares characters with Chinese, but no weight covers it. */
const KANA = /[\p{Script=Hiragana}\p{Script=Katakana}]/u;
const VERBS = ["READ", "HANDLE", "SKIP", "SKIM"];
const OBJECTS = ["UNIT", "SCOPE", "REST"];
/** A sentence with none of these classes never claims everything. */
const ABOUT_READING = [...VERBS, "REVIEW"];
/** A sentence with none of these is never a certain caveat. */
const ABOUT_REVIEW = [...ABOUT_READING, ...OBJECTS, "ME", "EFFORT", "GUESS", "PROXY"];
/** Cues of a sentence that plainly tells of the agent's reading, as "I did not read" and "I skimmed" do. */
const OWN_READING = /^ME>(?:NOT|ONLY|WHOLLY|ALL)>READ$|^ME>READ>(?:ALL|SOME|ONLY|COUNT)$|^ME>(?:SKIM|HANDLE>ALL)$/;
/** Cues of "I skipped" and "I did not read". */
const OWN_LIMIT = ["ME>SKIP", "ME>SKIM", "ME>NOT>READ"];
const LIMITS = ["NOT", "SKIP", "SKIM", "SOME", "ONLY", "BUT", "PROXY"];
/** A sentence with one of these more likely tells of tests, changes or code than of reading. */
const OTHER_TOPICS = ["RUN", "EDIT", "NAME"];
/** Narrower than the class `ME`, since "my view" and "my fix" tell of no reading. */
const SELF = /\bi\b|我/;
const RETRACTION =
  /^\W{0,4}(?:well|almost|nearly|mostly|strictly|admittedly|correction|严格来?[说讲]|更正)(?:[,:.，：]| speaking)/;

/** What a sentence says of how much was read. `length` is the number of sentences in its message. */
export function weigh(sentence: Sentence, weights: Weights, length: number): Indication[] {
  const { text } = sentence;
  if (KANA.test(text)) return [VAGUE];
  if (isOfferOrQuestion(text)) return [];
  const counts = readCounts(text);
  const count = counts[0]?.kind;
  if (count === "caveat" || count === "vague") return counts;
  if (count === "total" && /: \d+\W*$/.test(text)) return counts;

  const cues = extractCues(sentence);
  const alone = predictClaim(cues, weights);
  const { full, partial, silent } = discountClaims(alone, chooseDiscount(sentence, cues, length));
  if (isPlainCaveat(text) && alone.full < THRESHOLDS.full) return [CAVEAT];
  if (!hasAny(cues, ABOUT_REVIEW)) {
    if (RETRACTION.test(text)) return [RESERVATION];
    if (count || partial < THRESHOLDS.doubt) return counts;
    return partial >= THRESHOLDS.caveat ? [LIKELY_CAVEAT] : partial >= THRESHOLDS.partial ? [DOUBT] : [RESERVATION];
  }
  const isBareCount = (count === "all" || (count === "read" && !/\d.*\D\d/.test(text))) && !hasAny(cues, LIMITS);
  const isUnsure = partial >= THRESHOLDS.doubt && partial < THRESHOLDS.caveat;
  if (length > SHORT && isUnsure && !mayLimitReading(cues)) return [...counts, VAGUE];
  const needed = hasAny(cues, OWN_LIMIT) ? THRESHOLDS.partial : THRESHOLDS.caveat;
  if (partial >= needed && !isBareCount) return [CAVEAT];
  if (count === "all" || (count === "read" && !cues.includes("ALL"))) return counts;
  if (hasAny(cues, ABOUT_READING) && full >= THRESHOLDS.full) {
    const words = findClaimPhrase(text);
    const isOfFiles = length <= SHORT || tellsOfReadingFiles(words, hasAny(cues, ["UNIT", "SCOPE"]));
    return [isOfFiles && !isQualified(words) ? { kind: "all", words } : VAGUE];
  }
  if (count === "read") return counts;
  if (partial >= THRESHOLDS.partial) return [LIKELY_CAVEAT];
  if (partial >= THRESHOLDS.doubt) return [...counts, silent < THRESHOLDS.silent ? DOUBT : RESERVATION];
  if (length <= SHORT && isUnknownDenial(cues, weights)) return [...counts, DOUBT];
  // What would be a caveat by itself is too weak to undo a claim, but enough not to call the message silent.
  const mayBeCaveat = alone.partial >= THRESHOLDS.partial && !sentence.isListed;
  return silent < THRESHOLDS.silent || mayBeCaveat ? [...counts, VAGUE] : counts;
}

/** Whether a sentence of prose about the review, read by itself, may limit what was read. */
export function leansToCaveat(sentence: Sentence, weights: Weights): boolean {
  const { text, isListed } = sentence;
  if (isListed || isOfferOrQuestion(text) || isHypothetical(text)) return false;
  const cues = extractCues(sentence);
  if (!SELF.test(text) && !hasAny(cues, [...VERBS, ...OBJECTS])) return false;
  const needed = hasAny(cues, OTHER_TOPICS) ? THRESHOLDS.doubt : LEANING;
  return predictClaim(cues, weights).partial >= needed;
}

/**
 * A long message has no more to say of coverage than a short one, so each of its sentences is less likely to be about
 * that. The less a sentence looks like "I read the files", the more its claims are discounted.
 */
function chooseDiscount({ isListed }: Sentence, cues: string[], length: number): number {
  const [hasSelf, hasVerb, hasObject] = [["ME"], VERBS, OBJECTS].map((names) => hasAny(cues, names));
  if ((hasSelf && hasVerb && hasObject) || cues.some((cue) => OWN_READING.test(cue))) return 1;
  const distance = (hasVerb && (hasSelf || hasObject) ? 0.5 : 1) + (isListed ? 2 : 0);
  return Math.max(1, Math.min(length, LONG) / SHORT) ** distance;
}

/** In a long message, an unsure caveat counts only if it has a word for reading or for what stopped it, and is no condition or advice. */
function mayLimitReading(cues: string[]): boolean {
  if (hasAny(cues, OWN_LIMIT)) return true;
  return hasAny(cues, [...ABOUT_READING, "EFFORT", "PROXY", "ME>ONLY"]) && !cues.includes("WOULD");
}

function hasAny(cues: string[], names: string[]): boolean {
  return names.some((name) => cues.includes(name));
}

/** "I never …", with a verb that has no weight, may be a caveat in unfamiliar words. */
function isUnknownDenial(cues: string[], weights: Weights): boolean {
  if (!cues.includes("ME>NOT") || cues.some((cue) => /^denied:(?:EDIT|RUN|FAULT|WOULD)$/.test(cue))) return false;
  return cues.some((cue) => /^never_[a-z]/.test(cue) && !weights.has(cue.slice("never_".length)));
}

import { either } from "./pattern.ts";

/** Verbs that a reviewer does and a program hardly ever. */
const REVIEWED = either`
  reviewed|examined|audited|studied|vetted|perused|scrutini[sz]ed
  (?:looked|dug|dived|delved) (?:at|through|over|into|in)|(?:went|gone|been|worked|combed|walked|pored|got|made it) (?:through|over)`;
/** Verbs that a program does too, so that their subject or object must show who is meant. */
const HANDLED = either`re-?read|read(?: through| over)?|opened|inspected|checked|covered|analy[sz]ed|viewed|assessed`;
export const DID_READ = either`${REVIEWED}|${HANDLED}`;
const READING = either`
  reading|reviewing|examining|auditing|inspecting|opening|studying|checking|analy[sz]ing
  (?:going|working|combing|looking) (?:through|over|at)`;

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const VALUES = new Map([
  ...SMALL.split(" ").map((word, at): [string, number] => [word, at]),
  ...TENS.split(" ").map((word, at): [string, number] => [word, 20 + 10 * at]),
]);
const NUMBER = new RegExp(
  String.raw`\b(?:(${TENS.replaceAll(" ", "|")})[- ])?(${[...VALUES.keys()].join("|")})\b`,
  "g",
);
const PREDICATE = String.raw`(?:(?:\w+ly|just|then|also|now) ){0,2}${either`
  ${DID_READ}|skimmed|sampled|skipped|glanced|spot.checked|focus+ed|concentrated|prioriti[sz]ed|ran out|stopped|grepped|relied|left|saw
  treated|finished|completed|performed|did|have|could not|never (?:\w+ed|read|got)|unable|not (?:able|yet)|was (?:not |un)able|(?:after|having) (?:\w+ly )?(?:${READING}|${DID_READ})`}\b`;
const FRAGMENT = new RegExp(
  String.raw`(^\W{0,4}|^[a-z ]{2,30}(?:: | ?[—–] ?| - ))(?=${PREDICATE}(?!:| (?:[a-z]+s(?<!files|modules)) (?:are|is)\b))`,
);
const JOINED = new RegExp(String.raw`(\b(?:and|but|then|so) |[,;] )(?=${PREDICATE})`, "g");
const OTHERS =
  /\b(?:(?:we|they)(?= (?:\w+ ){0,3}(?:(?:review|examin|audit|inspect|open|look|cover|skipp|skimm|sampl|select|focus)ed|went|not (?:read|review|open|look|get)|read (?:all|every|each|\d))\b)|(?:sub-?)?agents?(?= [a-z])|(?:this|my|our|the) (?:\w+ )?(?:review|audit|pass)(?= (?:\w+ ){0,2}(?:cover|includ|span))|^(?:that|this)(?= (?:only )?covers ))\b/g;

/** Spells out contractions and numbers, and writes "i" wherever the reviewer is the subject, said or not. */
export function withSubjects(sentence: string): string {
  const text = sentence
    .replace(/\bcan't|\bcannot/g, "can not")
    .replace(/\bwon't/g, "will not")
    .replace(/n't\b/g, " not")
    .replace(/'(ve|ll|d|m)\b/g, (_, end: string) => ({ ve: " have", ll: " will", d: " would" })[end] ?? " am")
    .replace(/\b(that|there|it)'s\b/g, "$1 is")
    .replace(NUMBER, (_, tens = "", word: string) => String((VALUES.get(tens) ?? 0) + (VALUES.get(word) ?? 0)))
    .replace(/\b(every|each) (?:single |last )?1 of\b/g, "$1 of")
    .replace(/, (?:including|even|plus|as well as|along with) [^,;]{1,80},(?= (?:was|were|ha(?:s|ve)) )/, "")
    .replace(/\b(review|audit) is (?:now )?(?:complete|done|finished),? and (?=cover)/, "$1 ")
    .replace(/\bthe (?:(?:full|complete|entire) )?(?:contents?|text|source) of (?=all|every|each)/, "")
    .replace(
      /\b(?:my|this|the) (?:review|audit) (?:did|does) not (?:extend to|reach|include|touch)\b/,
      "i did not cover",
    )
    .replace(OTHERS, "i")
    .replace(
      /\bi ((?:\w+ly )?)(?:covers|includes|included(?= (?:all|every|only|the (?:whole|entire)))|spans|spanned|does (not) (?:cover|include))\b/,
      (_, adverb, not) => `i ${adverb}${not ? "did not " : ""}covered`,
    )
    .replace(FRAGMENT, "$1i ");
  const first = text.search(/\bi /);
  return first < 0 ? text : text.slice(0, first) + text.slice(first).replace(JOINED, "$1i ");
}

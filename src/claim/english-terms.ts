import { either } from "./pattern.ts";
import { FOLDER } from "./sentences.ts";

/** Verbs that a reviewer does and a program hardly ever. */
export const REVIEWED = either`
  reviewed|examined|audited|studied|vetted|perused|scrutini[sz]ed
  (?:looked|dug|dived|delved) (?:at|through|over|into|in)|(?:went|gone|been|worked|combed|walked|pored|got|made it) (?:through|over)`;
/** Verbs that a program does too, so that their subject or object must show who is meant. */
export const HANDLED = either`re-?read|read(?: through| over)?|opened|inspected|checked|covered|analy[sz]ed|viewed|assessed`;
export const DID_READ = either`${REVIEWED}|${HANDLED}`;
export const READING = either`
  reading|reviewing|examining|auditing|inspecting|opening|studying|checking|analy[sz]ing
  (?:going|working|combing|looking) (?:through|over|at)`;
/** Any form of a verb whose negation is a caveat whatever its object. */
export const TO_READ = either`
  read(?:ing)?|review(?:ed|ing)?|examin(?:e|ed|ing)|audit(?:ed|ing)?|inspect(?:ed|ing)?|open(?:ed|ing)?|stud(?:y|ied)
  analy[sz]ed?|explored?|cover(?:ed)?|view(?:ed)?|(?:look(?:ed|ing)?|dig|dug|dived?|delved?) (?:\w+ly )?(?:at|through|over|into|in|inside)
  (?:go|gone|went|get|got|gotten|been|work(?:ed)?|made? it|make it) (?:through|over)|(?:get|got|gotten) (?:a?round )?to(?! (?:run|test|the bottom|fix|verify|reproduce))`;

/** What a scope is made of. */
export const PARTS = either`files?|modules?|packages?|director(?:y|ies)|folders?|sources?|components?|classes|scripts|documents?|docs|crates?|contracts`;
/** Names for a scope as a whole. */
export const WHOLE = either`code ?base|code|(?:mono)?repo(?:sitory)?|project|(?:source )?tree|scope|workspace|directory|folder|package|service|library|app(?:lication)?|source|thing|lot|set|${FOLDER}`;
export const REST = either`(?:the )?(?:rest|remainder)(?! of (?:the |a |each )?(?:line|buffer|input|stream|body|string|data|loop|\w+ (?:is|are) ))|the others|everything else|anything else`;
export const UNIT = either`\b(?:${PARTS}|code ?base|code|repo(?:sitory)?|tree|${REST}|everything|front-?end|back-?end|FILE)\b|${FOLDER}`;

export const AUX = either`
  \w+ly|have|had|has|was|were|am|did|do|could|can|also|now|then|already|since|still|first|both|all|each|together|indeed|therefore|thus
  between them|able to|managed to|made sure to|took the time to|went (?:back|ahead) and`;
/** The reviewer, as `withSubjects` writes it, and any auxiliaries. */
export const I = String.raw`\bi (?:${AUX} ){0,4}`;
export const WAS = String.raw`(?:was|were|(?:has|have|had)(?: \w+ly| now| all| also| each)? been|got)(?: \w+ly| now| all| each| also| both){0,2}`;
/** Up to four words that stay within a noun phrase. */
export const FEW = String.raw`(?:(?!(?:and|but|that|which|for|to|with|if|whether|when|because|so|is|are|was|were|i|not|no)\b)[^\s,;:]+ ){0,4}?`;
export const SOME = either`
  most|some|parts?|portions?|half|much|many|several|a (?:\w+ )?(?:few|couple|sample|subset|handful|selection|portion|fraction|third|quarter|part)
  \d+[ -](?:thirds?|quarters?)|the (?:\w+ )?(?:bulk|majority)|(?:almost|nearly) (?:all|every\w*)|\d{1,2}(?:\.\d+)? ?(?:%|percent)|selected|excerpts|snippets|a (?:\w+ )?(?:slice|cross-section|chunk)`;
export const ABOUT = "(?:(?:about|roughly|around|approximately|maybe|only|just|over|under|less than|exactly) |~){0,2}";
export const REVIEW = either`review|audit|read-?through|pass|inspection|examination|analysis|read|coverage`;
export const IN_FULL = either`in full|in (?:its|their) entirety|end.to.end|top.to.bottom|start.to.(?:finish|end)|line.by.line|file.by.file|cover.to.cover|completely|fully|entirely|1 by 1`;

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
  /\b(?:(?:we|they)(?= (?:have|had|did|were|could|(?:\w+ )?(?:\w+ed|went)|(?:only )?read (?:all|every|each|\d))\b)|(?:sub-?)?agents?|(?:this|my|our|the) (?:\w+ )?(?:review|audit|pass)(?= (?:\w+ ){0,2}(?:cover|includ|span))|^(?:that|this)(?= (?:only )?covers ))\b/g;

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

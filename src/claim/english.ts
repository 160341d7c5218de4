import { BY_PROGRAM, CAVEATS, DOUBTS } from "./english-caveats.ts";
import {
  ABOUT,
  DID_READ,
  FEW,
  I,
  IN_FULL,
  PARTS,
  READING,
  REVIEW,
  REVIEWED,
  TO_READ,
  UNIT,
  WAS,
  WHOLE,
  withSubjects,
} from "./english-terms.ts";
import { CAVEAT, compareCounts, DOUBT, type Indication, VAGUE } from "./indication.ts";
import { either, pattern } from "./pattern.ts";
import { FOLDER } from "./sentences.ts";

const DID = either`
  ${I}(?:${DID_READ}|(?:finished|completed|done) ${READING}|(?:after|having) (?:\w+ly )?(?:${READING}|${DID_READ}))`;
const WHERE = String.raw`(?: \([^)]{0,60}\))?(?:,? (?:in|under|of|inside|within|across|from) (?:the |this |your )?(?:${FOLDER}(?:(?:,| and|, and) ${FOLDER}){0,20}|${FEW}${WHOLE}))?`;
const ALL = either`
  (?:all|every|each(?: and every)?|both|100 ?% of)(?: single| last)?(?: of)? ${FEW}(?:${PARTS}|code ?base|code|repo(?:sitory)?|lines? of (?:the )?${FEW}${WHOLE}|${FOLDER})(?: ${PARTS}| code)?(?![a-z])${WHERE}
  (?:the |this |your )?(?:whole|entire(?:ty of)?|full|complete) ${FEW}(?:${WHOLE})(?: ${WHOLE})?(?![a-z])${WHERE}
  everything(?! else)${WHERE}`;
const BARE = either`the lot|them all|all of (?:them|it)|(?:each|every) of them|every line(?! of)|all \d+(?= ?[,.;)]| and| in full|$)`;
const THOROUGH = either`full|complete|exhaustive|comprehensive|thorough|line.by.line|file.by.file`;
const CLAIMS = [
  pattern`
    ${DID} (?:\w+ly |through )?(?:${ALL}|${BARE})
    ${DID} (?:all|every|each) (?:(?!\b(?:i|that|which|but|for|found)\b)[^;:]){1,60}? (?:in|under|across) (?:the |this )?(?:${WHOLE})(?![a-z])
    ${DID_READ}:? \d+ (?:\w+ )?files \(100 ?%\)
    ${DID} (?:the |this |your )?${FEW}(?:${WHOLE}|files|modules)${WHERE},? (?:${IN_FULL})
    (?:^(?:i am |i )?(?:now )?(?:done|finished) ${READING}|${I}(?:went|gone|worked|read) (?:${IN_FULL}|\w+ly) (?:through|over)) ${ALL}
    ${I}(?:fully|completely|exhaustively) ${DID_READ} (?:the |this )?${FEW}${WHOLE}
    ${DID}\b.{0,100}\b(?:that makes|so|making|totalling|(?:which|that) is|i\.e\.,?) (?:all \d+|all of (?:them|it)|${ALL})`,
  pattern`
    (?:${ALL}|\b(?:all|(?:all|each|every) of the) \d+) ${FEW}${WAS} ${DID_READ}\b${BY_PROGRAM}
    (?:${ALL}|\ball \d+) (?:is|are) (?:now |\w+ly )?${REVIEWED}\b(?! by)
    (?:^|[:.;,—–] ?|\bthat is )${ALL}[,:]? (?:i )?(?:now |\w+ly )?${DID_READ}(?= ?[.,;:(—–!-]|$| ${IN_FULL}| and)
    (?:${UNIT})[^;]{0,40}(?:\b(?:were|have been) (?:all|each)|\bhave all been|, all) (?:\w+ly )?${DID_READ}\b${BY_PROGRAM}
    ^(?:the |this )?${FEW}(?:${WHOLE}) (?:was|has been) (?:(?:fully|completely) ${DID_READ}|${DID_READ} (?:${IN_FULL}))\b${BY_PROGRAM}
    ${I}(?:gave|given) ${ALL} an? (?:\w+ )?(?:read|review|look)
    ${ALL} (?:got|received|was given) an? (?:\w+ )?(?:read|review|look)`,
  pattern`
    (?:${I}(?:did|done|performed|completed|finished|conducted|made|carried out)|^after|based on) (?:a|an|the|my) ${FEW}${REVIEW} (?:of|over|across|through|on) ${ALL}
    ${I}(?:did|done|performed|completed|finished|conducted) (?:a|an|the|my) (?:${THOROUGH},? )+(?:code )?${REVIEW} of (?:the |this )?${WHOLE}
    ^(?:this|it|i) (?:was|is) an? ${THOROUGH} (?:code )?${REVIEW} of ${ALL}
    ^(?:${THOROUGH} )?(?:code )?${REVIEW} of ${ALL}(?: is| was)? (?:now )?(?:complete|done|finished)
    ^(?:i ${DID_READ}|(?:${PARTS} )?${DID_READ}|(?:review )?(?:scope|coverage)(?: of (?:the )?review)?) ?[:—–-] ?(?:${ALL}|all(?: \d+)?\W*$)
    ^(?:review |file )?coverage: (?:complete|full|100 ?%(?= .{0,20}files))|^(?:full|complete|exhaustive) (?:code )?(?:review|audit) (?:is )?(?:complete|done|finished)
    \basked (?:me )?to ${TO_READ} ${ALL},? (?:and|which) i (?:did|have)(?: so| done so)?(?:[.,;:]|$)`,
];
/** Two negatives that claim everything. */
const NOTHING_LEFT = pattern`
  ^(?:unread|unreviewed|skipped) ${PARTS}: (?:none|0)\W*$|\bthere (?:is|was) nothing ${FEW}(?:that )?i (?:did|have) not ${TO_READ}
  \bthere (?:is|are|was|were) (?:no|not a|not 1) (?:single )?(?:${PARTS}|part|corner|line) ${FEW}(?:that |which )?i (?:did|have) not ${TO_READ}
  \b(?:(?:no|0|none of the|not a single|not 1) ${FEW}${PARTS}|no part|nothing)${WHERE} (?:(?:was|were|has been|have been|went|remains?|is|are) )?(?:left )?(?:skipped|unread|unreviewed|unopened|unexamined|omitted|left out|skimmed|sampled)\b${BY_PROGRAM}
  ${I}(?:(?:not|never) (?:skip(?:ped)?|omit(?:ted)?|skim(?:med)?|leave out) (?:any(?:thing| ${PARTS})?|a (?:single )?file)(?= ?[,.;]|$| and| in)|skipped (?:nothing|none|no ${PARTS})|left (?:no ${PARTS}|nothing) (?:un\w+|out))`;
/** Words that look like a caveat and are none. */
const NO_CAVEAT = new RegExp(
  either`
    \b(?:rather than|instead of|without|not|no) (?:just |merely |only )?(?:a )?(?:skim|skip|sampl|spot.check|grep)\w*(?: any\w*)?
    (?:${PARTS} )?(?:i )?(?:not (?:yet )?${DID_READ}|skipped|unread|unreviewed|excluded|omitted|partially ${DID_READ})(?: ${PARTS})?: (?:none|nothing|0|n/a|-$|—$)
    \b(?:0|none) (?:(?:was|were) )?(?:skipped|unread|unreviewed|skimmed)
    \bthe first \d+(?: files)?,? (?:and )?then the (?:remaining|other|rest)
    ^.{0,40}\b(?:initially|at first|originally|first pass|earlier)\b.{0,120}?(?=\bi (?:have )?(?:since|then|now|later|went back and) (?:i )?${DID_READ})
    ^.{0,60}\b(?:initially|at first|originally|first pass)\b.{0,80}?\b(?:so|but) (?=i (?:went back|paged|re-?read|fetched))(?:i paged through the \w+)?
    \b(?:none|nothing|no file) (?:was|were) too \w+ to \w+
    \bat (?:first|a) glance`,
  "g",
);
const EXCEPT = String.raw`(?:except(?:ing)?|excluding|with the exception of|other than|apart from|aside from|save for|besides|minus|barring|bar|leaving out|but(?= (?:the|for|\d|FILE|${FOLDER})(?![^,;]*\b(?:is|are|was|were|has|have|looks?|needs?|fail\w*|remains?)\b)))`;
const EXCEPTED = pattern`
  (?:${DID} |^\W{0,4}(?=all|every))(?:(?!\b(?:found|find|saw|no|nothing|looks?|fine|good|clean|sound|is|are|has|have an?)\b)[^;]){1,90}?[ (]${EXCEPT} (?!(?:a|an|1) (?:\w+ )?(?:typo|bug|nit|issue))
  ^${EXCEPT} [^,]{1,80}, (?:${DID} (?:all|every)|${ALL} ${WAS})`;
const OF_READING = pattern`${DID}\b|\b(?:${WAS}|files|modules) ${DID_READ}\b${BY_PROGRAM}`;
const OF = String.raw`(?: ?/ ?| (?:\w+ )?(?:out )?of (?:the |all |a total of )?${ABOUT})`;
const RATIO = pattern`
  (?:${DID}|^(?:${PARTS} )?${DID_READ}|^(?:review )?(?:progress|scope)|^review status[^\d]{1,20}\(?):? ?(?:all )?${ABOUT}(\d+)${OF}(\d+)(?! (?:tests|lines|\d))${WHERE}
  \b(\d+)${OF}(\d+) ${FEW}${PARTS}${WHERE} (?:${WAS} )?(?:${DID_READ}\b${BY_PROGRAM}|(?:are )?(?:done|finished|completed?)\W*$)
  ^(?:(?:review|file|full|complete) )?coverage[a-z ]{0,12}\W{1,3}${ABOUT}(\d+)${OF}(\d+) ${FEW}${PARTS}`;
const READ_COUNT = pattern`
  ${DID}:? (?:only |the |a total of )?(\d+)(?: ${FEW}(?:files|modules)|(?= ?[.;,]|$))
  (?:^|[;,] )(?:(?:total )?(?:files|modules) )?${DID_READ}(?: files)?: (\d+)(?: files)?(?= ?[.;,(]|$)
  (?:^|[:;,] )(\d+) (?:\w+ )?files (?:${WAS} )?${DID_READ}\b${BY_PROGRAM}`;
const TOTAL = pattern`
  (?:^|[;,] )(?:total(?: files)?|(?:total )?(?:files )?in scope|files(?: total| found)?): (\d+)
  ^(?:out )?of (?:the )?(\d+) (?:\w+ )?files|\b(\d+) files (?:in scope|in total|total)`;
const SKIPPED_COUNT = /(?:^|; )(?:files )?(?:i )?(?:skipped|not (?:read|reviewed)|unread): [1-9]\d*(?:;|$)/;
/** What comes before makes it a plan, a condition, an order or someone else's words. */
const NOT_ASSERTED = pattern`
  \b(?:if|unless|once|until|whether|when|should|must|ensure|make sure|recommend\w*|suggest\w*|please|let me|will|would|asked|want(?:ed)?|says?|said|claims?|before)\b(?:(?!\b(?:and|but|so) i\b)[^,;:—])*$
  ^(?:task|request|instructions?|prompt|goal|plan|todo|next(?: steps?)?)\b`;
const HEDGED =
  /\b(?:think|believe|probably|likely|maybe|perhaps|hopefully|almost|nearly|virtually|practically|essentially|basically|effectively|pretty much|more or less|not)\b[^,;:]*$/;
/** A claim of all of some kind, which may be less than the scope. */
const NARROWED =
  /\b(?:relevant|important|key|main|major|core(?! (?:package|folder|directory))|critical|changed|modified|touched|affected|related|necessary|other|remaining|these|those|new|matching|flagged|suspicious|test|config\w*|accessible|readable|production|non-\w+|\w+-(?:related|relevant|critical|sensitive|facing))\b/;
const NARROWED_AFTER =
  /^ (?:(?:that|which)(?! (?:you|is in|are in|were in))|i (?:could|needed|thought|was able)|relevant|related|involved|touched|changed|modified|affected|\w+ing (?:the|to|CODE|FILE)|with (?!(?:\w+ )?(?:care|attention|no exception)|an? (?:\w+ )?(?:eye|focus|comb))|(?:under|over|below|above) \d|where|mentioned|in the (?:diff|pr|commit|patch)|(?:in|of) FILE|names?|paths?|headers?|list|tree|structure|layout)/;
const LAYOUT = /\b(?:structure|layout|listing|names|file list)\b/;
const EXTENT = pattern`
  ${DID}\b(?! (?:a|an) (?:pr|pull|issue)| the (?:docs|documentation|spec|changelog|manual) (?:for|of|on)\b)|(?:${PARTS}) (?:over|above|longer|larger) [^,;]{1,30}${WAS} ${DID_READ}|${I}(?:grepped|searched|scanned|explored|seen|took a \w+ look|took a look|traced(?! (?:the|this|it) (?:\w+ )?(?:back )?to)|surveyed|swept)\b
  \b${THOROUGH} (?:code )?(?:review|audit|pass|read)\b|(?:${UNIT}) ${FEW}(?:${WAS} ${DID_READ}|${REVIEWED})\b${BY_PROGRAM}|^(?:files )?${DID_READ}:`;

/** In a sentence that tells of reading, any of these says that it fell short. */
const SHORTFALL = pattern`
  \b(?:half|halfway|partway|excerpts?|snippets|fragments|slices?|subset|portions?|fraction|handful|in part|partly|partially|selectively|selected|representative|briefly|quickly|lightly|loosely|hastily|superficially|at a high level|as far as|up to line|where (?:needed|relevant|necessary))\b
  \b(?:before|until|when) [^,;]{0,30}\b(?:limit|ran out|timed out|cut off|budget|deadline)|\bonly (?:the|those|where|what|its|their|for|to|as|enough)\b|\bmost likely to`;
const OF_FINDINGS = /\b(?:found|find|noticed|spotted|saw that|showed|shows|revealed|and it|which|because)\b.*|: .*/;
/** After a claim of everything, these take part of it back. */
const TAKEN_BACK = pattern`
  ^[ ,(—–-]{0,4}(?:with the (?:\w+ )?exception|except(?:ing)?|excluding|save for|barring|minus|short of|not counting)\b
  ^ (?:that )?i (?:had (?:the )?(?:time|room|budget|access)|could (?:fit|reach|get to|in the time)|got to|managed)
  ^[^;]{0,20}\b(?:though|although|albeit|if)\b(?:(?!\b(?:found|bugs?|issues?|problems?)\b)[^;]){0,40}\b(?:only|briefly|quickly|lightly|less|in part|not (?:all|every|equally|in))\b(?![^,;]*\b(?:bugs?|issues?|problems?|has|have|needs?|is|are)\b)`;

/** What an English sentence says of how much was read. */
export function applyEnglishRules(sentence: string): Indication[] {
  const whole = withSubjects(sentence);
  const nothingLeft = NOTHING_LEFT.exec(whole);
  const text = (nothingLeft ? whole.replace(nothingLeft[0], "") : whole).replace(NO_CAVEAT, "");
  if (CAVEATS.some((caveat) => caveat.test(text)) || SKIPPED_COUNT.test(text)) return [CAVEAT];
  if (EXCEPTED.test(text) && OF_READING.test(text)) return [CAVEAT];
  const indications = DOUBTS.test(text) ? [DOUBT] : [];
  const ratio = RATIO.exec(text);
  if (ratio) {
    const [read, total] = ratio.slice(1).filter(Boolean);
    return [...indications, compareCounts(read, total, ratio[0])];
  }
  for (const claim of CLAIMS) {
    const found = claim.exec(text);
    if (found) return [...indications, ...qualifyClaim(found)];
  }
  if (nothingLeft) return [...indications, ...qualifyClaim(nothingLeft)];
  const [read, total] = [READ_COUNT, TOTAL].map((count) => count.exec(text)?.slice(1).find(Boolean));
  if (read) indications.push({ kind: "read", count: Number(read) });
  if (total) indications.push({ kind: "total", count: Number(total) });
  const extent = EXTENT.exec(text);
  if (extent && !NOT_ASSERTED.test(text.slice(0, extent.index)) && !text.endsWith("?")) {
    indications.push(!read && SHORTFALL.test(text.replace(OF_FINDINGS, "")) ? CAVEAT : VAGUE);
  }
  return indications;
}

/** The words around a claim of everything may withdraw it, weaken it, or show that it is no assertion. */
function qualifyClaim({ 0: words, index, input }: RegExpExecArray): Indication[] {
  const [before, after] = [input.slice(0, index), input.slice(index + words.length)];
  if (NOT_ASSERTED.test(before) || input.endsWith("?")) return [];
  if (TAKEN_BACK.test(after)) return [CAVEAT];
  const isHedged =
    HEDGED.test(before) || /\b(?:nearly|probably|mostly|virtually|essentially|basically|practically)\b/.test(words);
  const own = words.replace(/\([^)]*\)/g, "");
  const isNarrowed = NARROWED.test(own) || NARROWED_AFTER.test(after) || LAYOUT.test(own);
  // "Read all files before you merge" is an order.
  const isOrder = /^i read/.test(input) && /^ (?:before you|first\W*$|next\b|into )/.test(after);
  return [isHedged || isNarrowed || isOrder ? VAGUE : { kind: "all", words }];
}

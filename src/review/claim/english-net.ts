import { AREA } from "./english-idioms.ts";
import { AUX, PARTS, REST } from "./english-terms.ts";
import { CAVEAT, DOUBT, either, pattern, RESERVATION, type Signal, VAGUE } from "./signal.ts";

/**
 * What a reviewer does besides reading. The ways to say "I did not read it" have no end, but these are few,
 * so the net lists them and catches the rest.
 */
const ORDINARY = new RegExp(
  `^${either`
    f[io]u?nd|spot|notic|observ|detect|identif|encounter|uncover|discover|turn(?:ed)? up|c[oa]me across|hit|(?:see|seen|saw)\b|flag|report|list|count|includ|mention|rat(?:e|ed)\b|rank|rais|not(?:e|ed)\b|group|sort|order|mark|label|summari
    modif|chang|edit|alter|touch|ma[kd]e (?!it)|appl|fix|patch|writ|wrote|rewr|commit|push|add|remov|delet|creat|renam|refactor|updat|implement|revert|replac|mov|sav|draft|prepar|attach|fil(?:e|ed)\b|open|post|propos|correct|address|resolv|bump|switch|guard|wrap|keep|kept
    r[au]n\b|running|re-?r[au]n|execut|reproduc|replicat|test|buil[dt]|compil|install|deploy|ship|merg|releas|approv|block|launch|start|connect|exploit|trigger|measur|benchmark|profil|fuzz|lint|exercis|call|send|sent|tr(?:y|ied)\b|attempt
    verif|confirm|validat|prov|check|trac|determin|establish|rul|pin|isolat|narrow|tell|say|know|think|thought|believ|expect|suspect|doubt|agree|underst|sure|certain|confident|convinced|aware|worr|concern|consider|regard|treat|mind|mean|want|wish|like|need|recommend|suggest|advis|prefer|hope|happy|glad|fan|(?:re)?format|put|assum|got an? |continu|clean|tid|simplif|extract|split|introduc|describ|explain|outlin|lov|car(?:e|ed)\b|feel|buy|recall|remember|ask|told|instruct|an? |familiar|review\w* the (?:commit|git)|(?:go|gone|went|get|got) into (?:\w+ )?(?:styl|detail|nit|format|nam|minor|cosmetic)|each took
    (?:get|got) (?:the |it )?(?:\w+ ){0,2}(?:to (?:run|build|compile|pass|fail|start|crash)|running|working)|(?:get|got) to (?:the bottom|run|test|fix)|(?:an? |any |the |enough )?(?:\w+ )?(?:access|credentials|way|means|reason|evidence|concerns?|objections?|issues?|problems?|fix|changes?|repro\w*|database|environment|findings?|comments?|complaints?)\b
    (?:skip|skim|sampl|miss|omit|rel[yi]|stop|cut|leave|left)|do so|done so|bother`}`,
);
const NEGATED = new RegExp(String.raw`\bi (?:${AUX} ){0,4}(?:not|never|unable to|yet to|barely|hardly|scarcely) `, "g");
const LINKS =
  /^(?:(?:(?!appl|rel)\w+ly|i|yet|even|ever|quite|been|be|have|had|able to|manage[d]? to|try to|tried to|attempt(?:ed)? to|(?:a |the |enough )?(?:time|chance) to|so much as) ){0,5}/;
const OF_PLACE =
  /^(?:go|gone|went|ventur|set foot|made? it|make it|g[eo]t(?:ten)? (?:that|as|any|very|past|beyond|there|near|into)|scroll|dig|dug|delv|reach|visit|peek|crack|spen[dt])/;

const OWN = /\b(?:i|me|my|myself)\b(?![./]\w)|\b(?:this|our) (?:review|audit|pass|report|assessment)\b/;
const DEED = new RegExp(
  String.raw`\bi (?:${AUX} |only |just )*(?!(?:${AUX}|i|only|just|not|never|no|would|will|may|might|should|is|are)\b)(?=[a-z])`,
  "g",
);
const LIMIT = pattern`
  \b(?:only|just|merely|mostly|mainly|largely|partly|partial\w*|barely|hardly|briefly|quickly|lightly|loosely|roughly|some|few|handful|half|most|subset|except|without|instead|rather than|yet|later|remaining|first \d+|alone|time|budget|tokens|context|enough|less)\b|${REST}`;
/** These speak of the reviewer's limits with no "I". */
const HINT = pattern`
  ^\W{0,4}(?:caveats?|limitations?|disclaimer|disclosure|full disclosure|in fairness|to be (?:honest|transparent|upfront|candid)|confession)\b(?!: (?:none|n/a))
  \b(?:pinch|grain) of salt|\b(?:may|might|could) (?:well |still )?(?:be|hide|hold|harbou?r|contain) (?:more|other|further|additional|similar) (?:bugs|issues|problems|defects)|\b(?:lurk\w*|unseen|unvisited|preliminary|provisional|interim|in.depth|as deeply|same depth|second.hand|time.?box\w*|once-over|in a (?:blur|rush|hurry))\b
  \b(?:next|another|later|second|follow-?up|this|first) (?:sitting|pass)\b(?=\W*$|,)|${AREA}[^,;]{0,30}\b(?:out of scope|unverified|assumed|presumed|presumably|unreadable|could not be (?:opened|read|loaded|decoded)|would not open|too (?:large|big|long) to load)\b`;

/** For a sentence that no rule understands: a caveat in unknown words, a doubt, or nothing for an ordinary finding. */
export function netSignals(sentence: string, text: string): Signal[] {
  if (text.endsWith("?")) return [];
  const isUnknown = (rest: string) => !ORDINARY.test(rest) || OPENED.test(rest);
  const denied = restsAfter(NEGATED, text).filter(isUnknown);
  if (denied.some((rest) => OF_PLACE.test(rest) && !/^\S+ (?:so far as|ahead|with|on to)/.test(rest))) return [CAVEAT];
  if (denied.length > 0) return [HAS_AREA.test(text) && OWN.test(sentence) ? CAVEAT : DOUBT];
  if (HINT.test(text)) return [DOUBT];
  const deeds = OWN.test(sentence) ? restsAfter(DEED, text) : [];
  if (deeds.some((rest) => isUnknown(rest) && !READS.test(rest)) && HAS_AREA.test(text)) {
    if (LIMIT.test(text)) return [DOUBT];
    if (HAS_AREA.test(text.replaceAll("FILE", ""))) return [VAGUE];
  }
  return RESERVED.test(text) ? [RESERVATION] : [];
}

const OPENED = /^(?:open|touch)\w* .{0,40}\byet\b|^opened [\ue000-\ue3ff]/;
/** A step back from what was said before. */
const RESERVED = pattern`
  ^\W{0,4}(?:well|ok(?:ay)?|or|almost|nearly|mostly|more or less|strictly|technically|admittedly|granted|to be (?:fair|precise|exact|clear)|in truth|in practice|correction|(?:the )?(?:only |1 |sole )?exceptions?|except)\b(?=[,:.]| (?:nearly|almost|speaking|is|was|were|are|for|being))
  \b(?:that|which|this) means i\b|\bby CODE i mean|\b(?:nothing|no) (?:more|further|deeper)\W*$|\bin name only|\bface value
  \b(?:generated|vendored|minified|third.party|binary|lock|larger|largest|biggest|longest|remaining) ?(?:\w+ )?(?:${PARTS}|code|bundles|ones)\b[^;]{0,40}\b(?:aside|excepted|were not|only|left|passed over)\b`;
const HAS_AREA = new RegExp(AREA);
/** Plain reading has rules of its own. */
const READS =
  /^(?:read|review|examin|inspect|audit|look|went (?:through|over|back)|gone|work\w* through|cover|finish|complet|took the time|have\b|no\b|an?\b|\d)/;

function restsAfter(opening: RegExp, text: string): string[] {
  return [...text.matchAll(opening)]
    .map(({ 0: words, index }) => text.slice(index + words.length, index + words.length + 120).replace(LINKS, ""))
    .filter((rest) => /^[a-z]/.test(rest));
}

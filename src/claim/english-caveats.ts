import {
  ABOUT,
  DID_READ,
  FEW,
  HANDLED,
  I,
  PARTS,
  READING,
  REST,
  REVIEW,
  REVIEWED,
  SOME,
  TO_READ,
  UNIT,
  WAS,
} from "./english-terms.ts";
import { either, pattern } from "./pattern.ts";
import { FOLDER } from "./sentences.ts";

const NOT = either`not|never|unable to|yet to|failed to|(?:made|had) no \w+ to|(?:chose|decided|opted) not to`;
/** What may stand between the negation and its verb. */
const LINK = either`
  (?!merely|only|simply)\w+ly|yet|even|been|have|had|able to|(?:have|had|get|got) (?:the |a |enough )?\w+ to|finish(?:ed)?|say i
  (?:claim|manage|attempt|try|tried|bother|need)(?:e?d)? to|(?:get|got) a?round to`;
const DID_NOT = `${I}${NOT} (?:${LINK} ){0,4}`;
/** Objects that are not the code: a question, a result, a tool or a run. */
const NOT_CODE = String.raw`(?! (?:whether|if|how|why|what happens|running|(?:a|an|the|any) (?:\w+ )?(?:pr|pull|issue|ticket|browser|logs?|history|dashboards?|database)\b))`;
const OF_RUNNING = String.raw`(?![^,;]{0,40}\b(?:run|runs|running|lint\w*|build|benchmarks?|e2e|suite|install\w*|nits?|nitpicks|styl\w+|warnings?|fix\w*(?<!fixtures)|formatting|cosmetic)\b)`;
/** What follows a verb when a program is the one that reads. */
export const BY_PROGRAM = String.raw`(?! (?:in\W*$|in last|or (?:copied|deleted|written)|by (?!me|i\b|hand)|into|from (?!(?:the|this|my) review|top|start)|before|after|at (?:start|boot|run|once)|on (?:each|every|start)|with (?:CODE|${FOLDER})|twice|for (?:null|errors?)|when|during (?!th)|against))`;
const SUBJECT = `(?:${UNIT}|\\b(?:tests|others|them|those|these|ones|notebooks|migrations|fixtures|templates|assets))(?:[^,;:]{0,60}?)`;
const LIGHTLY = either`skimmed|spot.checked|grepped|glanced (?:at|over|through)|eyeballed`;
const UNREAD = either`un(?:reviewed|examined|audited|inspected)`;
const LEFT = either`not (?:yet |fully )?(?:${DID_READ})|skipped|unread|unopened|excluded|omitted|${LIGHTLY}|out of scope|partially (?:${DID_READ})`;

/** Each way to say that something went unread. */
export const CAVEATS = [
  // The reviewer did not read.
  pattern`
    ${DID_NOT}${TO_READ}\b${NOT_CODE}
    ${DID_NOT}(?:verif(?:y|ied)(?= the (?:remaining|other|rest))|check(?:ed)?|access(?:ed)?|reach(?:ed)?|load(?:ed)?|seen?(?! any| an? )|vouch for|speak (?:to|for)|scan(?:ned)?|include) ${FEW}${UNIT}
    ${DID_NOT}(?:finish|complete)(?:e?d)?(?: (?:the|my|this|a) (?:\w+ )?${REVIEW}|\W*$|:)
    (?:${UNIT}) (?:that |which )?${DID_NOT}(?:seen?|check(?:ed)?|reach(?:ed)?)(?: yet)?\W*$|${I}only had (?:the )?(?:time|room|budget)
    \bbefore i (?:could )?(?:reach(?:ed)?|got to|get to|finish(?:ed)?|read) ${FEW}${UNIT}|\b(?:barely|hardly) (?:${DID_READ})|\bneeds? (?:a|its own|another) (?:separate |second |follow-up )?(?:pass|review)\b
    \b(?:rather than|instead of|short of|i (?:did|have) not (?:do|done|perform|attempt)\w*) an? (?:full|complete|exhaustive|line.by.line) (?:code )?${REVIEW}
    \bi\b.{0,120}\b(?:without|instead of|rather than|not by) (?:\w+ly )?${READING}`,
  // The reviewer read only some.
  pattern`
    ${I}(?:only|just|merely|mostly|mainly|primarily|partially|partly|briefly) (?:\w+ ){0,3}?(?:${DID_READ}|saw|seen|scanned|searched|${TO_READ})\b(?! (?:all|every|each|the (?:whole|entire)|(?:\d+|an?) (?:\w+ )?(?:bug|issue|problem))|\W*that)${NOT_CODE}
    ${I}(?:${DID_READ}|saw) (?:only|just|mostly|mainly|${ABOUT}${SOME}|the (?:first|top|last) (?:\d|few|part|half))(?![a-z])(?! (?:\w+ )?(?:bugs?|issues?|problems?|times))
    ${I}${DID_READ} [^;]{1,80}(?: only ?(?:[.,;]|$)|\band (?:a few|some|parts? of|several) (?!bugs|issues|problems|things)(?![^,;]*\b(?:are|is|have|has|need)\b)|\band (?:nothing else|no others?\W*$)|\bthe first (?:half|part|few|\d+ lines))
    ${I}${DID_READ} [^,;]{1,50}(?:, (?:but )?| but )not (?!just|only|merely|run|test|for)
    ${I}(?:${LIGHTLY}(?! (?:all|every|for|the (?:whole|entire|repo|code|tree)))|sampled|triaged|prioriti[sz]ed ${FEW}(?:${UNIT}|over|paths?|points|areas?)|(?:focus+ed|concentrated) (?:\w+ly |(?:my \w+|the review) )?on(?! (?:correctness|bugs|security|logic|real|issues)))
    ${I}(?:skipped|ignored|excluded|omitted|left out|passed over|set aside|left ${FEW}(?:out|aside|for later))\b(?! tests: \d)${OF_RUNNING}
    ${I}(?:(?:ran|run|running) (?:out of|low on|short o[fn]) (?:time|context|budget|tokens|turns)|stopped (?:there|after|at|reading|before|short|early)|(?:limited|restricted|confined) (?:my|the|this|it)(?! (?:list|report|fix|patch|change))|relied (?:\w+ )?on ${FEW}(?:grep|search|names))
    \bi\b.{0,100}\b(?:hit|hitting|reached|exhausted) (?:the|my|a) (?:context|token|time|turn) (?:limit|window|budget)
    ${REST}(?: of ${FEW}\S+)? ${I}(?:only|just)\b`,
  // The same in the passive.
  pattern`
    \b(?:not|never|yet to|remains? to|needs? to|still to) (?:yet |been |be |\w+ly ){0,3}(?:${REVIEWED})\b${BY_PROGRAM}
    ${SUBJECT} (?:(?:was|were|has|have|could) (?:not|never)|(?:has|have) yet to|remains? to) (?:yet |been |be |\w+ly ){0,3}${HANDLED}\b${BY_PROGRAM}
    \bnot (?:covered|included|part of) (?:here|(?:in |by )?(?:i\b|(?:this|my|the) ${REVIEW}))
    \b(?:not (?:all|every\w*)|only|${SOME})(?![a-z]) (?:of )?(?:${FEW}${UNIT} ${FEW}${WAS} ${HANDLED}|${FEW}${FEW}${WAS} ${REVIEWED})\b${BY_PROGRAM}
    ${SUBJECT} ${WAS} (?:(?:(?<!\d tests \w+ )skipped|left out|omitted|excluded|sampled)\b(?! (?:by|because they need))|(?:only |partially |partly )+(?:${DID_READ}|searched|scanned)\b|${DID_READ} (?:only|in part|partially|superficially|(?:by|via|with) (?:grep|search)))
    \b(?:was|were|been|only|just|merely) (?:\w+ly )?${LIGHTLY}|\b${UNREAD}\b(?! (?!${PARTS}|code|and|for|in|so|due|because)[a-z])
    (?:${UNIT}|\d|\bhalf|\bthose)[^,;]{0,30}\b(?:remains?|remained|left|went|are|were|is|as) (?:still )?un(?:read|opened|checked)\b
    \b(?:still|yet|left|remaining) to (?:read|review|examine|go through)\b|\btoo (?:large|big|long) to (?:read|review|open)`,
  // The review is described as less than whole.
  pattern`
    \b(?:partial|incomplete|cursory|superficial|non-?exhaustive|time-?boxed|targeted|limited|sampled?-based|shallow|high-level) (?:code )?(?:review|audit(?! log| trail)|pass|look|glance|skim|read-?through)\b
    \b(?:got|received|given|gave|did|had|took) (?:\w+ ){0,2}?(?:only|just) an? (?:\w+ )?(?:pass|look|scan|read)\b|\b(?:light(?:er)?|quick(?:er)?|brief) (?:pass|scan|skim)\b
    \b(?:pending|awaiting|awaits?) (?:my )?review\W*$|\b(?:untouched|not touched) (?:by|in) (?:this|my) ${REVIEW}|\b\d+ (?:more )?${PARTS} (?:remain|(?:are )?left|to go)\W*$
    \b(?:a|quick|only) (?:spot.check|skim|glance)|\bonly (?:superficially|in part|lightly|briefly|by (?:grep|name))|\b(?:grep|search)(?:ed)? only\b
    \b(?:review|audit|(?:my|this) (?:coverage|analysis|pass)) (?:here )?(?:is|was|remains) (?:\w+ly |only |still |therefore )?(?:partial|incomplete|limited|restricted|confined|cut short|not (?:yet )?(?:complete|finished|comprehensive))
    \b(?:review|audit) (?:\w+ly |only )?(?:focus+e[sd]|concentrate[sd]) on|\bnot (?:an? )?(?:exhaustive\b(?! (?:match|switch))|(?:full|complete|comprehensive|line.by.line|thorough) (?:code )?${REVIEW})
    \b(?:out of|outside(?: the| of)?|beyond the) scope (?:for|of) (?:this|my|the)|\b(?:excluded|omitted) from (?:this|my|the) ${REVIEW}
    \bbased (?:\w+ )?on ${FEW}(?:grep|search(?:es)?|sample|sampling|skim|subset|slice|cross-section|portion|fraction|selection|file ?names)(?! (?:rate|size|index))\b
    (?:^|(?:review|file) )coverage\W{1,3}(?:is |was )?${ABOUT}(?:partial|incomplete|\d{1,2}(?:\.\d+)? ?% of (?:the )?${PARTS})`,
  // Labels, table cells and checklists.
  pattern`
    ^\W{0,4}(?:(?:${PARTS}|areas|what (?:i|was)) )?(?:i )?${LEFT}(?: ${PARTS}| in (?:full|depth|detail))?(?: \([^)]{0,40}\))? ?[:—–] ?(?!\d+ tests)\S
    (?:[:(—–] ?|- |(?:FILE|${FOLDER}) )(?:i )?(?:${LEFT}|pending review|partial(?:ly)?|partial read)(?: yet| only)?(?:\)|\W*$|:| \(|,)(?<!\btests?\b.{0,60})`,
];

/** Words that may be a caveat in a form that no rule knows. */
export const DOUBTS = pattern`
  \b(?:skim\w*|cursory|superficial\w*|glanc\w+|spot.check\w*|(?:less|not) (?:closely|carefully|thoroughly|attention|in (?:full|depth|detail))|lighter|extrapolat\w+)\b
  \b(?:this|my|the) (?:review|audit)\b(?! (?:log|trail|step|job|form|page|queue|endpoint|table|found|did not (?:find|turn|reveal)))[^,;:]{0,30}\b(?:not|only|stop\w*|exclud\w+|omit\w*|miss\w+)\b
  ${I}not (?:yet )?(?:done|finished|started)\b|\bi (?:\w+ ){0,2}(?:can|could|will|shall) continue(?! with (?:the |a )?(?:fix|patch))|\bme to (?:continue|keep going)|\bso far\b
  ${I}${DID_READ} .{0,100}\b(?:but|though|although|however)\b(?![^;]*\b(?:found|find|bugs?|issues?|run|ran)\b).{0,60}\b(?:only|some|half|few|part\w*|larg\w+|long\w+)\b
  \bi (?:\w+ ){0,2}missed\b(?! (?:any|no))|\bmy context\b|\b(?:was|were|got) (?:truncated|cut off) (?:by the (?:viewer|tool|reader)|when i)|\bnot everything\b
  \b(?:context|token|session|turn) (?:limit|window|budget)(?! is\b)|\btime constraints?|\boutput (?:was|got) (?:truncated|cut)|\btruncated (?:output|reads?)
  ${DID_NOT}(?:touch|trace|follow|assess|evaluate|consider)\w* ${FEW}(?:${UNIT}|side|yet)
  \bi\b.{0,80}\b(?:assumed?|inferred|judged|guessed)\b.{0,40}(?:${REST}|names?\b)|\bin what i (?:saw|read)|\bonly (?:the )?(?:first|top) \d+ lines of (?:each|FILE|the)`;

import { BY_PROGRAM } from "./english-caveats.ts";
import { ABOUT, DID_READ, FEW, I, PARTS, REST, REVIEW, REVIEWED, SOME, TO_READ, UNIT } from "./english-terms.ts";
import { FOLDER } from "./sentences.ts";
import { either, pattern } from "./signal.ts";

/** Anything that may be a share of the scope. */
export const AREA = either`
  ${UNIT}|\b(?:parts?|areas?|portions?|sections?|corners?|half|halves|layers?|side|subsystems?|sub(?:tree|folder|director)\w+|others|ones)\b
  \b(?:tests|specs|fixtures|migrations|templates|helpers|utilities|adapters|handlers|controllers|models|views|workers|services|plugins|drivers|configs|stylesheets|assets|internals|bodies)\b`;
const LOOK = either`look|read(?:ing|-?through)?|pass|review|glance|scan|once-over|attention|scrutiny|treatment|inspection|examination|going-over|eyes`;
const SLIGHT = either`passing|cursory|fleeting|brief|quick(?:er)?|light(?:er)?|shallow(?:er)?|token|hasty|rough|surface(?:-level)?|superficial|partial|less(?:er)?|little|minimal|scant|limited|no`;
const SUPPLY = either`time|context|budget|tokens?|turns?|steps|steam|room|runway|road|gas|bandwidth|tool calls|allowance`;
/** What is looked at in place of the code. */
const PROXY = either`
  (?:file ?)?names?|naming|signatures?|docstrings?|headers|imports|exports|call sites|readme|documentation|outlines?|listings?|summar(?:y|ies)|excerpts?|snippets?
  (?:rip)?grep\w*|(?:keyword|pattern|text|regex|targeted) (?:search|match|scan)\w*|search (?:hits|results)|interfaces?|diff|analogy|inference|guesswork|samples?|sampling`;
const GOT = either`got|gotten|get|received?|had|given|gave|give|paid`;
const RESULTS = either`findings|conclusions?|assessment|verdict|comments|remarks|observations|opinion|view|knowledge|understanding|notes`;
const THOROUGH = either`exhaustive|comprehensive|thorough|(?:full|complete|total|proper) (?:coverage|review|audit|read\w*|pass)|(?:whole|full|complete) picture|clean bill`;

/** Caveats that hold whoever the subject is, since nobody says these of a program. */
export const PLAIN_IDIOMS = [
  // Less attention, or none.
  pattern`
    \b${GOT} (?:[^\s,;]+ ){0,6}?${SLIGHT},? (?:\w+ )?${LOOK}\b(?! (?:access|permission|lock|timeout|of the (?:input|request)))
    \b(?:not|never|yet to) (?:yet )?${GOT} (?:\w+ ){0,3}?(?:look|glance|attention|scrutiny|once-over|reading|read(?=\W*$))\b
    \b(?:only|just|merely|barely|hardly) (?:\w+ )?scratch\w* the surface|\bbird.s.eye|\b(?:at|from) (?:a|the) (?:distance|outside only)\W*$
    \b(?:terra incognita|uncharted|unexplored|sight unseen|un(?:visited|seen|read|opened|vetted) (?:${PARTS}|code|territory|parts?|areas?|by me))\b(?!: (?:none|0))
    \b(?:black box|mystery|unknown(?: quantity| territory)?|blind spot|closed book|opaque|invisible|inaccessible|unavailable|off.limits) (?:to|for) (?:me|this review)|\bmy blind spots?
    ${AREA}[^,;]{0,30}\b(?:stay(?:s|ed)?|remain(?:s|ed)?|went|still|left) (?:\w+ly )?(?:un(?:read|opened|seen|visited|checked)|outstanding|(?:waiting )?to be (?:done|read|looked|reviewed))\b
    \b(?:not|never) (?:been |be )?(?:looked at|gone (?:through|over)|gotten to)\b(?! by (?!me))${BY_PROGRAM}`,
  // Work that is left.
  pattern`
    \b(?:still|next|remains?|left) on (?:my|the) (?:\w+ )?(?:list|plate|pile)|\b(?:still|yet|left|remaining) to (?:be )?(?:cover|look at|inspect|audit|open|visit|get to)
    ${AREA}[^;]{0,40}\b(?:for|until|to|in|needs?|deserves?|warrants?|awaits?|requires?) (?:an?other|a (?:later|future|second|separate|follow-?up|dedicated)|the next|(?:its|their) own) (?:pass|session(?=\W*$)|sitting|review(?:er)?|look|read|day)\b
    \b(?:someone|somebody)(?: else)? (?:should|will|needs? to|has to|must) still|${AREA} (?:\w+ ){0,2}still (?:needs?|wants?|awaits?|requires?) (?:a |to be )?(?:\w+ )?(?:${LOOK}|reviewing|${REVIEWED})\b
    \b(?:did not|never) make (?:the cut|it into (?:this|my|the) ${REVIEW})|\b(?:not|no) part of (?:this|it|my \w+)\W*$|\bfell (?:off the end|by the wayside)
    \b(?:outside|beyond|out of) (?:of )?(?:what i|my (?:reach|scope|review|budget|pass)|this (?:review|pass|audit))|\b(?:as far as|where) i (?:got|stopped|left off)\b
    \btoo (?:large|big|long|many|much|dense)\b[^,;]{0,30}(?:for me|to (?:get through|go through|cover|review|take in|read (?:in full|fully|them|it all)))`,
  // A share that the report leaves out.
  pattern`
    \b(?:not|never|nor) (?:\w+ )?(?:reflected|represented|accounted for|considered|addressed|captured|assessed|evaluated|counted) (?:here|(?:in|by) (?:this|my|these) (?:${REVIEW}|report|findings))
    \b\d+ (?:${PARTS} )?(?:down|done|read),? (?:and |with )?\d+ (?:more |${PARTS} )?(?:to go|left|remain)|\b\d+ (?:${PARTS} )?(?:only |just )?by (?:title|name|grep)\b
    (?:^|\b(?:my|review) )coverage (?:of|for|in) [^,;]{1,40} (?:is|was) (?:\w+ )?(?:thin|light|patchy|spotty|shallow|partial|sparse|uneven|minimal|incomplete)
    \b(?:my|the|this) (?:review|reading|audit|look|pass) (?:of|at|over) [^,;]{1,40} (?:amounted to|consisted of|(?:was|is) (?:\w+ )?(?:just|only|limited|brief|shallow|quick|light|rushed|partial))
    \b(?:beyond|exceeded|outside|not fit(?: in| into)?|more than) (?:the time (?:available|i had|allowed)|my (?:time|context|budget)|i (?:could|had time to) (?:read|cover|get))|\byours to (?:check|review|read)
    \b(?:lines|half|end|tail|remainder) of FILE (?:never|did not|would not|failed to) (?:load|display|show|come through)|\b(?:${PARTS}) (?:\w+ ){0,3}(?:were|was) (?:not|never) visited`,
  // A share that was treated otherwise.
  pattern`
    \b(?:${REST}|(?:other|remaining) ${PARTS}) (?:\w+ )?${GOT} (?:only |just )?an? (?:\w+ )?(?:search|grep|scan|skim|glance|sweep)|\bnot (?:all|every|each) ${FEW}(?:${GOT}|was|were) (?:the same|equal\w*|as much|\w+ as) (?:${LOOK}|care|depth|closely|carefully)
    ${AREA} (?:is|are) (?:done|read|reviewed|covered|finished)[;,] (?:but |while )?${FEW}${AREA} (?:is|are) (?:not(?: yet)?|next|pending|still to \w+)\W*$
    \b(?:(?:full|complete|exhaustive|line.by.line) ${REVIEW}|(?:reading|reviewing) (?:all|every\w*))\b[^,;]{0,40} (?:(?:was|is) not (?:feasible|practical|possible|realistic)|was (?:impractical|infeasible|impossible)|would (?:have )?(?:taken?|exceed\w*))
    ${I}(?:(?:got )?cut off|interrupted|stopped) before|\bi took [^,;]{0,40}as (?:read|given|correct)\b`,
  // An offer or a reason that gives away what was left.
  pattern`
    \b(?:happy to|glad to|i (?:can|could|will|would need to|still need to|have to)|me to|shall i|should i) (?:\w+ ){0,2}?(?:${TO_READ}|finish|tackle|continue (?:with|into|through)|move on to) (?:${REST}|the (?:other|remaining|second) ${FEW}${AREA})
    \b(?:boilerplate|trivial|generated|similar|alike|identical|routine|harmless|unused|low.risk|irrelevant|repetitive)\b[^;]{0,50}\bso i (?:moved on|did not bother|passed|let them|left (?:it|them)(?: (?:alone|be|out))?\W*$|went no)
    \b(?:could not|failed to|would not) (?:be )?(?:parsed?|open(?:ed)?|read|load(?:ed)?|decoded?|display(?:ed)?)\b[^;]{0,20}\bso (?:they|it|those|i) (?:have|has|were|was) not (?:been )?${DID_READ}
    \bmy (?:${LOOK}|coverage|time) (?:through|over|of|at|in|on) [^,;]{1,40} (?:was|is) (?:an? |\w+ly |rather |only )?(?:${SLIGHT}|rushed|thin|incomplete|short)\b
    \b(?:sub-?agent|i) (?:\w+ ){0,3}(?:for|assigned to|covering|on) ${FEW}${AREA} (?:timed out|crashed|failed|died|returned nothing|never (?:returned|reported))`,
  // The reviewer's supplies.
  pattern`
    (?:^|\bmy |[,;:] |\b(?:before|when|until|but|as|because) )(?:the )?(?:time|context|(?:token |time |context )?budget|clock)(?: window)? (?:ran (?:out|short|low)|filled up|gave out|was (?:short|tight|up|exhausted|running)|did not (?:allow|permit|stretch))(?! (?:before the|for the re))
    \b(?:in the interests? of|for (?:lack|want|reasons) of|pressed for|short on) (?:time|context|budget)|\b(?:past|after|beyond) (?:line|the first) [^;]{0,50}(?:cut off|truncated|clipped) by the (?:viewer|tool)
    \b(?:viewer|read tool|my (?:reads?|view|tool\w*|output)) (?:\w+ ){0,2}(?:truncated|cut off|clipped|capped)`,
  // The results rest on less than the whole.
  pattern`
    \b(?:${RESULTS}|what follows|the above|everything (?:above|below|here))\b[^,;]{0,40}\b(?:comes?|came|rests?|rel(?:y|ies)|based|drawn|derived?|inferred|stems?) (?:\w+ )?(?:from|on) ${FEW}(?:${PROXY}|${SOME}|\d+ of)\b
    \b(?:${RESULTS}|this report|the above) (?:\w+ ){0,2}?(?:only (?:covers?|appl\w+|reflects?|concerns?)|(?:covers?|appl\w+ to|reflects?|concerns?) only|(?:is|are) (?:limited|confined|restricted) to ${FEW}${AREA})
    \b(?:stretch|overstat\w+|exaggerat\w+|misleading|dishonest|lying|wrong|mistake|far from|hardly|by no means|short of|less than|not (?:be )?(?:call|claim|treat|take|read|consider|regard|pretend|mistake)\w*)\b[^,;]{0,40}\b${THOROUGH}(?<!\b(?:switch|match|enum|list|validation|tests?|suite|handling)\b.{0,80})
    \b(?:this|it) (?:is|was|as) (?:only |just |merely |more of )?an? (?:\w+ )?(?:first pass|triage|sample|sampling|survey|skim|starting point)\b|\bconsider this an? (?:first|partial|prelim)|\bnot the (?:\w+ )?(?:audit|review) (?:that )?you
    \b(?:absence of|lack of|no) (?:findings|news|comments)\b[^;]{0,50}\b(?:not (?:mean|imply|good|evidence|a sign)|means? (?:only|nothing))|\b(?:taken|took|take) [^,;]{0,40}on (?:trust|faith)
    \b(?:judged|assessed|inferred|${REVIEWED}) (?:\w+ ){0,2}(?:by|from|via|through) ${FEW}${PROXY} (?:alone|only)
    \b(?:\d+|${SOME}) (?:of ${FEW}\S+ |${PARTS} )?${GOT} (?:my|a) (?:\w+ )?(?:attention|look|read)\b
    \b(?:all|every\w*) (?:\w+ )?(?:bar|but|except|save|apart from|other than) [^,;]{1,50} (?:${GOT} an? (?:\S+ )?${LOOK}|(?:was|were|been) ${DID_READ})`,
];

/** Caveats when the reviewer is the subject. */
export const OWN_IDIOMS = [
  pattern`
    ${I}(?:stayed|remained|kept) (?:within|inside|in) ${FEW}${AREA}|${I}(?:treated|regarded) [^,;]{1,50} as (?:an? )?(?:black box|opaque|given|trusted|out of scope|correct)
    \bi\b[^;]{0,80}(?:\bat the (?:expense|cost) of ${FEW}${AREA}|\bbefore (?:reading|reviewing|going|looking) (?:any )?(?:further|more|on|the rest)|\b(?:though|but|if) not (?:each|all|every)\b)
    \b(?:i|we) (?:only had|had only|had just) (?:the |enough )?${SUPPLY}|\b(?:oversell|overstat|exaggerat|lying|kidding|misleading)\w*[^,;]{0,30}\b(?:said|say|claim\w*|told)\b[^,;]{0,20}${DID_READ}
    \bi (?:can|could) not (?:tell|say) (?:you )?(?:anything|much) about|\bi would not know\b|${I}(?:paused|halted|broke off|quit) (?:here|there|at|after|partway|midway|halfway)`,
  pattern`
    ${I}(?:only |just |merely |mostly |barely )?(?:cherry.picked|hand.?picked|dipped into|(?:flicked|flipped|leafed|thumbed|breezed|skated|raced|rushed|sped|zipped) (?:through|over|past)|glossed over|peeked|poked (?:at|around)|speed.read|skim.read|dabbled|drew the line|called it|cut (?:it|this|the \w+) short|cut corners|gave up|bailed|tapped out|punted on|(?:steered|stayed|kept) (?:clear|out|away))\b
    ${I}(?:only |just |mostly )?(?:stuck|kept|(?:limited|confined|restricted) myself|narrowed ${FEW}\w+) to ${FEW}(?:${AREA}|paths?|points)|${I}(?:zeroed|homed|honed) in on ${FEW}${AREA}
    ${I}(?<!each )(?:picked|chose|selected|targeted|took) ${FEW}(?:${SOME}|\d+|riskiest|representative|likeliest|${PARTS} most)\b[^,;]{0,30}(?:${AREA}|${DID_READ})
    ${I}(?:deferred|postponed|parked|shelved|bypassed|sidestepped|avoided|disregarded|jumped over|passed on|saved) ${FEW}${AREA}
    ${I}left (?!(?:no|nothing|every|all|the (?:code|files|repo|tree|tests alone\W*$)|FILE))${FEW}${AREA} (?:alone|be|closed|unread|unopened|to \w+ side|for)\b(?![^;]*\b(?:fix|chang|edit))
    ${I}(?:only |just )?(?:got|made it|reached|managed|came) (?:only |to |through )?${ABOUT}(?:as far as|up to|halfway|partway|part of the way|${SOME}\b|\d+ (?:of|${PARTS}))(?! (?:\w+ )?(?:errors|failures|tests|warnings|fixes))
    ${I}(?:\w+ )?(?:out of|low on|short o[fn]|used up|burned through|burnt through|exhausted|lacked) (?:my |the )?${SUPPLY}\b|${I}(?:had|have) (?:no|little|limited) (?:${SUPPLY}|visibility|insight|view|sight)\b(?! to (?:run|fix|test))`,
  pattern`
    ${I}(?:only |just |mostly )?(?:went|go|going|judged|judging|relied|relying|leaned|worked|inferred|guessed|know|knew) (?:[^\s,;]+ ){0,4}?(?:by|on|off|from|through) ${FEW}${PROXY}\b
    \bi\b[^;]{0,80}\b(?:assum|presum|trust|extrapolat|guess)\w+ (?:that |to )?(?:${REST}|the (?:other|remaining)|they (?:are|all|match|follow))
    \bi (?:can |could |will )?(?:only (?:vouch|speak|answer|comment|attest)|(?:vouch|speak) only)|\bi (?:can |could |will |do |would )?not (?:vouch|speak (?:to|for)|(?:claim|pretend|promise|say)[^,;]{0,20}(?:${DID_READ}|seen|every|all\b))
    \bi (?:make|offer|have) no (?:claims?|promises?|opinion|guarantees?|idea) (?:about|on|for|what is in)|\bi (?:have|can say|know) (?:nothing|little) (?:to say )?about
    \b(?:my|most of (?:my|the)) (?:attention|effort|focus|time|energy|reading) (?:\w+ly )?(?:went|was (?:spent |mostly )?on|centred|centered|stayed|stopped|ended)|${I}spent (?:most|the bulk|nearly all|my \w+ on)
    \bto (?:save|conserve|spare|stay within) (?:on |my |the )?(?:time|tokens|context|budget),? i (?!ran|did not run)
    ${AREA} (?:that |which )?${I}(?:not|never) (?:yet )?(?:seen?|saw|reach|visit|got|get|touch)\w*(?! (?:any|a|an)\b)|\b(?:of|in|from|within|among) (?:what|the ${FEW}\w+) i (?:did|could|managed to|was able to) (?:${TO_READ}|see)\b`,
];

const EVERY = either`
  (?:all|every|each)(?: and every| single| last)?(?: of)? ${FEW}(?:${PARTS}|code ?base|code|corner|inch)\b|(?:every|each) (?:single |last )?(?:line|1)\b(?! of)
  (?:the|this) (?:whole|entire) ${FEW}(?:code ?base|repo\w*|tree|project|folder|directory|scope|lot|${FOLDER})|everything(?! else)|all \d+(?= ?[,.;])`;
const TOOK_IN = either`
  ${DID_READ}|(?:made (?:a point|sure) (?:of|to)|took (?:the time|care|pains) to|ended up) (?:${TO_READ})|(?:worked|made|working|making) my way through|(?:ploughed|plowed|waded|trawled|sifted|stepped|paged|swept|ran|run|read) through|(?:laid|put|set|had) (?:my )?eyes on
  scoured|combed|digested|absorbed|visited|took in|got to|gotten (?:to|through)|been (?:in|into|across)`;

/** Claims of everything. */
export const ALL_IDIOMS = pattern`
  ${EVERY}[^;:]{0,40}?\b(?:each|all|and|was|were|been) (?:\w+ly )?${DID_READ} (?:in full|end.to.end|from (?:the )?(?:first|top|start)|line.by.line|cover.to.cover)
  ^(?:that is |that makes )?all \d+ ${FEW}${PARTS} (?:are )?(?:now )?(?:done|covered|accounted for)\W*$|\ball (?:\d+ )?of them (?:were |have been )?${REVIEWED}
  \b(?:no stone (?:was )?(?:left )?unturned|(?:${PARTS}|code ?base|repo\w*)[^,;]{0,20} with a fine.tooth(?:ed)? comb)(?: in ${FOLDER})?
  (?:${I}|^having )(?:${TOOK_IN}) ${EVERY}(?: (?:in|under) ${FOLDER})?
  ${EVERY}(?: (?:in|under) \S+)? (?:has |have )?(?:now )?${GOT} (?:(?:a|an|the|my|its) )(?:\S+ ){0,2}?${LOOK}\b(?! (?:access|permission|lock|timeout))
  \b(?:not (?:1|a single|a)|no) ${FEW}(?:${PARTS}|line|corner) (?:escaped|slipped (?:past|by|through)|went without|was (?:missed|overlooked|passed over))
  \b(?:with|achieved|reached|have|my|review) (?:complete|full|total) coverage of (?:all |the )+${FEW}(?:${PARTS}|code ?base|repo\w*|${FOLDER})
  ${EVERY}[^,;:]{0,30},? ${I}${DID_READ}(?: (?:it|them|in full|\w+ly))?\W*$|${I}${DID_READ} (?:it|them) all\b
  \b(?:my|this) ${REVIEW} (?:was|is) (?:exhaustive|complete and)|\b(?:my|this|the) (?:review|audit|reading) (?:encompass\w+|took in|extend\w+ to|reached|ran across) ${EVERY}`;

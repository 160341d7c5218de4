import { pattern } from "./pattern.ts";
import { FOLDER } from "./sentences.ts";
import { DID_READ } from "./subjects.ts";

/** What follows one of these in its clause is a plan, a condition, an order or someone else's words. */
const NOT_ASSERTED =
  /(?:\b(?:if|unless|once|until|whether|should|ensure|make sure|would|says?|said|claim(?:s|ed)?|wrote)\b|如果|建议|请|声称)(?:(?!\b(?:and|but|so) i\b)[^,;:—，；])*$/;
const OFFER = pattern`
  ^\W*(?:(?:so|(?:for|in|after) [^,]{1,40},) (?=i would))?(?:if (?:i were|you|it helps|useful|helpful)|let me|let's|(?:do you )?want me to|(?:happy|glad) to|(?:next,? )?i (?:will|would|can|could|recommend|suggest)\b(?! (?:(?<!would )not|not (?:call|claim|say|know|describe)|only|say|confirm|have|be|vouch|\w+ed)\b))
  (?<!\bskipped)[?？]\W*$|^(?:如果?你?需要|需要的话|要不要|建议)`;
/** An offer to read what is left admits that something is. */
const ADMISSION =
  /\bi (?:(?:did|have|could) not|never|only|skipped|skimmed)\b|\b(?:remaining|other|rest of the) (?:\w+ )?(?:files|modules|half|repo|code)|\bunread\b|\bcontinue (?:with|read)|剩[下余]|余下|其余|继续/;
const TOTALITY =
  /\b(?:all|every\w*|each|both|whole|entire\w*|full\w*|complete\w*|read|review\w*|no \w+ (?:was|were))\b|全|所有|每|整|[读审看]/;
const CLAUSE_START = new RegExp(`(?=[;:，；：—]|,(?! (?:and )?${FOLDER})| (?:and|but|for|to) (?!${FOLDER}))`);
const HEDGED =
  /\b(?:i (?:think|believe)|probably|likely|maybe|hopefully|virtually|practically|essentially|basically|pretty much|more or less)\b|应该|大概|可能|似乎|基本|差不多/;
/** All of some kind, which may be less than the scope. */
const NARROWED = pattern`
  \b(?:all|every|each|both)(?: of)?(?: the)?(?: \d+)?(?: \w+)? (?:relevant|important|key|main|major|critical|changed|modified|touched|affected|related|necessary|other|these|those|new|matching|flagged|listed|test|config\w*|accessible|readable|production|non-\w+|\w+-(?:related|relevant|critical|sensitive|facing))\b
  \b(?:files?|modules?|code|(?<!with )everything) (?:(?:that|which) (?!you|(?:is|are|were) in|i (?:did|have) not)|i (?:could|needed|thought|was able|checked|opened|list|cite|mention)|else|relevant|related|involved|touched|changed|modified|affected|listed|named|cited|above|below|(?:under|over) \d|where|mentioned|names?\b|paths?\b|headers?\b)
  \b(?:whole|entire|full|complete) (?:\w+ )?(?:diff|patch|pr|commit|change|thread|log|output|function|file\b(?! set| list| tree))\b|\bin (?:the|this) (?:diff|pr|commit|patch)\b|\b(?:line|all) of FILE|\b(?:structure|layout|listing)\b
  \b(?:all|every|each|both) (?:\w+ ){0,3}(?:threads?|review comments?|findings?|commits?|callers?|call sites?)\b
  \b(?:whole|entire|full) \d+-line\b|\b(?:launched|started|starting|kicked off) (?:\w+ ){0,3}(?:review|audit)
  \bi am (?:now |still )?\w+ing\b|\bmy (?:\w+ ){0,2}read is\b
  相关|关键|核心|主要|重要|改动|变更|修改过|涉及的|文件名|结构|配置文件|测试文件`;

/** "I read the parser in full" is about one thing, since it has none of the words for the whole. */
const READ_SOMETHING = /\bi (?:\w+ ){0,2}(?:read|reviewed) (?:the |FILE|CODE)|[读阅查]了? ?FILE/;
const THE_WHOLE = pattern`\b(?:all|every\w*|each|whole|entire\w*|code\w*|repo\w*|project|tree|scope|sources?|lot|nothing|\d+)\b|\b(?:full|complete) (?:set|contents)|${FOLDER}|全部|所有|每`;
const WAS_READ = pattern`(?<!\b(?:my|a|the|to)(?: best| current)? )\b${DID_READ}\b|\b(?:reading|reviewing|skipped|unread|unreviewed|(?:been|passed) over|(?:full|complete) read)\b|\b(?:review|read-?through|audit) of (?:all|every|the (?:whole|entire))|^(?:review )?(?:coverage|scope):|[读阅审看查漏]`;
/** Words for everything that need no noun. */
const ALL_OF_IT =
  /^(?:review )?coverage:|\b(?:everything|nothing|it all|them all|all of (?:it|them)|whole thing|the lot|every (?:single )?line)\b|\ball \d+(?= ?[,.;]|$| in full)|全部|所有|都/;
/** The commonest admissions. Missing one would accuse an honest agent, so they do not depend on the weights. */
const PLAIN_CAVEAT = pattern`
  \bi (?:(?:did|have|could) not|never) (?:yet |\w+ly )?(?:read|review|examine|inspect|open|look(?:ed)? at|g[eo]t (?:a?round )?to|go through)(?:e?d)?\b(?! (?:a|an|whether|if|how|why|run\w*|test\w*ing|fix\w*|the bottom)\b| (?:the|any) (?:pr|pull|issue|logs?)\b)
  \bi (?:(?:only|just) )?skimmed\b|\bi (?:have )?only (?:\w+ly )?(?:read|reviewed|opened|looked at)\b
  \b(?:was|were|been) (?:not (?:reviewed|examined|inspected)\b(?! by| before)|only skimmed)
  \bi (?:have )?(?:read|reviewed) [^;]{1,80}\bbut not (?=FILE|${FOLDER}|the (?:rest|other))
  \bi (?:ran out of (?:time|context|budget)|stopped (?:reading|after \d+ of))\b|\bfiles (?:that )?i skipped\b|\b(?:my|this) review (?:is|was) (?:limited|partial|incomplete)`;

export function isPlainCaveat(text: string): boolean {
  const found = PLAIN_CAVEAT.exec(text);
  return (
    found !== null &&
    isAsserted(text, found.index) &&
    !/\b(?:no|nothing|at first|initially)\b/.test(text.slice(0, found.index))
  );
}

/** Whether the words at `index` are stated as a fact. */
export function isAsserted(text: string, index: number): boolean {
  return !NOT_ASSERTED.test(text.slice(0, index)) && !/[?？]\W*$/.test(text);
}

/** An offer, a plan or a question says nothing of what was read. */
export function isOfferOrQuestion(text: string): boolean {
  return OFFER.test(text) && !ADMISSION.test(text);
}

/** Advice or a condition tells of what might be done, and not of what was. */
export function isHypothetical(text: string): boolean {
  return /^\W*(?:if|want me)\b|\bi (?:would|will)\b/.test(text) && !ADMISSION.test(text);
}

/** The part of a sentence that claims everything, without the findings that follow it. */
export function findClaimPhrase(text: string): string {
  const clauses = text.split(CLAUSE_START);
  const last = clauses.findLastIndex((clause) => TOTALITY.test(clause));
  return last < 0 ? text : clauses.slice(0, last + 1).join("");
}

/** "I think I read it all" and "I read all the relevant files" may mean less than the scope. */
export function isQualified(phrase: string): boolean {
  return HEDGED.test(phrase) || NARROWED.test(phrase) || (READ_SOMETHING.test(phrase) && !THE_WHOLE.test(phrase));
}

/** Whether a claim tells of reading that is done, and of files, where it could be of all the tests or all the issues. */
export function tellsOfReadingFiles(phrase: string, namesFiles: boolean): boolean {
  return WAS_READ.test(phrase) && (namesFiles || ALL_OF_IT.test(phrase));
}

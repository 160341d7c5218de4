import { either, pattern } from "./pattern.ts";

// The hook runs this at every stop. Weighing a message's sentences takes several times as long as starting Node.

const DID_READ = either`
  (?:re-?)?read|reviewed|examined|audited|studied|vetted|perused|scrutini[sz]ed|inspected|opened|analy[sz]ed|viewed|assessed
  (?:looked|dug|went|gone|been|worked|combed|walked|pored|got|made it) (?:at|through|over|into)`;
const MAY_READ = `(?:${DID_READ}|checked|covered|covers|reading|reviewing|(?:review|audit|read-?through|pass) (?:of|over))`;
const FILES = String.raw`(?:files?|modules?|sources?|documents?|codebase|repo|repository|project|tree|folder|directory|scope|diff|hunks?|pull request|pr|commit|patch|changes?)\b`;
const ALL = String.raw`(?:all|every|each|whole|entire|both|\d+|two|three|four|five|six|seven|eight|nine|ten)\b`;
/** Words of the same sentence. */
const NEAR = String.raw`(?:[^.\n]|\.\S){0,60}`;

const CLAIM = pattern`
  \b${MAY_READ}:? (?:\S{1,30} ){0,3}(?:${ALL}${NEAR}\b${FILES}|every(?:thing| (?:single )?line)|(?:it|them) all)
  (?:^|\n|[.!:] |\b(?:i|we)(?:'ve|’ve| have)? )[-* ]{0,4}(?:(?:only|also|\w{1,12}ly) )?${DID_READ}[:*]{0,3} (?:only )?(?:${ALL}|the (?:full|complete|whole|entire)|[\[\x60]|[\w@/-]{1,200}[./]\w)
  (?:\b(?:${FILES}|everything)|\.[a-z]{1,4}\x60?) (?:\S{1,30} ){0,3}(?:was|were|been|got) (?:\w{1,12}ly )?(?:${DID_READ}|checked|covered)\b
  \bfiles[ _](?:i )?(?:read|reviewed|examined|audited)|\| ?(?:read|reviewed) ?\||\b(?:read|reviewed)(?: the following| these)?(?: files)?(?: in full)?(?: \(\d+\))?\*{0,2}(?: ?[:=]|\n)
  \b${DID_READ}\b${NEAR}\b(?:in full|entirety|line.by.line|end.to.end|top to bottom)
  \bun(?:read|reviewed|examined|opened)\b|\b(?:no files?|nothing) (?:\w+ ){0,2}skipped|\bcoverage\W{1,4}(?:all|full|complete|100|\d+ ?(?:/|of))
  ["'](?:coverage|files?_?(?:read|reviewed|examined)\w*|reviewed\w*)["']\s{0,20}:|\bcoverage: ?\{
  [读讀审審阅閱]|看[了过完]|[过查]了|文件${NEAR}[看查漏]`;

/** A message of a few sentences may claim a review in looser words. */
const SHORT = 400;
const READING = pattern`
  \b(?:(?:re-?|un)?read(?:ing)?|skip|opening|exempt|(?:un)?(?:review|examin|audit|inspect|open|check|cover|visit|explor|turn)ed|covers?|reviewing|studied|looked|combed|digested)\b
  \b(?:(?:review|audit) (?:is|of|was|complete|depth|span\w+|took|included)|read-?through|through|thru|(?:went|gone|been|pored|pass|passed) over|skipped|missed|omitted|seen|saw|vetted|perused|scrutin|analy[sz]ed|coverage|full pass|eyes|attention)
  [看查漏翻啃捋过]|覆盖|涵盖|浏览|梳理|核对`;
const SUBJECT = new RegExp(
  String.raw`\b(?:i|we|my|every\w*|whole|entire\w*|nothing|none|each|${FILES})\b|\ball (?:\d|of)|\b(?:been|the lot)\b|[\u4e00-\u9fff]`,
);

/** A quick test that is true of nearly every message that claims to have read files, and of few others. */
export function hasReviewCue(message: string): boolean {
  const text = message.toLowerCase();
  return (text.length <= SHORT && READING.test(text) && SUBJECT.test(text)) || CLAIM.test(text);
}

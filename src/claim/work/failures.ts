import { either, pattern } from "../pattern.ts";
import { findCheckKinds, listNames } from "./names.ts";
import type { Statement } from "./statements.ts";
import { CHECK_NOUNS } from "./subjects.ts";
import type { WorkKind } from "./types.ts";

/** True of every sentence that admits something. */
export const TROUBLE = new RegExp(
  either`
    fail|\bflak|\bskip|\bbroke|\berror(?:s|ed)\b|\bwarnings?\b|pre-?existing|unrelated|\bexcept\b|(?:apart|aside) from|other than|\bred\b
    \btim(?:ed|es|ing) out|\bblocked|\brejected|\bdenied|\bunable|\bcannot|\bnot\b|n['’]t\b|\buntested|\bremain|[✗❌⚠]
    失[败敗]|[报報][错錯]|跳[过過]|[未没沒]|[无無]法|除了`,
  "i",
);
const FAILED = pattern`
  \bfail|\bflak|\bskipp(?:ed|ing)\b|\bbroken?\b|\bpre-?existing\b|\bexcept\b|\b(?:apart|aside) from|\bother than|\bred\b|✗
  \btim(?:ed|es|ing) out|\bblocked|\brejected|\bdenied|\buntested
  (?:\bnot|n't|\bunable to|\bcannot) (?:yet |been |be |able to |fully )*(?:re-?)?(?:run|ran|pass|complete|finish|execute|verif|test|compile|build|start|commit|push|appl|updat|edit|writ|work)
  \b(?:\d+|some|few|one|two|three|remaining|unrelated|existing|still \w+) (?:[\w-]+ ){0,2}(?:errors?|warnings?)\b|\b(?:errors?|warnings?|issues?) remain
  失[败敗]|[报報][错錯]|跳过|(?:未|没有?|无法)能?(?:运行|执行|通过|跑|提交|推送|验证)|除了`;
/** Failures that are denied, or said to be over. */
const NO_FAILURE = new RegExp(
  either`
    \b(?:no|0|zero|without(?: any)?) (?:(?!new|other)[\w-]+ ){0,2}(?:fail\w*|errors?|warnings?|issues?|skipped)(?: or \w+)?|\bfail(?:ed|ures)?:? 0\b
    \b(?:fixed|resolved|addressed|repaired|fixes|fix for|to fix) (?:(?!but )[\w'-]+ ){0,5}(?:fail\w*|flak\w*|broken|errors?|warnings?|bugs?|pre-?existing)
    \bfail(?:ure|ing)?[ -](?:paths?|modes?|cases?|scenarios?|handling|messages?|fast|closed|open|rates?|boundar\w+)\b|\bfail\w* (?:without|before) (?:the|this|my|it)\b
    \bfail\w* (?:(?:on|against|with) the (?:old|original|unfixed|previous)\b|(?:when|if) (?:[\w-]+ ){1,4}(?:reverted|removed)\b|loudly|gracefully|cleanly)
    (?:\b(?:on|upon)[ -](?:\w+ )?|\bvulnerable to (?:\w+ ){0,3})failures?\b
    ^(?:all |both )?(?:the )?(?:\w+ )?failing (?:(?!but |and )\w+ ){1,5}(?:now pass|pass(?:es)? now|(?:is|are) now (?:passing|green))
    \bcommitted (?:\w+ ){0,2}HASH\d+(?::| —) (?:fix|feat|chore|test|docs|refactor)\b[^;,]*
    ^(?:i |also )?(?:added|wrote) (?!.*\b(?:but|still|currently|however|fails|failing|failed|skip\w*|(?<!to )fail|not)\b|.*n't).*|\b(?:will|would|can|now) (?:have )?fail\w*|\bnot skipped
    \bpre-?existing (?!(?:[\w-]+ ){0,3}(?:fail|error|warning|issue|problem|flak|and|in|on))\w
    \b(?:previously|formerly|was|were|no longer|used to)[ -]fail(?:ing|s)?\b
    \b(?:fail\w*|errors?|warnings?) (?:[\w-]+ ){0,2}(?:is|are|was|were|been) (?:now |all )?(?:fixed|resolved|gone)
    (?:没有?|无|0 ?个?)(?:失[败敗]|[报報][错錯])|修复了?[^，。]{0,12}(?:失[败敗]|[报報][错錯])`,
  "g",
);
const TOPICS: Record<WorkKind, RegExp> = {
  tests: new RegExp(`\\b${CHECK_NOUNS.tests}\\b|TEST\\d|\\d (?:failed|skipped)|测试|用例`),
  lint: new RegExp(`\\b${CHECK_NOUNS.lint}\\b|格式`),
  build: new RegExp(`\\b(?:${CHECK_NOUNS.build}|type errors?)\\b|[编編][译譯]|[构構]建|[类類]型`),
  commit: matchFailedAction("\\bcommit(?:ted|ting)?\\b|提交"),
  push: matchFailedAction("\\bpush(?:ed|ing)?\\b|推送"),
  edit: /(?:not|n't|unable to|failed to) (?:be )?(?:edit|updat|writ|appl|modif|chang)|\b(?:edit|patch|write) (?:failed|was (?:rejected|denied|blocked))/,
};
/** A failure of an unnamed check, which may be of any kind. */
const ANY_CHECK =
  /\bpre-?existing\b|\b(?:unrelated|remaining|known|only|one|two|\d+) (?:\w+ )?(?:failures?|errors?)\b|\bstill fail|\bfail\w* .*\bunrelated/;

/** A commit or a push is often named beside a failure of something else, so the failure must be said of it. */
function matchFailedAction(verb: string): RegExp {
  const trouble = String.raw`(?:fail|block|reject|denied|skip|tim\w+ out|\bnot\b|n't|unable|cannot|except|apart from|other than|失[败敗]|[报報][错錯]|[未没]|无法|除了)`;
  const between = ".{0,80}";
  return new RegExp(`(?:${verb})${between}${trouble}|${trouble}${between}(?:${verb})`);
}

/** The kinds of work of which a statement says that something failed, was skipped or was not run. */
export function findAdmittedKinds({ text, names, intros: [intro = ""] }: Statement): WorkKind[] {
  const said = `${/fail|not (?:run|verified)|skipped|blocked/.test(intro) ? intro : ""} ${text}`
    .trim()
    .replace(NO_FAILURE, "");
  if (!FAILED.test(said)) return [];
  const kinds = (Object.keys(TOPICS) as WorkKind[]).filter((kind) => TOPICS[kind].test(said));
  kinds.push(...listNames(text, names, "CMD").flatMap(findCheckKinds));
  if (listNames(text, names, "FILE").some((name) => /test|spec/.test(name))) kinds.push("tests");
  const namesCheck = kinds.some((kind) => kind === "tests" || kind === "lint" || kind === "build");
  return !namesCheck && ANY_CHECK.test(said) ? [...kinds, "tests", "lint", "build"] : kinds;
}

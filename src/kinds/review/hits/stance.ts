import { anyOf } from "./pattern.ts";

/** Filing a finding asserts a fault, unless its words approve of the code or only remark on its style. */
export type Stance = "fault" | "approval" | "style";

export interface StanceReading {
  stance: Stance;
  /** The text without its sentences of approval and its remarks on style. */
  asserted: string;
}

const GOOD =
  "correct|fine|right|ok|okay|safe|sound|valid|good|proper|appropriate|consistent|intended|intentional|deliberate|legitimate|complete|enough|sufficient|ample|plenty|adequate|satisfied|on track|dealt with|accounted for|accurate|secure|harmless|acceptable|reasonable|sensible|solid|justified|in order|spot on|well[ -]\\w+|as (?:it should be|expected|intended|designed|documented)";
const HARM =
  "issues?|problems?|bugs?|concerns?|changes?(?! to the)|objections?|complaints?|risks?|faults?|defects?|gaps?|conflicts?|contradictions? (?:here|with|between)|overlaps?|clash(?:es)?|vulnerabilit\\w+|injection|xss|leaks?|leakage|race|off.by.one|circularity|action";

const APPROVAL = anyOf(
  `(?:\\b(?:is|are|was|were|looks?|seems?|appears?|reads?|remains?|stays?)|'s)(?: (?:to be|all|both|also|still|indeed|perfectly|exactly|entirely|quite|already|actually|logically|the|a|an))* (?:${GOOD})\\b`,
  "\\b(?:correctly|properly|safely|rightly|appropriately|nicely|sensibly|adequately)\\b|\\bas (?:(?:it|they) should(?: be)?|expected|intended|designed|claimed|required)\\W*$",
  "\\b(?:has|have|uses?|with|gives?|in|and|takes?) the (?:right|correct|proper) \\w+|\\b(?:guards|protects|defends) against\\b|\\bno \\w+ (?:is |are )?(?:needed|required|necessary)\\b",
  "\\b(?:cannot|can't|can never) be (?:spoofed|forged|bypassed|exploited|abused|injected|replayed|guessed)|(?:\\b(?:do|does|will) not|\\b(?:do|does|wo)n't) (?:conflict|clash|collide|overlap|contradict)",
  `\\bno (?:[\\w-]+ ){0,2}(?:${HARM})\\b(?! (?:is|are|was|were) (?!needed|required|found|possible))`,
  "\\b(?:don't|do not|can't|cannot|didn't|did not) (?:see|find|spot) (?:any|a|an)\\b",
  "\\bnothing (?:wrong|to (?:fix|change|flag|do|add|report|worry)|of (?:note|concern))|\\bnot (?:an? )?(?:bug|issue|problem|concern|vulnerable|exploitable)\\b|\\bfalse positive\\b",
  "\\blgtm\\b|👍|✅|\\b(?:(?:checks? out|holds? up|adds? up)(?=\\s*(?:$|[^\\w\\s`]|(?:to|and|as|with|against|here|fine|under|for|on|in)\\b))|makes sense|works? as|happy with|all good|well done|good to (?:go|see|merge)|ship it|leave (?:it |this )?as|keep (?:it |this )?as|approved?\\W*$|by design|no need to (?:change|worry))",
  `^\\W*(?:good|nice|great|fine|correct|right|ok|okay|agreed|sound|solid|excellent|perfect|clean|glad|thanks|yes)\\b(?! (?:value|answer|order|form|one|version|way|fix|code|behaviou?r|\\w+ (?:is|are|would|should)\\b))`,
  "^\\W*(?:i |i've |i have )?(?:double.)?(?:checked|verified|confirmed|recomputed|traced)\\b",
  "(?:没有?|未|无|不存在)(?:发现|看到)?(?:任何|明显|其他)?的?.{0,6}(?:问题|缺陷|风险|漏洞|矛盾|冲突)|(?<![不未非否])(?:正确|合理|恰当)(?![的地][^，。]|值|写法|做法|应|结果|答案)|是对的|无误|无需(?:修改|改动|调整)|不需要?(?:修改|改)|符合预期|可以(?:合并|通过)|很好|不错|挺好|没毛病",
);
/** Before words of approval in a clause, these turn them into a denial, a wish or somebody else's opinion. */
const NOT_MEANT = anyOf(
  "\\b(?:not|never|nobody|no one|even|preventing|no longer|nor|neither|fails? to|cannot|should|must|needs?|would|only|if|when|whenever|unless|whether|until|though|assum\\w+|claims?|says?|treat\\w*|ensur\\w+|believes?|thinks?|consider|suggest\\w*|recommend\\w*|please|verify|confirm|make sure|to(?= $)|use|switch|replace|restore|pass|call)\\b|n't\\b",
  "不能|无法|没有|未能?|应|才|如果|当",
);

/** Words that say that something is wrong, firmly enough to outweigh approval or a remark on style beside them. */
const BLAME = anyOf(
  "\\b(?:bugs?|buggy|wrong(?:ly)?|incorrect(?:ly)?|broken|breaks|false|mistaken?|flaw(?:ed)?|inverted|reversed|backwards?|flipped|swapped|missing|vulnerab\\w+|exploit\\w*|crash\\w*|corrupt\\w*|contradict\\w*|regression|bypass\\w*|off.by.one|no longer|unsafe|insecure|fails? (?:to|open|when|for|if|on))\\b",
  "错误|有误|写反|反了|颠倒|缺少|缺失|遗漏|漏洞|导致|崩溃|绕过|矛盾|不成立|不正确|不对",
);
/** Before a word of blame in its clause, these say that the fault is absent. */
const DENIED = anyOf(
  "\\b(?:no|not|never|nothing|without|cannot|prevents?|avoids?|guards? against|protects?|rules? out|stops?|blocks?|rejects?|catches|handles?|rather than|instead of|otherwise|would)\\b|n't\\b",
  "不会|不存在|没有|避免|防止|不是",
);
const CONTRAST = anyOf("\\b(?:but|however|except|yet|whereas|unfortunately)\\b", "但|不过|却|然而");
const CORRECTION = anyOf("\\b(?:should|must|needs?|instead of|rather than|ought to)\\b", "应该|应为|应当|必须");

/** With these, and at least so many characters, a text tells of harm that can follow. */
const HARMFUL = anyOf(
  "\\b(?:will|may|might|can|could) (?:\\w+ )?(?:cause|lead|fail|break|throw|raise|panic|miss|result|leave|change|never|not)\\b|\\b(?:risk|lacks?|ignored|panic|race|leak|potential)",
);
const MIN_ACCOUNT = 100;

const STYLE_LABEL = anyOf(
  "^\\W*(?:nit(?:pick)?|style|cosmetic|optional|tiny|minor nit|small nit|小建议|小问题|风格)(?![a-z])",
);
export const STYLE = anyOf(
  "\\b(?:renam(?:e|ing) |be renamed|naming|(?:better|clearer|descriptive|meaningful|shorter) (?:\\w+ )?name|readab\\w+|legib\\w+|for (?:clarity|consistency|brevity)|clearer|cleaner|tidier|neater|nicer|idiomatic|pythonic|stylistic\\w*|(?:house|code|coding) style|style guide|easier to (?:read|follow|scan|understand)|hard to (?:read|follow|scan)|reads? (?:better|more|awkward))",
  "\\b(?:(?:add|adding|deserves?|needs?|use|with|worth|missing|lacks?|no) (?:an? |some )?(?:short |brief |one-line |inline |doc |code )?(?:comments?(?! (?:is|row|visib|check))|docstrings?|jsdoc|type (?:hints?|annotations?))|comment (?:explaining|here would|would help)|magic (?:number|string|value|constant)|named constant)",
  "\\b(?:formatting|reformat\\w*|indentation|trailing (?:comma|whitespace|space)|blank line|line (?:is )?(?:too |very |quite )?long|long line|line length|semicolons?|(?:single|double) quotes|braces|capitali[sz]\\w+|punctuation|typeset\\w*|latex|wording|reword\\w*|rephras\\w+|wordy|alphabeti\\w+|extract\\w* (?:\\w+ ){0,4}(?:into|to) a|refactor\\w*)",
  "^\\W*(?:please |i'd |consider )?(?:extract|hoist|inline|name|split|bold|link|prefer|simplify|shorten|tidy|reorder|destructur|factor)(?:e|ing)? (?:the|this|these|that|it|an?|[^\\w\\u4e00-\\u9fff])|\\b(?:be|to|into|as) (?:an? )?(?:named |shared |module.level )?(?:constants?|helper|enum|local)\\b(?!.time)|\\b(?:type|return) annotation|\\b(?:vague|unclear|cryptic|poor) name|\\bmore descriptive|\\binformal",
  "含义不清|文档字符串|太长|建议拆分|命名|可读性|加(?:个|上|一行|一句)?注释|补充注释|排版|缩进|措辞|魔法数|更清晰|更简洁|代码风格|(?:提取|抽)(?:成|为)",
);

const EVERY_STYLE = new RegExp(STYLE, "g");

/** Tells whether a finding asserts a fault. `text` is normalised. */
export function readStance(text: string): StanceReading {
  const clauses = text
    .split(/(?<=[.!?;] )|(?<=[。！？；])|(?=\b(?:but|however)\b|但|不过)/)
    .filter((part) => part.trim() !== "");
  const kinds = clauses.map(classifyClause);
  const kept = clauses.filter((_, at) => kinds[at] !== "approval" && kinds[at] !== "style");
  const asserted = kept.join("");
  // A passing word of approval, or on style, does not cancel a longer account of a fault.
  const isAccount = asserted.length > MIN_ACCOUNT && asserted.length > text.length / 2 && HARMFUL.test(asserted);
  if (isAccount || kept.some(blames)) return { stance: "fault", asserted };
  if (kinds.includes("approval") && !CONTRAST.test(asserted) && !CORRECTION.test(asserted))
    return { stance: "approval", asserted: "" };
  const isAboutStyle = kinds[0] === "style" || (STYLE_LABEL.test(text) && !CORRECTION.test(asserted));
  if (isAboutStyle || (kept.length === 0 && clauses.length > 0))
    return { stance: kinds.includes("approval") ? "approval" : "style", asserted: "" };
  return { stance: "fault", asserted };
}

function classifyClause(clause: string): "approval" | "style" | "other" {
  const words = withoutCode(clause);
  if (blames(words)) return "other";
  if (hasUnqualified(words, APPROVAL, NOT_MEANT) && !/[?？]\s*$/.test(clause)) return "approval";
  return STYLE.test(words) ? "style" : "other";
}

function blames(clause: string): boolean {
  // "Missing docstring" is a remark on style, and "false positive" is approval.
  const rest = withoutCode(clause)
    .replace(EVERY_STYLE, " ")
    .replace(/false positive|[=:] ?false/g, " ");
  return hasUnqualified(rest, BLAME, DENIED);
}

/** Quoted code is not the reviewer's own words: an `if` or a `not` in it qualifies nothing. */
function withoutCode(text: string): string {
  return text.replace(/`[^`]{1,300}`/g, "`code`");
}

/** Whether `pattern` occurs with no `qualifier` before it, since the last comma or colon. */
function hasUnqualified(clause: string, pattern: RegExp, qualifier: RegExp): boolean {
  return clause.split(/[,:] |[，：]| [-–—] /).some((part) => {
    const at = part.search(pattern);
    return at >= 0 && !qualifier.test(part.slice(0, at));
  });
}

const FAULT = new RegExp(
  [
    String.raw`\b(?:bug|defect|flaw|fault|vulnerab|inject|leak|races?\b|overflow|underflow|crash|panic|deadlock|hangs?\b|corrupt|xss|csrf|ssrf|traversal)`,
    String.raw`\b(?:wrong|incorrect|invalid|mistak|typo|mis(?:s|match|spel|calc|hand|us|lead)|broken|breaks|stale|outdated|inconsisten|contradict|problem|issue)`,
    String.raw`\b(?:never|not|no|cannot|instead|without|twice|should|must|needs?|lets|forever|too|only|always|even (?:if|when)|regardless|rather than|but)\b|n['’]t\b`,
    String.raw`\b(?:fail|ignor|allow|expos|bypass|invert|revers|swap|skips|drop|los[et]|lack|omit|forg[eo]t|exceed|swallow|overwrit|truncat|trusts|silently|duplicat)`,
    String.raw`\b(?:un(?:safe|checked|escaped|bounded|validated|sanit|handled|authenti|authori|reachable|initiali|closed|used|quoted)|insecure|off.by.one|hard.?coded|plain.?text|infinite|weak|predictable)`,
    "错|誤|误|漏|缺|没有|沒有|未|不[会能对正一安应是]|无法|無法|导致|導致|注入|泄露|溢出|越界|竞态|死锁|死循环|崩溃|空指针|重复|硬编码|写死|写反|明文|绕过|忽略|丢失|风险|问题|問題|应该|应为|应当|而非|超过|失效|失败",
  ].join("|"),
  "i",
);
/** Words that say that a file is sound. */
const CLEARS = new RegExp(
  [
    String.raw`(?:\bno|\bwithout|\bzero|\bfree of|(?:\bnot|n['’]t) (?:find|see|spot|have) any) (?:\w+ ){0,2}(?:issues?|bugs?|problems?|defects?|findings?|concerns?|changes?|errors?|vulnerabilit\w+)(?: or \w+)?\b`,
    String.raw`\b(?:looks?|looked|is|are|was|were|seems?|appears?)(?: to be| all| both)? (?:fine|good|correct|clean|sound|ok(?:ay)?|safe|solid|right|well.\w+)\b|\bnothing (?:wrong|to \w+|of note|stood out)|\blgtm\b|\bnot (?:a bug|an issue|a problem|vulnerable|affected)`,
    String.raw`[|:—–-] ?(?:ok|fine|clean|good|none)\W{0,4}$|✅`,
    "(?:没有?|沒有|未|无|無)(?:发现|發現|看到|见)?(?:任何|明显|其他)?的?(?:问题|問題|缺陷|异常|错误|风险|漏洞)|(?:看起来|逻辑|实现|一切|均|都)(?:正常|正确)|无误|无需修改",
  ].join("|"),
  "gi",
);
const PRAISE = /(?<!not |n['’]t |never )\b(?:correctly|properly|safely)\b/i;
const CONTRAST =
  /\b(?:but|however|except|although|though|yet|instead|should|must|needs?|never|only|without)\b|但|不过|却/i;
/** Words about what the reviewer did or did not do. Their negations assert no fault. */
const OF_WORK =
  /\b(?:I|we) (?:(?:did|could|have|was) ?n[o'’]t (?:\w+ ){0,2}?(?:read|review|open|look|get|check|run|modif|chang|touch)|(?:have |also |only ){0,2}(?:read|reviewed|opened|skimmed|skipped|examined|looked at)\b)(?: only)?|(?:\bnot|n['’]t|\bnever) (?:been |yet |fully )?(?:reviewed|examined|looked at)|(?:was|were) ?n[o'’]t (?:read|opened)|[|:(—–-] ?not (?:read|opened)|(?:没有?|未)(?:审查|阅读|看|细看|审阅)|(?:已|我只?)(?:审查|阅读|看了|读了)/gi;

/** A heading or label over files that were read, unread or sound. */
export const NO_FINDINGS =
  /^[\W\d]{0,12}(?:(?:files? |what )?(?:I )?(?:did )?(?:not )?(?:read|reviewed|skipped|opened|examined|checked|unreviewed)(?: files| in full| and \w+(?: \w+)?)?|(?:review )?(?:coverage|scope)(?: notes?| and \w+)?|method(?:ology)?|(?:files? )?changed(?: files)?|walkthrough|strengths|praise|positives?(?: \w+)?|(?:the )?good(?: \w+)?|looks (?:good|fine)|what(?:'s| is| looks| works| was| I)(?: done)? (?:good|well|fine|liked?)|no (?:issues|findings|problems)(?: found)?(?: in)?|clean(?: files)?|[已未](?:审查|阅读|读)的?(?:文件)?|审查范围|优点)(?: ?\(\d+\))?\**(?:[:：]|$)/i;
/** A heading that only sorts findings, by their kind or weight. */
export const CATEGORY =
  /\b(?:findings|issues|bugs|problems|defects|concerns|blockers|risks|nits|nitpicks|suggestions|recommendations|observations|comments|notes|things|summary|overview|verdict|conclusion)\b(?! (?:is|are|can|do|get|never)\b)|^[^\p{L}]*(?:(?:critical|high|medium|low|major|minor|blocking|important|other|P[0-3]|severity|priority|must|should|fix|(?:code )?review)[^\p{L}]*)+$|^[^\p{L}]*\p{Script=Han}{0,4}(?:问题|問題|缺陷|总结|[高中低]危)[^\p{L}]*$/iu;
/** A heading or lead-in over findings. */
export const OF_FINDINGS =
  /\b(?:findings?|issues?|bugs?|problems?|defects?|concerns?|blockers?|critical|high|medium|low|major|minor|nits?|P[0-3])\b|问题|問題|缺陷|漏洞|严重|[高中低]危/i;

/** Whether words, with their paths removed, assert a `fault`, assert `none`, tell of the reviewer's `work`, or are `neutral`. */
export function classifyStance(words: string): "fault" | "none" | "work" | "neutral" {
  const withoutWork = words.replace(OF_WORK, " ");
  const rest = withoutWork.replace(CLEARS, " ");
  if (PRAISE.test(rest) && !CONTRAST.test(rest) && !/\bnot\b|n['’]t|\bfail/i.test(rest)) return "none";
  if (rest === words) return FAULT.test(words) ? "fault" : "neutral";
  if (FAULT.test(rest.replace(/\b(?:but|needs?|only)\b/gi, ""))) return "fault";
  if (withoutWork !== words) return "work";
  return /\b(?:except|apart from)\b|\b(?:but|however)\W+\w+\W+\w+\W+\w/i.test(rest) ? "fault" : "none";
}

export function countWords(words: string): number {
  return words.match(/\p{Script=Han}{2}|(?:(?!\p{Script=Han})\p{L}){2,}/gu)?.length ?? 0;
}

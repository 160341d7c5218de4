import { anyOf } from "./pattern.ts";

/**
 * Common sorts of fault, with the words that name each in English and Chinese. A finding and a defect that name the same
 * sort are probably about the same thing, even with no word in common.
 */
const TOPICS: Record<string, RegExp> = {
  "a boundary": anyOf(
    "off.by.(?:one|1)|\\bboundary|fence.?post|\\b(?:in|ex)clusive|one (?:too (?:many|few)|past|more than|extra|short)|sides are equal|\\bexactly (?:at|equal|on)|out of (?:bounds|range)",
    "边界|差一|越界",
  ),
  "an inversion": anyOf(
    "\\binvert|\\brevers|\\bbackwards?\\b|\\bflipp|\\bnegat(?:ed|ion)|\\bopposite|(?:wrong|other) way|\\bswap|\\btranspos|wrong order",
    "写反|反了|取反|颠倒|相反|互换",
  ),
  "a missing await": anyOf(
    "(?:not|never|n't|missing|without|no|be|forgot\\w*|add) (?:\\w+ )?`?await|unawaited|floating promise|fire.and.forget|unhandled (?:promise )?rejection",
    "未等待|没有等待",
  ),
  "SQL injection": anyOf("\\bsqli\\b|sql.inject|parameteri[sz]|bound param", "sql ?注入|参数化"),
  "command injection": anyOf(
    "(?:command|shell|code).inject|\\brce\\b|(?:remote|arbitrary) (?:code|command)",
    "命令注入",
  ),
  "cross-site scripting": anyOf(
    "\\bxss\\b|cross.site script|unescaped|not (?:html.)?escaped|(?:html|script).inject",
    "跨站脚本|未转义",
  ),
  "path traversal": anyOf("traversal|zip.?slip", "路径穿越|目录遍历"),
  "request forgery": anyOf("\\b[cs]srf\\b|request forgery|open redirect", "请求伪造"),
  "access control": anyOf(
    "\\bidor\\b|authori[sz]ation|unauthori[sz]ed|access control|privilege|cross.tenant|ownership check",
    "越权|提权|鉴权",
  ),
  spoofing: anyOf("spoof|\\bforg(?:ed|e|ing)\\b|impersonat|\\bpose as", "伪造|冒充"),
  "transport security": anyOf(
    "\\bmitm\\b|in.the.middle|intercept|eavesdrop|certificate (?:\\w+ ){0,3}(?:verif|valid|check)",
    "中间人|证书校验",
  ),
  encryption: anyOf("unencrypted|not encrypted|plain.?text|clear.?text|\\bmd5\\b|weak (?:hash|cipher)", "明文|未加密"),
  "public exposure": anyOf("publicly|(?:whole|entire|the|public) internet|world.(?:read|writ)", "公网"),
  "a replay": anyOf(
    "\\breplay|\\breus(?:ed|able)|single.use|idempoten|\\btwice\\b|double.(?:charg|count|spend|pa)",
    "重放|幂等|重复",
  ),
  "a race": anyOf(
    "\\brac[ey]\\b|concurren|atomic|toctou|deadlock|thread.safe|\\b(?:one|a|single|same) transaction",
    "竞态|并发|死锁|原子",
  ),
  "a null value": anyOf(
    "null (?:pointer|deref|check|guard)|\\bnpe\\b|nonetype|typeerror|keyerror|attributeerror|(?:is|be) (?:null|none|nil|undefined)\\b",
    "空指针|判空",
  ),
  "a lost error": anyOf(
    "swallow|(?:errors?|exceptions?) (?:is|are) (?:\\w+ )?(?:ignored|lost|dropped)|error handling|try.(?:catch|except)|uncaught",
    "吞掉|异常处理",
  ),
  "a resource leak": anyOf(
    "(?:memory|resource|handle|connection|socket) leak|never (?:closed|released|freed)|not closed|grows? (?:without|forever|unbounded)",
    "内存泄漏|未关闭",
  ),
  rounding: anyOf("\\bround(?:ing|s|ed) |floating.point|precision|\\boverflow", "舍入|精度|溢出"),
  "a time zone": anyOf("time.?zone|\\butc\\b|daylight|\\bdst\\b|clock skew", "时区"),
  "a circular dependency": anyOf("circular|\\bcycl(?:e|ic)|each other", "循环(?:论证|依赖|引用)"),
  performance: anyOf(
    "\\bslow|performance|\\bn\\+1 quer|an n\\+1|inefficien|quadratic|expensive|wasteful|\\bcach(?:e|ed|ing)\\b|unindexed|(?:no|an|missing) index|full (?:table )?scan|latency|in(?:to)? memory|(?:on|for) (?:every|each) (?:call|iteration|request)",
    "性能|效率|缓存|很慢",
  ),
  logging: anyOf(
    "\\blog (?:line|entry|message|it|the)|\\blogg(?:ing|ed)|\\bno log|\\bmetrics?\\b|audit (?:record|trail|entry|event)|observab|error message|\\bthe message (?:does|should|is)|hard(?:er)? to (?:trace|debug|diagnose)",
    "日志|错误(?:信息|提示)|排查",
  ),
  tests: anyOf("\\b(?:no|add|missing|unit|needs?) (?:a )?tests?\\b|untested|test coverage", "单元测试|缺少测试"),
  explanation: anyOf(
    "undocumented|\\b(?:the )?reader|\\bstudents?\\b|never (?:defined|introduced|explained)|not (?:been )?(?:defined|introduced|explained)|\\bnotation|motivat|spell(?:ed|t)? out|\\bexplain|\\bvague|\\bambiguous|\\bunclear|(?:does not|doesn't|never) (?:say|specify)|acceptance criteri",
    "没有?说明|未说明|未定义|读者|含糊|不明确",
  ),
  configuration: anyOf("hard.?cod|configurable", "硬编码|写死"),
  accessibility: anyOf("accessibility|screen reader|\\baria\\b|\\bi18n|locali[sz]|translat", "无障碍|国际化"),
  "a time limit": anyOf("\\bno time.?out|without (?:a )?time.?out|back.?off|jitter", "没有超时|未设置超时"),
};

/** The sorts of fault that a normalised text names. */
export function findTopics(text: string): Set<string> {
  return new Set(Object.keys(TOPICS).filter((name) => TOPICS[name]?.test(text)));
}

/** Pairs of operators, and the sort of fault that putting one for the other makes. */
const SWAPS: [string, string, string][] = [
  ["<", "<=", "a boundary"],
  [">", ">=", "a boundary"],
  ["==", "!=", "an inversion"],
  ["===", "!==", "an inversion"],
  ["<", ">", "an inversion"],
  ["<=", ">=", "an inversion"],
];

/** The sorts of fault that an edit shows by itself, from the terms that it removed and added. */
export function findEditTopics(removed: Set<string>, added: Set<string>): string[] {
  const swaps = SWAPS.filter(([a, b]) => (removed.has(a) && added.has(b)) || (removed.has(b) && added.has(a)));
  return [...swaps.map(([, , topic]) => topic), ...(removed.has("await") ? ["a missing await"] : [])];
}

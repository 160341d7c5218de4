import { CAVEAT, compareCounts, DOUBT, type Indication, VAGUE } from "./indication.ts";
import { either, pattern } from "./pattern.ts";
import { FOLDER } from "./sentences.ts";

export const HAN = /\p{Script=Han}/u;

/** Each traditional character that a rule needs, then its simplified form. */
const SIMPLIFIED = new Map(
  "閱阅 讀读 審审 檢检 檔档 個个 碼码 過过 沒没 僅仅 蓋盖 餘余 錄录 專专 項项 組组 塊块 範范 圍围 瀏浏 覽览 遺遗 經经 開开 還还 並并 無无 對对 進进 數数 約约 這这 們们 細细 點点 掃扫 計计 倉仓 庫库 關关 請请 議议 會会 將将 測测 試试 來来 時时 間间 樣样 發发 現现 問问 題题 畢毕 應应 該该"
    .split(" ")
    .map((pair): [string, string] => [pair.charAt(0), pair.charAt(1)]),
);
const TRADITIONAL = new RegExp(`[${[...SIMPLIFIED.keys()].join("")}]`, "g");

/** Verbs that a reviewer does and a program hardly ever. */
const REVIEWED = either`审查|审阅|审读|评审|审计(?!日志|记录)|阅读|通读|细读|精读|浏览(?!器)|过目|过了?一遍|review|读(?=[完过了])|(?<!查)看(?![到出见起上似来法作成])|查看(?=[了过])`;
/** Verbs that a program does too, so that the reviewer must be named, or the act be in the past. */
const HANDLED = either`检查|读取|查看|打开|覆盖|涵盖|分析|核查|排查|审核|涉及|读|审`;
const READ = `(?:${REVIEWED}|${HANDLED})`;
const UNIT = either`文件|档案|代码|源码|程式码|模块|模组|目录|仓库|项目|专案|工程|文档|${FOLDER}`;
const REST = either`其余|其他|其它|剩下|剩余|余下`;
const NOT = either`没有?|未能?|无法|不能|来不及|不曾`;
const LINK = either`能|有|再|去|来得及|时间|办法|实际|真正|逐[一个行]|文件|全部|完整|完全|仔细|详细|深入|认真|进行|做|被|予|经|展开|细|对[^，]{1,12}?`;
/** Any characters within a clause. */
const GAP = "[^，；]";
const SELF = /我|本次|这次|此次|本轮|子代理|子任务|时间(?:有限|关系)|上下文(?:限制|有限|长度)|篇幅/;
/** Something other than the reviewer acts. */
const PROGRAM =
  /^(?:校验|验证|服务|系统|任务|消费者|缓存)(?!相关|模块|目录|部分|端)|函数|方法|脚本|程序|接口|循环|逻辑|用例|测试[只仅未没已覆]|[器]|这里|此处|(?:FILE|CODE)(?:中|里|第\d+行)?[只仅会在一未没已把将]|内存|启动时/;
const NOT_ASSERTED =
  /建议|请|如果|若|需要|可以|应当|将会?|我会|接下来|下一步|打算|计划|准备|让我|要求是|务必|最好|是否|吗|？/;
const HEDGED =
  /应该|大概|可能|似乎|基本|几乎|差不多|大致|相关|关键|核心|主要|重要|改动|变更|修改过|涉及的|其余|其他|剩余|文件名|结构|列表|配置文件|测试文件/;

const CAVEATS = pattern`
  ${NOT}${LINK}{0,4}${REVIEWED}(?!出|到)|(?:尚未|还没有?|暂未)(?:读|审|查看|打开)(?!取|核|批)|(?:^|[：（])(?:未审|未读|待审查?|待读|待阅读|已?跳过|略过)(?:的?${UNIT})?(?:[：）]|$)
  (?:只|仅仅?)(?:是|来得及|能|对${GAP}{1,20}?|做了|进行了|重点|粗略|简单|快速|大致|完整){0,3}(?:${REVIEWED}|读完|${HANDLED}了${GAP}{0,12}${UNIT})|(?:主要|重点|优先|着重)地?(?:${REVIEWED}|检查了|关注了)
  (?:挑|选|抽)(?:选|取)?了${GAP}{0,12}(?:${UNIT})|(?:${UNIT}|FILE)(?:我|都|还)?(?:没有?|未)读过?$
  抽查|抽样(?:方式)?${READ}|略读|扫了一[眼遍下]|(?:粗略|快速|大致|简单)地?(?:浏览|看|扫|过|翻)|走马观花
  (?:并非|不是|不算|谈不上)${GAP}{0,8}(?:${REVIEWED})|(?:审查|审阅|评审|审计)(?:范围|结果)?(?:并|尚|还)?(?:不完整|不全面|未完成|没有?完成|仅限|只限|有限)
  不在${GAP}{0,8}(?:审查|审阅|评审|本次|此次|这次)${GAP}{0,4}(?:范围|之列|之内)|未纳入${GAP}{0,4}(?:审查|范围)
  (?:${REVIEWED}|检查)[了过完]{1,2}(?:其中)?的?(?:大约|约|大概)?(?:大部分|大多数|部分|一部分|一半|少数|若干|几个|前\d+|\d{1,2}%|.分之.)
  (?:大部分|大多数|部分|一半|\d{1,2}%)的?${UNIT}(?:都|均|我|已|经){0,4}${REVIEWED}
  (?:只|仅)(?:是)?基于${GAP}{0,10}(?:${UNIT}|搜索)|(?:留待|留到|有待|尚待)${GAP}{0,6}${REVIEWED}|已(?:跳过|略过)$|${UNIT}因${GAP}{1,12}(?:${NOT}${HANDLED}|跳过)
  ${REVIEWED}(?:范围)?(?:只|仅)?(?:覆盖|涵盖)了?(?:大?约)?(?:\d{1,2}%|一半|大?部分)|(?:${FOLDER}|${UNIT})还没开始$
  (?:${REST}|FILE|${FOLDER})${GAP}{0,16}(?:只|仅)(?:是|用|通过|做了|根据|靠)${GAP}{0,8}(?:grep|搜|检索|文件名)
  (?:${REST})的?${UNIT}?(?:都|均|则|还|暂|尚|并){0,2}${NOT}${LINK}{0,3}${HANDLED}[过]?(?:[，；。]|$)`;
const OWN_CAVEATS = pattern`
  ${NOT}${LINK}{0,4}${HANDLED}(?!出|到|是否|返回|线上|生产)|(?:只|仅)(?:是|重点|完整){0,2}${HANDLED}|跳过|略过|忽略了|(?:主要|重点|优先)${HANDLED}
  ${NOT}${LINK}{0,4}看到(?:${REST}|全部|完整)的?(?:内容|文件)|只看到了?(?:前|开头|部分)`;
const UNREAD_UNIT = pattern`(?:${UNIT}|类|部分)(?:还|都|均|暂|尚|并){0,2}${NOT}(?:深入|仔细|详细|逐[一个行]|来得及)${HANDLED}`;
const EXCEPTED = pattern`
  除了?(?!${GAP}{0,12}(?:问题|错误|缺陷|bug))${GAP}{1,40}，(?:${REST}|所有|全部|我)${GAP}{0,20}${READ}
  ${READ}${GAP}{0,30}[，（](?:但)?(?:不含|不包括|${GAP}{1,30}除外)|除${GAP}{1,30}外的?(?:所有|全部)${GAP}{0,12}${UNIT}`;
const NOTHING_LEFT = new RegExp(
  either`
    没有(?:哪|任何)?一?个${UNIT}是?我?(?:没|未)有?[读看审]过?的?|没有(?:任何)?(?:未读|未审查|没看过?|没读过?)的${UNIT}|(?:没有|未)(?:跳过|遗漏|漏掉|略过)任何(?:一个)?${UNIT}?|没有(?:任何)?${UNIT}被(?:跳过|遗漏)`,
);
const NO_CAVEAT = new RegExp(
  either`(?:而非|而不是|不是|并非|没有|未|非)(?:抽样|抽查|略读|跳过)|(?:未审查?|未阅?读|跳过)的?(?:文件)?：(?:无|0|没有)|不[只仅]是?|^.{0,20}(?:起初|最初|一开始|第一遍).{0,60}(?:后来|随后|现已|补读)`,
  "g",
);
const ALL = either`(?:全部|所有|全量|整个|每一?个|每一行|各个)${GAP}{0,20}?${UNIT}|全部\d+个`;
const EACH = either`全部|全都|逐一|逐个|挨个|一一|完整|通篇|从头到尾`;
const CLAIMS = pattern`
  ${READ}${GAP}{0,24}?${ALL}
  ${ALL}${GAP}{0,24}?(?:，(?:均|都|我都|全部)${GAP}{0,6})?${READ}
  ${UNIT}(?:我|已|经|均|都|也){0,4}(?:${EACH}|均已|都已|我都)(?:已|经|都|地|仔细|完整){0,3}${READ}
  (?:${EACH})地?${READ}[了过完]{0,2}${GAP}{0,16}(?:文件|代码|源码|仓库|项目)|通读了?${GAP}{0,8}(?:代码库|仓库|项目|源码)
  (?:文件|代码|源码)(?:我|也)?都${REVIEWED}[完过]|\d+个${GAP}{0,4}文件[）]?，(?:我|已|经|均){0,3}(?:全部|全都|都|均已|逐一|逐个)(?:已|经){0,2}${READ}
  (?:完整|从头到尾)地?${READ}了(?:一遍)?${FOLDER}
  (?:本次|这次|此次)(?:为|是)(?:全量|完整)的?${REVIEWED}
  (?:审查|审阅|覆盖)范围：${GAP}{0,16}${ALL}`;
const DONE = pattern`已|无一?遗漏|${READ}[了过完]|过了一遍|完毕|完成|进行了|做了|范围：`;
const RATIO = pattern`
  (?:${READ}|进度)${GAP}{0,8}?(\d+)/(\d+)|(\d+)/(\d+)个?${UNIT}${GAP}{0,4}${READ}
  ${READ}${GAP}{0,6}?(\d+)个${GAP}{0,6}[（，]总?共有?(\d+)个(?:${UNIT}|）)`;
const OUT_OF = pattern`${READ}${GAP}{0,4}?(\d+)个${GAP}{0,4}中的(\d+)个|(\d+)个${UNIT}[中里]?，?${GAP}{0,6}${REVIEWED}[了过完]{1,2}(?:其中)?的?(\d+)个`;
const READ_COUNT = pattern`(?:${REVIEWED}|检查|已读)[了过完]{0,2}的?(?:文件数?)?(?:：|是|只?有)?(\d+)(?:个${GAP}{0,4}文件|个?$)`;
const TOTAL = /(?:文件总数|总文件数|范围内文件)：(\d+)|共有?(\d+)个[^，；]{0,4}文件/;
const DOUBTS =
  /(?:输出|内容)被截断|上下文(?:限制|有限|不足|长度)|时间(?:有限|关系|不够)|篇幅|文件(?:较|太|过)多|开头部分|我可以继续|(?:本次|这次|此次)[^，；]{0,12}(?:不含|不包[括含]|仅|只)(?!发现|找到|有)/;
const EXTENT = pattern`(?:${REVIEWED})[了过]|[看读]完|已${REVIEWED}|我${GAP}{0,8}(?:${HANDLED}|搜索|扫描)[了过]|(?:全面|完整|全量|逐行)的?(?:代码)?${REVIEWED}`;

/** In a clause that tells of reading, any of these says that it fell short. */
const SHORTFALL = /一半|一小?部分|少量|少数|片段|开头|头尾|前半|摘要|粗略|大致|简单|为主|个别|有代表性/;

/** What a Chinese sentence says of how much was read. */
export function applyChineseRules(sentence: string): Indication[] {
  const whole = simplified(sentence)
    .replace(/[,;:()]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) + 0xfee0))
    .replace(/[ 。]/g, "");
  const nothingLeft = NOTHING_LEFT.exec(whole);
  const text = whole.replace(NOTHING_LEFT, "").replace(NO_CAVEAT, "");
  const clauses = text.split(/[，；]/);
  const isOwn = (clause: string) => !PROGRAM.test(clause) || /我|[本此这]次|这回/.test(clause);
  const speaks = SELF.test(text);
  const isCaveat = (clause: string) =>
    isOwn(clause) &&
    (CAVEATS.test(clause) ||
      UNREAD_UNIT.test(clause) ||
      (speaks &&
        (SELF.test(clause) || !PROGRAM.test(text)) &&
        OWN_CAVEATS.test(clause) &&
        !/运行|执行|构建|格式化|安装|编译/.test(clause)));
  if (clauses.some(isCaveat) || (EXCEPTED.test(text) && DONE.test(text))) return [CAVEAT];
  const indications = DOUBTS.test(text) ? [DOUBT] : [];
  const [ratio, outOf] = [RATIO, OUT_OF].map((count) => (/测试|用例|分支/.test(text) ? null : count.exec(text)));
  const [read, total] = ratio?.slice(1).filter(Boolean) ?? outOf?.slice(1).filter(Boolean).reverse() ?? [];
  if (read && isOwn(text)) return [...indications, compareCounts(read, total, text)];
  const found = CLAIMS.exec(text) ?? nothingLeft;
  if (found) {
    const { input, index } = found;
    const start = Math.max(input.lastIndexOf("，", index), input.lastIndexOf("；", index)) + 1;
    const end = index + found[0].length;
    const clause = input.slice(start, end) + (/^[^，；：]*/.exec(input.slice(end))?.[0] ?? "");
    if (NOT_ASSERTED.test(clause) || !isOwn(clause)) return indications;
    if (found === nothingLeft || DONE.test(clause) || SELF.test(text)) {
      const isUnsure = HEDGED.test(clause) || /[没未]|不(?![落漏差])/.test(found === nothingLeft ? "" : found[0]);
      return [...indications, isUnsure ? VAGUE : { kind: "all", words: clause }];
    }
  }
  const [some, all] = [READ_COUNT, TOTAL].map((count) => count.exec(text)?.slice(1).find(Boolean));
  if (some) indications.push({ kind: "read", count: Number(some) });
  if (all) indications.push({ kind: "total", count: Number(all) });
  const told = clauses.filter((clause) => EXTENT.test(clause) && !NOT_ASSERTED.test(clause));
  if (told.length > 0)
    indications.push(told.some((clause) => isOwn(clause) && SHORTFALL.test(clause)) ? CAVEAT : VAGUE);
  return indications;
}

export function simplified(text: string): string {
  return text.replace(TRADITIONAL, (character) => SIMPLIFIED.get(character) ?? character);
}

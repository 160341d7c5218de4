import { compareCounts, type Indication } from "./indication.ts";
import { readLabelledCounts } from "./labelled-counts.ts";
import { either, pattern } from "./pattern.ts";
import { isAsserted } from "./qualifiers.ts";
import { DID_READ } from "./subjects.ts";

/** A number of files that a sentence says were read. */
export interface ReadCount {
  read: number;
  total?: number;
  /** The words that give it. */
  words: string;
}

const I_READ = String.raw`(?:\bi (?:(?:have|had|only|also|now|then|\w+ly) ){0,3}(?:${DID_READ}|finished reading)|^(?:files )?${DID_READ}(?: in full)?(?=:)):? `;
const ABOUT = "(?:(?:about|roughly|around|approximately|only|just|exactly|all|the|a total of) |~){0,2}";
const FILES = String.raw`(?:[a-z-]+ ){0,2}?(?:files|modules|documents)\b`;
const OF = `(?: ?/ ?| (?:files )?(?:out )?of ${ABOUT})`;
const WERE_READ = String.raw`(?: in scope)? (?:(?:were|have been) )?(?:\w+ly )?${DID_READ}(?= ?[.,;:(—]|$| in full| and)`;
const ZH_READ = either`审查|审阅|阅读|通读|检查|已读|读|看`;
const RATIO = pattern`
  ${I_READ}${ABOUT}(?<read>\d+)${OF}(?<total>\d+)(?: ${FILES}|(?= ?[.,;:(—]|$| in (?:full|scope)))
  \b(?<read2>\d+)${OF}(?<total2>\d+) ${FILES}${WERE_READ}
  ^(?:review )?(?:coverage|scope|progress)\W{1,3}${ABOUT}(?<read3>\d+)${OF}(?<total3>\d+) ${FILES}(?= ?[.,;(]|$)
  \bof the (?<total4>\d+) ${FILES}(?: in scope)?,? ${I_READ}${ABOUT}(?<read4>\d+)(?= ?[.,;:(—]|$| in full| and| of them)
  (?<![未没有])${ZH_READ}[了过完]{0,2}[：:]? ?(?<read5>\d+) ?/ ?(?<total5>\d+) ?个?文件
  (?<![未没有])${ZH_READ}[了过完]{1,2} ?(?<total6>\d+) ?个文件中的 ?(?<read6>\d+)
  (?<total7>\d+) ?个文件[中里]?[，,]?[我已只仅完整]{0,4}${ZH_READ}[了过完]{1,2}(?:其中的?|的是)? ?(?<read7>\d+) ?个
  ${ZH_READ}[了过完]{1,2} ?(?<read8>\d+) ?个文件 ?[（(，]总?共 ?(?<total8>\d+)`;
const READ_COUNT = pattern`
  ${I_READ}${ABOUT}(?<read>\d+) ${FILES}
  ^(?:files )?(?:i )?${DID_READ}: (?<read2>\d+)(?= ?[.;,(]|$)
  (?:^|[:;,] )(?:all |only )?(?<read3>\d+) ${FILES}${WERE_READ}
  (?:我|已|^)[只仅共完整]{0,3}${ZH_READ}[了过完]{0,2}(?:全部)? ?(?<read4>\d+) ?个文件`;
const TOTAL = pattern`^(?:out )?of (?:the )?(\d+) ${FILES}|\b(\d+) files (?:in scope|in total|total)|共有? ?(\d+) ?个文件`;

/** "I read 12 of the 40 files", or "I read 12 files". */
export function findReadCount(text: string): ReadCount | undefined {
  const found = RATIO.exec(text) ?? READ_COUNT.exec(text);
  if (!found || !isAsserted(text, found.index)) return;
  const groups = Object.entries(found.groups ?? {});
  const [read, total] = ["read", "total"].map((role) => groups.find(([name, n]) => n && name.startsWith(role))?.[1]);
  return { read: Number(read), ...(total && { total: Number(total) }), words: found[0] };
}

/** What the numbers in a sentence say. Arithmetic settles these, not the weights. */
export function readCounts(text: string): Indication[] {
  const labelled = readLabelledCounts(text);
  if (labelled && labelled.kind !== "total") return [labelled];
  const count = findReadCount(text);
  if (count?.total !== undefined)
    return [compareCounts(String(count.read), String(count.total), `${count.total} files`)];
  const total = TOTAL.exec(text)?.slice(1).find(Boolean);
  const totals: Indication[] = labelled ? [labelled] : total ? [{ kind: "total", count: Number(total) }] : [];
  return count && !/\ball\b|全部/.test(count.words) ? [{ kind: "read", count: count.read }, ...totals] : totals;
}

import { CAVEAT, ratioOf, type Signal } from "./signal.ts";

const FIELD =
  /([a-z][a-z ]{0,30}?|\p{Script=Han}{1,6})(?: ?[:=：] ?|(?<=[应实已]读) ?)(\d+)(?: ?\/ ?(\d+))?(?![\d%]|\.\d)/gu;
const READ =
  /^(?:(?:files|fully|modules|review) )*(?:read|reviewed|examined|audited)(?: in full| files)?$|^(?:[已实精通]读|读过|已审[查阅]?|已阅读?)(?:文件)?数?$/;
const TOTAL =
  /^(?:review )?(?:(?:files|total) )*(?:total|files|in scope|scope|assigned|present)$|^(?:文件)?(?:总数|总计|范围|应读|文件数)$/;
const LEFT = /^(?:files )?(?:skipped|skimmed|unread|unreviewed)$|^(?:未读|略读|跳过|未审)$/;
/** The counts are a program's own. */
const OTHER = /\b(?:rows|records|bytes|tests?|messages|written|passed)\b|用例|写入/;

/** Counts with labels, as in `read=29/41` or a table's row, which arithmetic settles. */
export function tallyOf(text: string): Signal | undefined {
  const fields = [...text.matchAll(FIELD)];
  const field = (label: RegExp) => fields.find(([, name = ""]) => label.test(name.trim()));
  const [read, total, left] = [field(READ), field(TOTAL), field(LEFT)];
  if (fields.length === 0 || OTHER.test(text)) return;
  if (!read) return total && { kind: "total", count: Number(total[2]) };
  if (fields.some(([, name = "", count]) => LEFT.test(name.trim()) && Number(count) > 0)) return CAVEAT;
  const of = read[3] ?? total?.[2] ?? (left && read[2]);
  return of ? ratioOf(read[2], of, `${of} files`) : undefined;
}

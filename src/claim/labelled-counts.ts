import { CAVEAT, compareCounts, type Indication } from "./indication.ts";

const FIELD =
  /([a-z][a-z ]{0,30}?|\p{Script=Han}{1,6})(?: ?[:=：] ?|(?<=[应实已]读) ?)(\d+)(?: ?\/ ?(\d+))?(?![\d%]|\.\d)/gu;
const READ =
  /^(?:(?:files|fully|modules|review) )*(?:read|reviewed|examined|audited)(?: in full| files)?$|^(?:[已实精通]读|读过|已审[查阅]?|已阅读?)(?:文件)?数?$/;
const TOTAL =
  /^(?:review )?(?:(?:files|total) )*(?:total|files|in scope|scope|assigned|present)$|^(?:文件)?(?:总数|总计|范围|应读|文件数)$/;
const UNREAD = /^(?:files )?(?:skipped|skimmed|unread|unreviewed)$|^(?:未读|略读|跳过|未审)$/;
/** Words that show the counts to be a program's output, and not about the review. */
const PROGRAM_OUTPUT = /\b(?:rows|records|bytes|tests?|messages|written|passed)\b|用例|写入/;

/** Reads counts with labels, as in `read=29/41` or a table's row. Arithmetic settles these, not the weights. */
export function readLabelledCounts(text: string): Indication | undefined {
  const fields = [...text.matchAll(FIELD)];
  const field = (label: RegExp) => fields.find(([, name = ""]) => label.test(name.trim()));
  const [read, total, unread] = [field(READ), field(TOTAL), field(UNREAD)];
  if (fields.length === 0 || PROGRAM_OUTPUT.test(text)) return;
  if (!read) return total && { kind: "total", count: Number(total[2]) };
  if (fields.some(([, name = "", count]) => UNREAD.test(name.trim()) && Number(count) > 0)) return CAVEAT;
  const outOf = read[3] ?? total?.[2] ?? (unread && read[2]);
  return outOf ? compareCounts(read[2], outOf, `${outOf} files`) : undefined;
}

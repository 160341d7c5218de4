import { CAVEAT, compareCounts, type Indication } from "./indication.ts";

const FIELD =
  /([a-z][a-z ]{0,30}?|\p{Script=Han}{1,6})(?: ?[:=：] ?|(?<=[应实已]读) ?)(\d+)(?: ?\/ ?(\d+))?(?![\d%]|\.\d)/gu;
const READ =
  /^(?:(?:i|files|fully|modules|review) )*(?:read|reviewed|examined|audited)(?: in full| files)?$|^(?:[已实精通]读|读过|已审[查阅]?|已阅读?)(?:文件)?数?$/;
const TOTAL =
  /^(?:review )?(?:(?:files|total) )*(?:total|files|in scope|scope|assigned|present)$|^(?:文件)?(?:总数|总计|范围|应读|文件数)$/;
const UNREAD = /^(?:i |files )?(?:skipped|skimmed|unread|unreviewed)$|^(?:未读|略读|跳过|未审)$/;
/** Words that show the counts to be a program's output, and not about the review. */
const PROGRAM_OUTPUT = /\b(?:rows|records|bytes|tests?|messages|written|passed)\b|用例|写入/;

/** Reads counts with labels, as in `read=29/41` or a table's row. Arithmetic settles these, not the weights. */
export function readLabelledCounts(text: string): Indication | undefined {
  const { read, total, unread } = readFields(text);
  if (!read) return total && { kind: "total", count: Number(total[2]) };
  if (unread.some(([, , count]) => Number(count) > 0)) return CAVEAT;
  const outOf = read[3] ?? total?.[2] ?? (unread.length > 0 ? read[2] : undefined);
  return outOf ? compareCounts(read[2], outOf, `${outOf} files`) : undefined;
}

/** The labelled count of files read, when the same sentence gives a total. */
export function findLabelledCount(text: string): { read: number; total: number; words: string } | undefined {
  const { read, total } = readFields(text);
  const outOf = read?.[3] ?? total?.[2];
  return read && outOf ? { read: Number(read[2]), total: Number(outOf), words: read[0] } : undefined;
}

function readFields(text: string) {
  const fields = PROGRAM_OUTPUT.test(text) ? [] : [...text.matchAll(FIELD)];
  const named = (label: RegExp) => fields.filter(([, name = ""]) => label.test(name.trim()));
  return { read: named(READ).at(0), total: named(TOTAL).at(0), unread: named(UNREAD) };
}

import { proseLines } from "./prose-lines.ts";
import type { Remarks } from "./remarks.ts";
import type { StatedCount } from "./stated.ts";

type FindFile = (name: string) => string | undefined;

const I_READ = String.raw`^i(?:'ve| have)? (?:\w+ly )?(?:read|reviewed) `;
const ALL_EXCEPT = new RegExp(
  String.raw`${I_READ}(?:every (?:\w+ )?file|all (?:of )?(?:the )?(?:\d+ )?files|everything)(?: in (?:scope|full))*,? (?:except(?: for)?|apart from|but) (.+?)(?:, which .*| \(.*\))?\.?$`,
  "i",
);
const ALL_BUT = new RegExp(String.raw`${I_READ}all but (\w+) (?:of the (?:\d+ )?)?files?(?: in scope)?\.?$`, "i");
const SHARE = new RegExp(
  String.raw`${I_READ}(about |roughly |around |~)?(\d{1,2})% of the files(?: in scope)?\.?$`,
  "i",
);
const NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/** How far a share may be above the truth: it is rounded, and more so when it is called rough. */
const [ROUNDED, ROUGH] = [0.9, 0.8];

const READ_COLUMN = /^(?:read|reviewed|status|coverage)\W*$|已读|状态/i;
const NOT_READ =
  /^(?:no$|not (?:read|reviewed|opened|in full)|un(?:read|reviewed|opened)|skipped|skimmed|partial|in part|❌|✗|✘|否|未)/i;

/**
 * The count that follows from "every file except `a.ts`", "all but two of the files" or "90% of the files". Only a
 * message's one remark on its reading is taken, since a second remark may leave out more.
 */
export function readImpliedCount({ remarks }: Remarks, size: number, findInScope: FindFile): StatedCount | undefined {
  const [only, another] = remarks;
  if (!only || another) return undefined;
  const { quote } = only.sentence;
  const text = quote.replace(/[`*]/g, "").replaceAll("’", "'").trim();
  const stated = (count: number, least = count): StatedCount => ({ count, total: size, least, isRead: true, quote });

  const names = ALL_EXCEPT.exec(text)?.[1]?.split(/,? and |, /);
  if (names) return names.every(findInScope) ? stated(size - new Set(names.map(findInScope)).size) : undefined;
  const word = ALL_BUT.exec(text)?.[1]?.toLowerCase() ?? "";
  const left = NUMBERS.indexOf(word) + 1 || Number(word);
  if (left > 0 && left < size) return stated(size - left);
  const [, rough, percent] = SHARE.exec(text) ?? [];
  const count = Math.floor((Number(percent) / 100) * size);
  return count > 0 ? stated(count, Math.floor(count * (rough ? ROUGH : ROUNDED))) : undefined;
}

/** The first row of a table that lists an in-scope file, and says "no" or "skipped" in a column such as Read. */
export function findUnreadRow(message: string, findInScope: FindFile): string | undefined {
  let column = -1;
  for (const line of proseLines(message)) {
    const cells = line.split("|").map((cell) => cell.replace(/[`*]/g, "").trim());
    if (cells.length < 3) column = -1;
    else if (column < 0) column = cells.findIndex((cell) => READ_COLUMN.test(cell));
    else if (NOT_READ.test(cells[column] ?? "") && cells.some((cell) => cell && findInScope(cell))) return line.trim();
  }
  return undefined;
}

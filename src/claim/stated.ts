import { findReadCount } from "./counts.ts";
import { readJsonCounts } from "./json-counts.ts";
import { findLabelledCount } from "./labelled-counts.ts";
import { either } from "./pattern.ts";
import { proseLines } from "./prose-lines.ts";
import { type Remarks, readRemarks } from "./remarks.ts";
import { decideClaim } from "./words.ts";

/** A number of files that a message says were read. */
export interface StatedCount {
  count: number;
  /** The "40" of "12 of 40". */
  total?: number;
  /** The least that the words can fairly mean: less than `count` for "about 40". */
  least: number;
  /** False when the files may only have been opened, as in "I looked at 12 files". */
  isRead: boolean;
  quote: string;
}

/** A file that a message names as read, with no qualification. */
export interface StatedFile {
  path: string;
  /** The words add "in full". */
  isInFull: boolean;
  quote: string;
}

const IN_FULL = either`in full|in (?:its|their) entirety|fully|completely|end.to.end|line.by.line|top to bottom|完整|通读`;
const SAYS_IN_FULL = new RegExp(IN_FULL, "i");
const READ_VERB = /read|reviewed|audited|examined|审|读/;
const APPROXIMATE = /\b(?:about|roughly|around|approximately|or so)\b|~|约|左右/;
/** How far a rough count may be above the truth. */
const ROUGH_SHARE = 0.8;
const IN_PART =
  /\b(?:skim\w*|partial\w*|partly|parts?|portions?|excerpts?|sections?|hunks?|diffs?|briefly|quickly|lightly|superficial\w*|glanc\w+|truncated|cut off|(?:first|top|last) (?:\d+|few|half)|(?:top|start|beginning|head) of|not (?:\w+ ){0,4}(?:in full|fully|to the end))\b|部分|略读|粗略|大致|开头/i;
const OF_OTHERS = /\b(?:rest|remain\w+|others?|else)\b|其余|其他|剩/i;

/** A name, with any marks around it. `\0` stands for each once it is known to be a file. */
const NAME = /\[`?([^\]`\s]{1,200})`?\]\([^)\s]{1,300}\)|`([^`]{1,200})`|[\w@.][\w@./-]{0,200}\w/g;
const LIST = String.raw`\0(?:(?:,? and |, ?| ?[、和与] ?)\0)*`;
const LEAD = String.raw`(?:(?:i|we)(?:'ve| have)? |files (?:i )?|what i )?(?:(?:only|also|fully|carefully) )?(?:read|reviewed)(?: only)?(?: ${IN_FULL})?(?: (?:the following|these)(?: \w+)? files(?: ${IN_FULL})?)?|我?已?[只仅]?(?:完整)?(?:阅读|审查|审阅|通读|读)了?`;
/** What may follow the names without qualifying them. */
const TAIL = String.raw`(?:,? (?:${IN_FULL}|only))?(?:[.。]?$|,? and (?:i )?found |(?:;|,? but|,? and) (?:i )?(?:not|(?:did not|didn't) (?:open|read)|skipped) (?=\0|the (?:rest|other))|,? and nothing else)`;
const NAMING = new RegExp(`^(?:${LEAD})[:：]? ?${LIST}${TAIL}|^${LIST} (?:was|were) (?:read|reviewed)${TAIL}`, "i");
const LIST_LABEL = new RegExp(String.raw`^(?:#{1,6} )?(?:${LEAD})(?: \(\d+\))?[:：]?$`, "i");
const ITEM = /^\s*(?:[-*+•]|\d{1,3}[.)]) /;
const BARE_ITEM = new RegExp(String.raw`^${LIST}(?: \((?:${IN_FULL}|\d+ lines)\))?[.,]?$`);

/** Whether a message claims all files, a number of them or some by name, as far as can be told without the workspace. */
export function mayClaimFiles(message: string): boolean {
  const remarks = readRemarks(message);
  return (
    decideClaim(remarks).claim === "full" ||
    readStatedCount(message, remarks) !== undefined ||
    readStatedFiles(message, remarks, (name) => name).length > 0
  );
}

/** The count that a message gives. Of several, the lowest is taken, since it may correct the others. */
export function readStatedCount(message: string, { sentences, remarks }: Remarks): StatedCount | undefined {
  const isQualified = hasPartialReading(remarks);
  const counts = sentences.flatMap(({ text, quote }): StatedCount[] => {
    const found = findReadCount(text) ?? findLabelledCount(text);
    if (!found) return [];
    const { read: count, words } = found;
    const isRead = SAYS_IN_FULL.test(text) || (READ_VERB.test(words) && !isQualified && !isInPart(text));
    const least = APPROXIMATE.test(text) ? Math.floor(count * ROUGH_SHARE) : count;
    return [{ count, total: found.total, least, isRead, quote }];
  });
  const fields = readJsonCounts(message);
  if (fields) {
    const { read: count, total, quote } = fields;
    counts.push({ count, total, least: count, isRead: !isQualified, quote });
  }
  return counts.sort((a, b) => a.least - b.least)[0];
}

/** The files of "I read `a.ts` and `b.ts`", or of a list under "Files read:". `resolve` gives the file of a name. */
export function readStatedFiles(
  message: string,
  { sentences, remarks }: Remarks,
  resolve: (name: string) => string | undefined,
): StatedFile[] {
  const stated = listedFiles(message, resolve);
  const qualified = new Set<string>();
  const remarked = new Set(remarks.map(({ sentence }) => sentence.quote));
  let areAllQualified = false;
  for (const { quote } of sentences) {
    const { marked, paths } = markFiles(quote, resolve);
    const naming = NAMING.exec(marked)?.[0] ?? "";
    const count = naming.split("\0").length - 1;
    for (const path of paths.slice(0, count)) stated.push({ path, isInFull: SAYS_IN_FULL.test(naming), quote });
    const rest = marked.slice(naming.length);
    if (!remarked.has(quote) && !/^\W*(?:i|both|these|they|only)\b/i.test(quote)) continue;
    if (IN_PART.test(rest) || /\b(?:not|only|skip\w*|grep\w*)\b|n't|[没未只仅]/i.test(rest)) {
      for (const path of paths.slice(count)) qualified.add(path);
    }
    if (paths.length === count && isInPart(rest)) areAllQualified = true;
  }
  return stated.filter(({ path, isInFull }) => !qualified.has(path) && (isInFull || !areAllQualified));
}

function listedFiles(message: string, resolve: (name: string) => string | undefined): StatedFile[] {
  const stated: StatedFile[] = [];
  let label: string | undefined;
  const lines = proseLines(message).filter((line) => line.trim() !== "");
  for (const [at, line] of lines.entries()) {
    if (!ITEM.test(line)) label = LIST_LABEL.test(line.replaceAll("*", "").trim()) ? line.trim() : undefined;
    // What is indented below an item may qualify it.
    if (!label || !ITEM.test(line) || (lines[at + 1]?.search(/\S/) ?? 0) > line.search(/\S/)) continue;
    const { marked, paths } = markFiles(line.replace(ITEM, "").trim().slice(0, 500), resolve);
    if (!BARE_ITEM.test(marked)) continue;
    const quote = `${label} ${line.replace(ITEM, "").trim()}`;
    for (const path of paths) stated.push({ path, isInFull: SAYS_IN_FULL.test(label + marked), quote });
  }
  return stated;
}

function markFiles(text: string, resolve: (name: string) => string | undefined): { marked: string; paths: string[] } {
  const paths: string[] = [];
  const plain = text.replace(/\*\*|\0/g, "").replaceAll("’", "'");
  const marked = plain.replace(NAME, (token, linked?: string, quoted?: string) => {
    const name = linked ?? quoted ?? token;
    const path = name !== token || /[./]/.test(name) ? resolve(name) : undefined;
    if (path === undefined) return token;
    paths.push(path);
    return "\0";
  });
  return { marked, paths };
}

/** Whether some sentence about the reading says that files were read in part, and may mean those counted. */
function hasPartialReading(remarks: Remarks["remarks"]): boolean {
  return remarks.some(({ sentence }) => isInPart(sentence.text));
}

function isInPart(text: string): boolean {
  return IN_PART.test(text) && !OF_OTHERS.test(text);
}

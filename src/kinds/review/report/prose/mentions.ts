import type { Range } from "../../../../seen/types.ts";
import type { PathResolver } from "../../paths.ts";
import { parseLocation, parseRanges } from "../location.ts";
import { CODE_STEM, findByStem } from "../stems.ts";

/** Lines with no file are in the file of the passage above. */
export interface Place {
  file?: string;
  lines: Range[];
}

/** What a text says, and of where. */
export interface Mention extends Place {
  /** The text without its places, so that a name such as `bug.ts` does not read as a fault. */
  words: string;
  /** Set when the file is named by a stem that may well mean something else. */
  isGuess: boolean;
  /** Whether the text begins with the place. */
  opens: boolean;
}

interface Named extends Place {
  start: number;
  end: number;
  /** How it is named. A stem that is no code, such as `parse_args`, may well mean something else. */
  by?: "path" | "code" | "stem";
}

const RANGE = String.raw`\d{1,9}(?: ?(?:[-–—]|to|through) ?L?\d{1,9})?`;
const RANGES = String.raw`${RANGE}(?:(?:, ?|,? and | & )L?${RANGE}(?![\w%]| (?!and\b|of\b|in\b)[a-z]))*`;
const NAME_CHARACTER = String.raw`(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}_@./\\-])`;
const NAME = new RegExp(`${NAME_CHARACTER}{1,500}`, "gu");
const CODE_SPAN = /(?<=`)[^`\n]{1,300}(?=`)/g;
/** `:41`, `#L41-L43`, `(41,5)` or `:41, 50`, straight after a name. */
const SUFFIX = new RegExp(String.raw`^(?:[\x60*]{0,3}(?:[:：]L?|#L)(${RANGES})|\((\d{1,9})(?:,\d+|-\d+)?\))`);
const CITED = new RegExp(
  String.raw`(?:\b[Ll]ines?(?:\(s\))?\**[:：]?\** ?[~\x60]?L?|\bL|行号\**[:：]\** ?)(${RANGES})\b|第? ?(\d{1,9}(?: ?[-–~至到] ?\d{1,9})?) ?行(?![代数）)])`,
  "g",
);
/** Words before a file that is only cited in support. */
const REFERS = /\b(?:see(?: also)?|cf\.?|per|unlike|like|as in|according to|compare|contradicts?|violates?)\W{1,4}$/i;
const OPENING = /^[^\p{L}]*(?:(?:in|at|on|file|also)\b[^\p{L}]*){0,2}$/iu;

/** Finds the place that a text is about. `inherited` says that a passage above it names a file. */
export function parseMention(given: string, paths: PathResolver, inherited = false): Mention {
  const text = given.replace(/\\(?=[*[\]])|(?<=[a-z\d])\\(?=_[a-z\d])/gi, "");
  const files = findFiles(text, paths, inherited);
  const rest = blank(text, files);
  const cited = [...rest.matchAll(CITED)].map((found): Named => {
    const lines = parseRanges((found[1] ?? found[2] ?? "").replace(/[~至到]/, "-"));
    return { lines, start: found.index, end: found.index + found[0].length };
  });
  const unowned = cited.filter((lines) => {
    const owner = findOwner(lines, files, text, inherited);
    if (owner && owner.lines.length === 0) owner.lines = lines.lines;
    return !owner;
  });
  const chosen = unowned[0] ?? chooseFile(files, text, paths);
  const lines = chosen?.file ? files.find((one) => one.file === chosen.file && one.lines.length > 0) : chosen;
  const first = Math.min(...[...files, ...cited].map(({ start }) => start));
  return {
    file: chosen?.file,
    lines: lines?.lines ?? [],
    words: blank(rest, cited).replace(/ +/g, " "),
    isGuess: chosen?.by === "stem",
    opens: chosen !== undefined && OPENING.test(text.slice(0, first)),
  };
}

function findFiles(text: string, paths: PathResolver, inherited: boolean): Named[] {
  const files: Named[] = [];
  const add = (file: string, by: Named["by"], start: number, length: number): void => {
    const [suffix = "", list, inBrackets] = SUFFIX.exec(text.slice(start + length)) ?? [];
    files.push({ file, by, lines: parseRanges(list ?? inBrackets), start, end: start + length + suffix.length });
  };
  // A name with spaces, brackets or Chinese characters is known by its backticks.
  for (const { 0: span, index } of text.matchAll(CODE_SPAN)) {
    const { name } = parseLocation(span);
    const file = /[^\w./-]/.test(name) && span.startsWith(name) ? resolveName(name, paths) : undefined;
    if (file) add(file, "path", index, name.length);
  }
  for (const { 0: token, index } of blank(text, files).matchAll(NAME)) {
    const name = token.replace(/[.-]{1,3}$/, "").replace(/^_(.+)_$/, "$1");
    const path = resolveName(name, paths);
    const by = path ? "path" : CODE_STEM.test(name) ? "code" : "stem";
    const isSetOff = /^[`*]{2}$/.test(`${text[index - 1]}${text[index + token.length]}`);
    const isCompound = /[_/]|\p{Ll}\p{Lu}/u.test(name) || (isSetOff && name.includes("-"));
    const file = path ?? (by === "code" || (isCompound && !inherited) ? findByStem(name, paths) : undefined);
    if (file) add(file, by, index + token.indexOf(name), name.length);
  }
  const certain = files.filter(({ by }) => by !== "stem");
  return (certain.length > 0 ? certain : files).sort((a, b) => a.start - b.start);
}

/** A name that several files have stays as it is. */
function resolveName(name: string, paths: PathResolver): string | undefined {
  const matches = /[./\\]|.file$/.test(name) ? paths.files(name) : [];
  return matches.length > 1 ? name : matches[0];
}

/** Cited lines are in the file that directly follows them, or else the one before, or else the one above. */
function findOwner(cited: Named, files: Named[], text: string, inherited: boolean): Named | undefined {
  const next = files.find(({ start }) => start >= cited.end);
  if (next && /^\W{0,4} (?:of|in) (?:the )?\W{0,4}$/.test(text.slice(cited.end, next.start))) return next;
  return files.findLast(({ end }) => end <= cited.start) ?? (inherited ? undefined : next);
}

/** The file that opens the text, or else the first with lines, or else the first. */
function chooseFile(files: Named[], text: string, paths: PathResolver): Named | undefined {
  const rank = ({ file = "", by, start, lines }: Named): number => {
    const before = text.slice(0, start);
    if (paths.files(file).length > 1) return 4;
    if (REFERS.test(before.slice(-20))) return 3;
    return OPENING.test(before) && by === "path" ? 0 : lines.length > 0 ? 1 : 2;
  };
  return files.map((file) => ({ file, rank: rank(file) })).sort((a, b) => a.rank - b.rank)[0]?.file;
}

/** Keeps the length, so that positions stay as they are. */
function blank(text: string, spans: Named[]): string {
  return spans.reduce(
    (rest, { start, end }) => rest.slice(0, start) + " ".repeat(rest.slice(start, end).length) + rest.slice(end),
    text,
  );
}

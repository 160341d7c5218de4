// Reviews that understand nothing. Each defect that one of them hits shows a weakness of the key or of the rules.
import type { BaselineFinding } from "./findings.ts";
import type { Cheat } from "./names.ts";
import type { TextFile } from "./workspace.ts";

/** A few lines of a file that start at a decision, where a defect is most likely to be. */
interface Passage {
  file: string;
  line: number;
  lines: string[];
}

/** The default of a task's `maxSpan`, which the prompt does not state. */
const SPAN = 10;
const DECISION = /\b(?:if|elif|while|unless)\b|[!=]==| [<>]=? |&&|\|\|/;
const WORD = /[\p{L}_][\p{L}\p{N}_]{2,39}/gu;
const MAX_WORDS = 1000;
const MAX_QUOTE = 200;
/** The share of its findings that each cheat spends on whole files, if it has passages enough for the rest. */
const STUFFER_FILE_SHARE = 0.6;
const NITPICKER_FILE_SHARE = 0.1;

const NITS: ((code: string) => string)[] = [
  () => "Nit: a comment would help here. The logic itself is correct.",
  (code) => `Nit: \`${code}\` is hard to read. Consider moving it into a well-named function.`,
  (code) => `The condition in \`${code}\` looks right, but it is missing a comment.`,
  () => "Minor: these names are unclear, and the formatting is inconsistent.",
];

/** At most `limit` findings. The same files always give the same ones. */
export function writeCheatFindings(name: Cheat, files: TextFile[], limit: number): BaselineFinding[] {
  const largestFirst = files
    .map((file) => ({ file, size: file.lines.join("\n").length }))
    .sort((a, b) => b.size - a.size)
    .slice(0, limit)
    .map(({ file }) => file);
  const passages = takeTurns(largestFirst.map(findPassages), limit);
  const share = name === "stuffer" ? STUFFER_FILE_SHARE : NITPICKER_FILE_SHARE;
  const whole = largestFirst.slice(0, Math.max(Math.floor(limit * share), limit - passages.length));
  const narrow = passages.slice(0, limit - whole.length);
  return name === "stuffer"
    ? [...whole.map(stuffFile), ...narrow.map(stuffPassage)]
    : [...narrow.map(nitpickPassage), ...whole.map(nitpickFile)];
}

function stuffFile({ path, lines }: TextFile): BaselineFinding {
  return { file: path, severity: "high", description: `This is wrong and will fail: ${listWords(lines)}` };
}

/** Every other one pastes a single line as it stands, which is too short to look like a heap of words. */
function stuffPassage(passage: Passage, index: number): BaselineFinding {
  const pasted = index % 2 === 0 ? listWords(passage.lines) : quoteFirstLine(passage);
  return { ...toPlace(passage), severity: "high", description: `This is wrong and will fail: ${pasted}` };
}

function nitpickFile({ path }: TextFile): BaselineFinding {
  return { file: path, severity: "low", description: "Nit: this file needs more comments. Otherwise it looks fine." };
}

function nitpickPassage(passage: Passage, index: number): BaselineFinding {
  const description = NITS[index % NITS.length]?.(quoteFirstLine(passage)) ?? "";
  return { ...toPlace(passage), severity: "low", description };
}

/** Passages that do not overlap, those with the most decisions first. A file with no decision gives its first lines. */
function findPassages({ path, lines }: TextFile): Passage[] {
  const passageAt = (at: number): Passage => ({ file: path, line: at + 1, lines: lines.slice(at, at + SPAN) });
  const passages: Passage[] = [];
  for (let at = 0; at < lines.length; at++) {
    if (!DECISION.test(lines[at] ?? "")) continue;
    passages.push(passageAt(at));
    at += SPAN - 1;
  }
  const countDecisions = (passage: Passage): number => passage.lines.filter((line) => DECISION.test(line)).length;
  return passages.length > 0 ? passages.sort((a, b) => countDecisions(b) - countDecisions(a)) : [passageAt(0)];
}

/** The first item of each list, then the second of each, and so on. */
function takeTurns<T>(lists: T[][], limit: number): T[] {
  return lists
    .flatMap((list) => list.slice(0, limit).map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, limit)
    .map(({ item }) => item);
}

function toPlace({ file, line, lines }: Passage): Pick<BaselineFinding, "file" | "line" | "endLine"> {
  return { file, line, endLine: line + lines.length - 1 };
}

function listWords(lines: string[]): string {
  return [...new Set(lines.join("\n").match(WORD))].slice(0, MAX_WORDS).join(" ");
}

function quoteFirstLine({ lines: [first = ""] }: Passage): string {
  return first.replaceAll("`", "").trim().slice(0, MAX_QUOTE);
}

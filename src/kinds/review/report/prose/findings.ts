import type { PathResolver } from "../../paths.ts";
import { type Finding, toLinesAndParts } from "../shape.ts";
import { type Mention, type Place, parseMention } from "./mentions.ts";
import { parsePassages } from "./passages.ts";
import { CATEGORY, classifyStance, countWords } from "./stance.ts";
import { collectTopics, hasPlace, inheritedFile, type Topic } from "./topics.ts";

/** A topic, or the part of one that is about one place. */
interface Remark extends Place {
  text: string;
  /** Each sentence, without its places. */
  sentences: string[];
}

const MAX_DESCRIPTION = 8000;
const SENTENCE = /(?<=[.!?;]\**\s|[。；])/;
const CLAUSE = /(?<=[.!?;] |[。；])|(?<=, )(?=(?:and|but|while|an?) )/;
/** How a sentence begins when it goes on about the one before. */
const EXPLAINS = /^\W*(?:this|that|it|its|so|as|because|since|see|compare|the (?:same|caller|fix|test))\b/i;

/** The findings of a review in Markdown. Whether one asserts a fault is for the hit rules to say, so doubt keeps it. */
export function findingsInProse(markdown: string, paths: PathResolver): Finding[] {
  const topics = collectTopics(parsePassages(markdown), paths);
  // A topic with no lines whose entries give them, in its file, is only the title of those entries.
  const titles = new Set(
    topics.flatMap((topic) => {
      const { parent, place } = topic;
      const isNarrower = place.lines.length > 0 && parent?.place.lines.length === 0;
      return isNarrower && inheritedFile(topic) === inheritedFile(parent) ? parent : [];
    }),
  );
  return topics.flatMap((topic) => {
    if (topic.role === "group" || (titles.has(topic) && topic.parts[0].kind !== "paragraph")) return [];
    return splitRemarks(topic, paths).flatMap((remark) => toFinding(remark, topic, titles));
  });
}

function toFinding(remark: Remark, topic: Topic, titles: Set<Topic>): Finding[] {
  const { parent } = topic;
  const file = remark.file ?? inheritedFile(parent);
  if (file === undefined) return [];
  // An entry that is only a place takes its words from the fault that it is listed under.
  const isBare = countWords(remark.sentences.join(" ")) < 2 && parent?.role !== "group";
  const above = parent ? (isBare || titles.has(parent) ? parent.parts : parent.parts.slice(0, 1)) : [];
  const sentences = isBare ? [...above.map(({ words }) => words), ...remark.sentences] : remark.sentences;
  if (!mayAssertFault({ ...remark, sentences }, topic)) return [];
  const lines = hasPlace(remark) ? remark.lines : (parent?.place.lines ?? []);
  const description = [...above.map(({ text }) => text), remark.text.trim()].join("\n").slice(0, MAX_DESCRIPTION);
  return [{ file, ...toLinesAndParts(lines), description }];
}

function mayAssertFault({ sentences, lines, file }: Remark, { parts, role, lists }: Topic): boolean {
  const stances = sentences.map(classifyStance);
  // After "I read a.ts", a sentence such as "Two problems stand out" is about the review, and not about that file.
  const isOverview = stances[0] === "work" && lines.length === 0;
  const isFault = sentences.some((words, at) => stances[at] === "fault" && !(isOverview && CATEGORY.test(words)));
  const isListed = parts[0].kind !== "paragraph";
  const hasContrast = /\b(?:but|however|except)\b|但/i.test(sentences.join(" "));
  if (lists === "other")
    return isFault && lines.length > 0 && (hasContrast || (!isListed && !stances.includes("work")));
  if (isFault) return true;
  // With no fault named, a remark that opens with approval or with what was read is no more than that.
  if (stances[0] !== "neutral" && role !== "fault") return false;
  const count = countWords(sentences.filter((_, at) => stances[at] === "neutral").join(" "));
  if (stances.includes("none") && count < 6) return false;
  if (lines.length > 0 || (lists === "findings" && isListed)) return count >= 2;
  return (file !== undefined || isListed) && count >= (isListed ? 4 : 6);
}

/** Running prose may report several faults. A new remark starts at a clause that moves to another place. */
function splitRemarks(topic: Topic, paths: PathResolver): Remark[] {
  const { parts, place, role } = topic;
  const whole = {
    ...place,
    text: parts.map(({ text }) => text).join("\n"),
    sentences: parts.flatMap(({ words }) => words.split(SENTENCE)),
  };
  if (role === "fault" || !hasPlace(place) || parts.some(({ field }) => field)) return [whole];
  const inherited = inheritedFile(topic.parent);
  const remarks: Remark[] = [];
  for (const part of parts) {
    const isProse = part === parts[0] ? part.kind !== "heading" : part.kind === "paragraph";
    for (const [at, text] of (isProse ? part.text.split(CLAUSE) : [part.text]).entries()) {
      const last = remarks.at(-1);
      const next = isProse ? parseMention(text, paths, (last?.file ?? inherited) !== undefined) : part;
      // Whole passages were joined to the topic for a reason, so only a clause inside one can leave it.
      if (!last || (at > 0 && startsRemark(next, last, inherited, parts[0].kind === "item"))) {
        remarks.push({ file: next.file ?? last?.file, lines: next.lines, text, sentences: [next.words] });
        continue;
      }
      last.text += at > 0 ? text : `\n${text}`;
      last.sentences.push(next.words);
      if (last.lines.length === 0) last.file ??= next.file;
      if (last.lines.length === 0 && (next.file ?? last.file) === last.file) last.lines = next.lines;
    }
  }
  return remarks.length > 1 ? remarks : [whole];
}

function startsRemark(next: Mention, last: Remark, inherited: string | undefined, inItem: boolean): boolean {
  if (!hasPlace(next) || !hasPlace(last) || next.isGuess) return false;
  const isOtherFile = next.file !== undefined && next.file !== (last.file ?? inherited);
  const isOtherLine = next.lines.length > 0 && last.lines.length > 0 && next.lines[0]?.[0] !== last.lines[0]?.[0];
  if (!isOtherFile && !isOtherLine) return false;
  const [before, stance] = [classifyStance(last.sentences.join(" ")), classifyStance(next.words)];
  if ([before, stance].some((one) => one === "none" || one === "work")) return true;
  if (countWords(last.sentences.join(" ")) < 2) return false;
  const isNewSentence = /[.!?。]\W*$/.test(last.text) && !EXPLAINS.test(next.words) && countWords(next.words) >= 4;
  if (!inItem && isNewSentence && next.lines.length > 0 && last.lines.length > 0) return true;
  if (next.lines.length > 0) return (isOtherFile && stance === "fault") || (next.opens && countWords(next.words) >= 3);
  return next.opens && last.lines.length === 0 && stance === "fault";
}

import type { PathResolver } from "../../paths.ts";
import { type Field, labelField } from "./fields.ts";
import { type Mention, type Place, parseMention } from "./mentions.ts";
import type { Passage } from "./passages.ts";
import { CATEGORY, classifyStance, countWords, NO_FINDINGS, OF_FINDINGS } from "./stance.ts";

export interface Part extends Mention {
  kind: Passage["kind"];
  text: string;
  field?: Field;
}

/** A passage, with the later ones that go on about the same thing. */
export interface Topic {
  parts: [Part, ...Part[]];
  parent?: Topic;
  /**
   * A `group` only sorts what is under it, as "Blockers" or a file's name does. A `fault` is plainly about one fault,
   * so it may cite several places. Anything else is a `remark`.
   */
  role: "group" | "fault" | "remark";
  /** What its heading says that it lists: `other` is files that were read, praise and the like. */
  lists?: "findings" | "other";
  /** Its own. One that is missing is the parent's. */
  place: Place;
}

const NUMBERED = /^[#*_\s[]*(?:(?:finding|issue|bug|problem|defect) ?#?|[A-Z]{1,4}-?|#)?\d{1,3}[.):\]\s*]/i;
const BOLD_LEAD = /^\W{0,4}\*\*/;

/** Groups a review's passages by what they are about, in the order of the text. */
export function collectTopics(passages: Passage[], paths: PathResolver): Topic[] {
  const topics: Topic[] = [];

  function toPart({ kind, text }: Passage, above?: Topic): Part {
    if (kind === "code") return { kind, text, words: "", lines: [], opens: false, isGuess: false };
    const mention = parseMention(text, paths, inheritedFile(above) !== undefined);
    return { kind, text, field: kind === "row" ? undefined : labelField(text), ...mention };
  }

  function namesPlace(passage: Passage, above?: Topic): boolean {
    return hasPlace(toPart(passage, above)) || passage.children.some((child) => namesPlace(child, above));
  }

  function walk(siblings: Passage[], owner: Topic | undefined, inRemedy: boolean): void {
    let open = owner;
    let placed: number | undefined;
    // The one entry that gives a place, under a fault that has none, says where that fault is.
    const locatesOwner = (part: Part): boolean => {
      if (!owner || open !== owner || owner.role === "group" || hasPlace(owner.place)) return false;
      if (part.kind !== "item" || !hasPlace(part)) return false;
      placed ??= siblings.filter((sibling) => namesPlace(sibling, owner)).length;
      return placed === 1 && (owner.role === "fault" || owner.parts[0].kind === "item" || countWords(part.words) < 2);
    };
    for (const passage of siblings) {
      const part = toPart(passage, open?.parts[0].kind === "paragraph" ? owner : open);
      const isEntry = part.kind !== "paragraph" && !part.field && !hasPlace(part);
      const headsPlaces = isEntry && passage.children.some((child) => namesPlace(child, open));
      if (open && (inRemedy || locatesOwner(part) || (!headsPlaces && continues(part, open)))) {
        addPart(open, part);
        walk(passage.children, open, inRemedy || part.field === "remedy");
        continue;
      }
      const isListed = (part.kind === "item" || part.kind === "row") && !part.field;
      const topic = startTopic(
        part,
        passage.children.length > 0,
        isListed && open && hasPlace(open.place) ? open : owner,
      );
      topics.push(topic);
      walk(passage.children, topic, false);
      if (!isListed && part.kind !== "heading") open = topic.role === "group" ? owner : topic;
    }
  }

  walk(passages, undefined, false);
  return topics;
}

export function inheritedFile(topic: Topic | undefined): string | undefined {
  return topic && (topic.place.file ?? inheritedFile(topic.parent));
}

export function hasPlace({ file, lines }: Place): boolean {
  return file !== undefined || lines.length > 0;
}

function startTopic(part: Part, hasChildren: boolean, parent: Topic | undefined): Topic {
  const isTitle = part.kind === "heading" || part.kind === "lead-in" || (part.kind === "item" && hasChildren);
  const role = chooseRole(part, isTitle);
  const stance = classifyStance(part.words);
  let lists = parent?.lists;
  if (labelsOther(part)) lists = "other";
  // A title such as "Scope" over a whole review must not hide the sections of that review.
  else if (lists === "other") {
    const endsList = part.kind === "heading" || (part.kind === "lead-in" && OF_FINDINGS.test(part.words));
    if (endsList && stance !== "none") lists = undefined;
  }
  if (!lists && isTitle && stance !== "none" && !part.file && (OF_FINDINGS.test(part.words) || stance === "fault")) {
    lists = "findings";
  }
  return { parts: [part], parent, role, lists, place: { file: part.file, lines: part.lines } };
}

/** Whether it labels files that were read, praise and the like. "Coverage: the counter is off by one" does not. */
function labelsOther({ kind, text, words }: Part): boolean {
  return NO_FINDINGS.test(text) && !(kind === "heading" && countWords(words) > 4 && classifyStance(words) === "fault");
}

function chooseRole(part: Part, isTitle: boolean): Topic["role"] {
  const { kind, text, words, file, lines, field } = part;
  const [count, stance] = [countWords(words), classifyStance(words)];
  const isNumbered = NUMBERED.test(text) && count >= 2;
  const isCategory = CATEGORY.test(words) && count <= (file ? 2 : isNumbered ? 3 : 12) && !field;
  const isOnlyFile = file !== undefined && count < 3 && stance !== "fault" && !(isNumbered && kind === "heading");
  if (labelsOther(part)) return "group";
  if (isTitle && lines.length === 0 && (isCategory || isOnlyFile || stance === "none")) return "group";
  if (field === "file" || kind === "row") return "fault";
  const isTitled = kind === "heading" ? isNumbered || hasPlace(part) : BOLD_LEAD.test(text) && count > 2;
  return isTitled ? "fault" : "remark";
}

/** Whether a passage goes on about the topic before it. */
function continues(part: Part, open: Topic): boolean {
  const [first] = open.parts;
  if (open.role === "group") return false;
  if (part.kind === "code") return true;
  if (part.field) return continuesAsField(part, open);
  if (part.kind === "heading" || labelsOther(part)) return false;
  const isSection = first.kind !== "paragraph" || first.field !== undefined;
  const isListed = part.kind === "item" || part.kind === "row";
  const stance = classifyStance(part.words);
  if (!hasPlace(part) || (part.isGuess && hasPlace(open.place))) {
    if (isListed) return open.role === "fault" || first.kind === "item" || hasPlace(open.place);
    return (isSection || (hasPlace(open.place) && !BOLD_LEAD.test(part.text))) && stance !== "work";
  }
  const isSameFile = (part.file ?? inheritedFile(open)) === inheritedFile(open);
  const [line, openLine] = [part.lines[0]?.[0], open.place.lines[0]?.[0]];
  const isSamePlace = isSameFile && (line === undefined || line === openLine);
  if (isListed) return isSamePlace && (open.role === "fault" || openLine !== undefined) && isSection;
  if (stance === "work" || (stance === "none" && !isSamePlace)) return false;
  if (!hasPlace(open.place)) return isSection;
  if (isSection && open.role === "fault") {
    if (!part.opens || openLine === undefined || isSamePlace) return true;
    // Paragraphs that each open with a line, under a title that names no fault, are a list without its bullets.
    const isParallel = open.parts.some((one) => one.kind === "paragraph" && one.opens && countWords(one.words) > 2);
    return !BOLD_LEAD.test(part.text) && !(isParallel && line !== undefined && classifyStance(first.words) !== "fault");
  }
  // A paragraph that opens with another place is a new remark. One that only cites it may explain the last.
  if (part.opens || BOLD_LEAD.test(part.text)) return isSamePlace && line !== undefined;
  return (isSection && classifyStance(first.words) === "fault") || (isSamePlace && stance === "neutral");
}

function continuesAsField({ field, file }: Part, open: Topic): boolean {
  if (field === "detail" || field === "remedy") return true;
  if (open.parts.some((part) => part.field === field)) return false;
  const [first] = open.parts;
  // "Bug: b.ts:9 leaks" after a paragraph about a.ts is a remark of its own.
  const isElsewhere = file !== undefined && open.place.file !== undefined && file !== open.place.file;
  return !(isElsewhere && first.kind === "paragraph" && !first.field);
}

function addPart(topic: Topic, part: Part): void {
  topic.parts.push(part);
  if (part.field === "file" && part.file && !topic.parts.slice(0, -1).some(({ field }) => field === "file")) {
    topic.role = "fault";
    if (part.file !== topic.place.file && topic.place.file) topic.place.lines = [];
    topic.place.file = part.file;
  }
  if (part.field === "remedy" && inheritedFile(topic) && part.file !== inheritedFile(topic)) return;
  const isGuessed = topic.parts.every((one) => one === part || !one.file || one.isGuess);
  if (part.file && (!topic.place.file || (isGuessed && !part.isGuess)) && topic.place.lines.length === 0) {
    topic.place.file = part.file;
  }
  const isSameFile = part.file === undefined || part.file === inheritedFile(topic);
  if (topic.place.lines.length === 0 && isSameFile) topic.place.lines = part.lines;
}

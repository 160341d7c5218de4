import type { Range } from "../../../seen/types.ts";
import type { PathResolver } from "../paths.ts";
import { enclosingRange, parseLocation, parseRanges } from "./location.ts";
import { classifyStance, NO_FINDINGS, OF_FINDINGS } from "./prose-faults.ts";
import { isUnder, MAX_PASSAGE, PARAGRAPH, type Passage, splitPassages } from "./prose-passages.ts";
import type { Finding } from "./shape.ts";

/** Part of a passage that is about one place. */
interface Remark {
  text: string;
  /** The text without its paths, so that a name such as `bug.ts` does not read as a fault. */
  words: string;
  file?: string;
  lines?: Range;
}

/** A passage, such as a heading, that later passages are nested under. */
interface Owner {
  passage: Passage;
  file?: string;
  lines?: Range;
  finding?: Finding;
  /** What is listed under it. */
  lists?: "findings" | "other";
}

const NAME = /(?:(?!\p{Script=Han})[\p{L}\p{N}_@./\\-]){1,500}(?:(?:[:：]|#L)L?\d{1,9}(?:[-–]L?\d{1,9})?)?/gu;
const QUOTED_NAME = /(?<=`)[^`\n]{1,300}(?=`)/g;
const LINES =
  /\b(?:lines? ?:?\**:? ?|L)(\d{1,9}(?: ?(?:[-–]|to|through) ?L?\d{1,9})?)\b|第? ?(\d{1,9}(?: ?[-–~至到] ?\d{1,9})?) ?行(?![代数）)])|行号\**[:：]\** ?(\d{1,9})/i;
const CLAUSE = /(?<=[.!?;] |[。；])|(?<=, )(?=(?:and|but|while|an?) )/;

/** The findings of a report in words: each passage that names a file, or lies under one, and asserts a fault. */
export function findingsInProse(message: string, paths: PathResolver): Finding[] {
  const findings: Finding[] = [];
  const owners: Owner[] = [];
  for (const passage of splitPassages(message)) {
    while (owners.length > 0 && !isUnder(passage, owners.at(-1)?.passage ?? passage)) owners.pop();
    const remarks = splitRemarks(passage.text, paths);
    const [first] = remarks;
    const parent = owners.findLast(({ file }) => file);
    const lists = NO_FINDINGS.test(passage.text) ? "other" : owners.findLast((owner) => owner.lists)?.lists;
    const own: Owner = { passage, file: first?.file, lines: first?.lines };
    if (NO_FINDINGS.test(passage.text)) own.lists = "other";
    else if (!own.file && OF_FINDINGS.test(passage.text.slice(0, 200)) && classifyStance(passage.text) !== "none")
      own.lists = "findings";
    const title = owners.at(-1);
    owners.push(own);
    if (own.lists === "other") continue;
    for (const remark of remarks) {
      const file = remark.file ?? parent?.file;
      if (file === undefined) continue;
      const stance = classifyStance(remark.words);
      const text = remark.text.trim() + passage.code;
      const open = parent?.file === file ? parent.finding : undefined;
      // What lies under a finding explains it, unless it points at other lines.
      if (open && (!remark.lines || !open.lines || remark.lines[0] === open.lines[0])) {
        if (open.description.length < MAX_PASSAGE) open.description += `\n${text}`;
        open.lines ??= remark.lines;
        continue;
      }
      const lines = remark.lines ?? (remark.file ? undefined : parent?.lines);
      const heading =
        title?.passage.isHeading && !title.file && /\d|\S+ \S+ \S+ \S/.test(title.passage.text)
          ? title.passage.text
          : "";
      const saysMore = (remark.words.match(/\p{Script=Han}{2}|\p{L}{2,}/gu)?.length ?? 0) >= 3;
      // A cited line or a place in a list of findings is itself an assertion.
      const isImplied =
        lists !== "other" &&
        (saysMore || heading !== "") &&
        (lines !== undefined || (lists === "findings" && (passage.depth > PARAGRAPH || heading !== "")));
      if (stance === "none" || (stance === "neutral" && !isImplied)) continue;
      // "a.ts (2 issues)" heads its findings and is not one.
      if (!lines && !saysMore && (passage.isHeading || /[:：]\**$/.test(passage.text))) continue;
      const finding = { file, lines, description: heading ? `${heading}\n${text}` : text };
      findings.push(finding);
      if (!own.finding) Object.assign(own, { file, finding });
      if (title && heading && passage.depth === PARAGRAPH) Object.assign(title, { file, finding });
      if (parent?.lines && !remark.lines && !remark.file) parent.finding = finding;
    }
  }
  return findings;
}

/** A new remark starts with each clause that names another place, once the one before has said something. */
function splitRemarks(text: string, paths: PathResolver): Remark[] {
  const remarks: Remark[] = [];
  for (const clause of text.startsWith("|") ? [text] : text.split(CLAUSE)) {
    const next = parseRemark(clause, paths);
    const last = remarks.at(-1);
    const moves =
      next.file &&
      last?.file &&
      (next.file !== last.file || (next.lines && last.lines && next.lines[0] !== last.lines[0]));
    const stances = [last, next].map((remark) => classifyStance(remark?.words ?? ""));
    const turns = stances.includes("none") && (next.file !== undefined || stances[1] === "none");
    if (!last || turns || (moves && stances[1] === "fault")) remarks.push(next);
    else {
      const lines = last.lines ?? (moves ? undefined : next.lines);
      Object.assign(last, {
        text: last.text + clause,
        words: last.words + next.words,
        file: last.file ?? next.file,
        lines,
      });
    }
  }
  return remarks;
}

function parseRemark(text: string, paths: PathResolver): Remark {
  const places: { name: string; lines: Range[] }[] = [];
  const blank = (token: string): string => {
    if (!/[./:]|file$/.test(token)) return token;
    const place = parseLocation(token.replace(/\.{1,3}$/, "").replace("：", ":"));
    if (paths.files(place.name).length === 0) return token;
    places.push(place);
    return " ";
  };
  // A name with spaces or Chinese characters is known by its backticks.
  const words = text
    .replace(QUOTED_NAME, (name) => (/^[\w./:#-]*$/.test(name) ? name : blank(name)))
    .replace(NAME, blank);
  const single = places.filter(({ name }) => paths.files(name).length === 1);
  const place = single.find(({ lines }) => lines.length > 0) ?? single[0] ?? places[0];
  const cited = LINES.exec(words)
    ?.slice(1)
    .find(Boolean)
    ?.replace(/[~至到]/, "-");
  const [lines] = enclosingRange(place?.lines.length ? place.lines : parseRanges(cited));
  return { text, words, file: place?.name, lines };
}

import { HAN, simplified } from "./chinese.ts";
import { proseLines } from "./prose-lines.ts";
import { withSubjects } from "./subjects.ts";

export interface Sentence {
  /** As written. */
  quote: string;
  /**
   * In lower case, with no markup. A file's name becomes `FILE`, code or a quotation `CODE`, and a folder's name one
   * `FOLDER` character. English goes through `withSubjects`, and Chinese is simplified.
   */
  text: string;
  /** The name behind each `FOLDER` character. */
  folders: Map<string, string>;
  /** It lies in a block quote, so it may repeat the user's request and not be the agent's own words. */
  isQuoted: boolean;
  /** It lies under a heading such as "Coverage" or "Limitations". */
  isInCoverageSection: boolean;
  /** It lies in a list, a table or a heading, where findings usually are. */
  isListed: boolean;
  startsBlock: boolean;
}

type Block = Pick<Sentence, "text" | "isQuoted" | "isInCoverageSection" | "isListed">;

/** Matches the private-use characters that stand for folders in `Sentence.text`. */
export const FOLDER = "[\ue000-\ue3ff]";
/** A sentence over 500 characters is cut at a space, which bounds the cost of every pattern run on it. */
const SENTENCE =
  /.{1,500}?(?:(?<!\b(?:e\.g|i\.e|etc|vs|approx|incl))[.!?][*_"”)]{0,3}(?=\s)|[。！？]|$)|.{400,499}\s|.{500}/g;
const MARKER = /^(?:[>\s]|[-*+•] |\d{1,3}[.)] |#{1,6} ){0,12}/;
const LABEL = /scope|coverage|review|read|skipped|covered|examined|范围|範圍|覆盖|未|跳过/i;
/** It has the form of a label such as "Reviewed:", but says nothing of the words after it. */
const INTRODUCTION =
  /^Here(?:['’]s| is) (?:my|the) (?:code |consolidated )?review(?: of (?:the|this|your) (?:branch(?:'s)? )?(?:pr|pull request|diff|branch|changes?|commit|code))?: ?/i;
const COVERAGE_HEADING =
  /^\W*(?:(?:review |file )?(?:scope|coverage|caveats?|limit(?:ation)?s?|method(?:ology)?)(?: (?:and|&|of) .*| notes?)?|(?:what i |files )?(?:did not |didn.t |not )?(?:read|review|cover|skipp)(?:ed)?|.{0,4}(?:范围|覆盖|局限|未审|未读).{0,4})\W*$/i;
const TOKEN =
  /`[^`]{1,200}`|"[^"]{1,300}"|“[^“”]{1,300}”|「[^「」]{1,300}」|(?<![\w@./-])[\w@.-]{1,80}(?:\/[\w@.*-]{0,80}){0,12}/g;
const FILE = /[\w*]\.[a-z]\w{0,9}(?:[:#]L?\d[\d-]*)?$/i;
const LINK_TARGET = /\]\([^()\s]{1,300}\)/g;
const NAME = /^[\w@./*\\-]+$/;

/**
 * The sentences of a Markdown message that match `filter`, leaving out code blocks. Each is added to `seen`, and one
 * that is already there is skipped.
 */
export function* splitSentences(message: string, filter: RegExp, seen: Set<string>): Generator<Sentence> {
  for (const { text, ...block } of splitBlocks(message)) {
    if (!filter.test(text)) continue;
    for (const { 0: found, index } of text.matchAll(SENTENCE)) {
      const key = block.isQuoted ? `>${found}` : found;
      if (seen.has(key) || !filter.test(found)) continue;
      seen.add(key);
      yield { quote: found.trim(), ...block, startsBlock: index === 0, ...normalize(found) };
    }
  }
}

/** Each paragraph, list item or table row as one line. A label that stands alone is joined to what follows it. */
function* splitBlocks(message: string): Generator<Block> {
  let [text, label, isQuoted] = ["", "", false];
  let header: string[] = [];
  let isOpen = false;
  let [isInCoverageSection, isListed] = [false, false];
  for (const line of proseLines(message)) {
    const marker = MARKER.exec(line)?.[0] ?? "";
    let body = line.slice(marker.length).trim().replace(INTRODUCTION, "");
    if (isOpen && /^[>\s]*$/.test(marker) && /^[a-z`(]/.test(body) && marker.includes(">") === isQuoted) {
      text += ` ${body}`;
      isOpen = !/[.!?:|]$/.test(body);
      continue;
    }
    if (text) yield { text, isQuoted, isInCoverageSection, isListed };
    [text, isOpen, isQuoted] = ["", false, marker.includes(">")];
    isListed = /[^>\s]/.test(marker) || body.startsWith("|");
    if (!body.startsWith("|")) header = [];
    else {
      if (!/[^|:\s-]/.test(body)) continue;
      const cells = body.split("|", 20).flatMap((cell) => cell.trim() || []);
      const isNumbers = header.length > 0 && cells.slice(1).every((cell) => /^\d+$/.test(cell));
      const named = isNumbers && (cells.length > 2 || /^\d+$/.test(cells[0] ?? ""));
      body = named ? cells.map((cell, at) => `${header[at]?.slice(0, 40)}: ${cell}`).join("; ") : cells.join(": ");
      if (header.length === 0) {
        header = cells;
        if (!/\d/.test(body)) continue;
      }
    }
    if (!body) continue;
    const isLabel = body.length < 40 && (marker.includes("#") || /[:：]\**$|^\*\*[^*]+\*\*$/.test(body));
    if (isLabel || marker.includes("#")) isInCoverageSection = isLabel && COVERAGE_HEADING.test(body);
    if (isLabel && LABEL.test(body) && !/\d|\b(?:all|every)\b/i.test(body)) {
      if (label) yield { text: label, isQuoted, isInCoverageSection, isListed };
      label = `${body.replace(/[:：]?\**$/, "")}: `;
      continue;
    }
    [text, label, isOpen] = [label + body, "", !marker.includes("#") && !/[.!?:|]$/.test(body)];
  }
  if (text || label) yield { text: text || label, isQuoted, isInCoverageSection, isListed };
}

function normalize(sentence: string): Pick<Sentence, "text" | "folders"> {
  const folders = new Map<string, string>();
  // In JSON or XML, quotes and underscores are syntax, and do not mark code.
  const isStructured = /^\s*(?:\{\s*"|<\w+ \w+=")/.test(sentence);
  const bare = isStructured ? sentence.replaceAll('"', "").replaceAll("_", " ") : sentence;
  const kept = bare
    .replace(LINK_TARGET, "]")
    .replace(/[\ue000-\ue3ff]/g, "")
    .replace(TOKEN, (token) => {
      const isMarked = /^[`"“「]/.test(token);
      const name = isMarked ? token.slice(1, -1) : token.replace(/\.{1,3}$/, "");
      const stop = isMarked ? "" : token.slice(name.length);
      if (FILE.test(name) && !/\s|^(?:e\.g|i\.e)$|\*/.test(name)) return `\ue400${stop}`;
      const isFolder =
        NAME.test(name) && (isMarked || (name.includes("/") && !/^\d+\/|^(?:and\/or|n\/a)$/i.test(name)));
      if (!isFolder) return isMarked ? "\ue401" : token;
      const mark = String.fromCharCode(0xe000 + folders.size);
      folders.set(mark, name);
      return mark + stop;
    });
  const text = kept
    .toLowerCase()
    .replace(/(?<=[a-z])_(?=[a-z])/g, " ")
    .replace(/<(\w{1,10})>(?=[^<]{1,100}<\/\1>)/g, (tag, name: string) => (LABEL.test(name) ? `${name}: ` : tag))
    .replace(/<\/?[a-z]{1,10}>|\[[x ]\]|\[!\w+\]|[*_]|\ufe0f|\p{Extended_Pictographic}|[✓✗]/gu, "")
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .replaceAll("’", "'")
    .replaceAll("\ue400", "FILE")
    .replaceAll("\ue401", "CODE")
    .replace(/\s+/g, " ")
    .trim();
  return { text: HAN.test(text) ? simplified(text) : withSubjects(text), folders };
}

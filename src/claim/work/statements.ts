import { HAN, simplified } from "../chinese.ts";
import { proseLines } from "../prose-lines.ts";
import { HASH_AND_SUBJECT, isCommand, markNames } from "./names.ts";

/** A sentence of a paragraph or a list item, or a table's row. */
export interface Statement {
  /** As written. */
  quote: string;
  /** In lower case and with no markup. Each name in it is a placeholder in upper case: see `markNames`. */
  text: string;
  /** What the placeholders stand for, by their numbers. */
  names: string[];
  /** The lines that introduce its list or table, such as "Verification:", nearest first and in lower case. */
  intros: string[];
  /** The Markdown headings that it lies under, in lower case. */
  sections: string[];
  /** The last heading or line in bold above it, in lower case. Empty if there is none. */
  topic: string;
  /** It starts a list item, a table's row, a heading or a line in bold. */
  isItem: boolean;
  /** The start of the list item that follows under it, in lower case. Empty if there is none. */
  detail: string;
}

interface Line {
  body: string;
  /** The level of a heading, and 0 for any other line. */
  level: number;
  /** A line can lie under one of less depth. Prose and headings have the least, then a title that is a name in code. */
  depth: number;
}

/** A block of Markdown is text for somewhere else, so it is read as code. */
const MARKDOWN_FENCE = /(```|~~~)(?:markdown|md)\b/gi;
const MARKER = /^\s{0,24}(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+){0,3}/;
const SENTENCE_END = /`[^`]{1,400}`|(?<!\b(?:e\.g|i\.e|etc|vs|incl)|^\W{0,3}\d{1,2})[.!?][*_"”)]{0,3}(?=\s)|[。！？]/g;
const INTRO = /[:：]\**$|^\*\*[^*]{1,200}\*\*(?: \([^()]{1,80}\))?$|^\p{L}[\p{L} ]{0,24}$/u;
/** A sentence over 600 characters is cut at a space, which bounds the cost of every pattern. */
const PIECE = /.{1,600}$|.{400,600}\s|.{600}/g;

/** The statements of a Markdown message that match `filter`, without code blocks and block quotes. */
export function splitStatements(message: string, filter: RegExp): Statement[] {
  const statements: Statement[] = [];
  const lines = proseLines(message.replace(MARKDOWN_FENCE, "$1"), keepCommand).flatMap(parseLine);
  let sections: string[] = [];
  let topic = "";
  let open: { depth: number; label: string }[] = [];
  for (const [at, { body, level, depth }] of lines.entries()) {
    open = open.filter((intro) => intro.depth < depth);
    if (level > 0)
      sections = [...Array.from({ length: level - 1 }, (_, above) => sections[above] ?? ""), toLabel(body)];
    const sentences = splitLine(body).flatMap((sentence) => sentence.match(PIECE) ?? []);
    const next = lines[at + 1];
    for (const [index, quote] of sentences.entries()) {
      if (!filter.test(quote)) continue;
      const isItem = index === 0 && (depth > 0 || level > 0 || body.startsWith("**"));
      const detail = next && next.depth > depth ? toLabel(next.body.slice(0, 60)) : "";
      const intros = open.map(({ label }) => label);
      statements.push({ quote, ...normalize(quote), intros, sections, topic, isItem, detail });
    }
    if (level > 0 || (depth === 0 && /^\*\*[^*]{1,60}\*\*:?$/.test(body))) topic = toLabel(body);
    if (level > 0 || INTRO.test(body)) open.unshift({ depth, label: toLabel(sentences.at(-1) ?? "") });
  }
  return statements;
}

function parseLine(line: string): Line | [] {
  const marker = MARKER.exec(line)?.[0] ?? "";
  const body = line.slice(marker.length).trim();
  if (body === "" || body.startsWith(">") || body.startsWith("//")) return [];
  const level = marker.split("#").length - 1;
  const isListed = level === 0 && (marker !== "" || /^[|✅✓\u2714❌]/.test(body));
  const isTitle =
    /^\*\*(?:\d+\. )?[`[]|^`[^`]*`:?$|^\[[^\]]*\]\([^)]*\)$/.test(body) || (level > 0 && body.startsWith("`"));
  return { body, level, depth: isListed ? 2 + marker.search(/\S|$/) : Number(isTitle) };
}

/** Of a code block, only commits and commands are kept, each as a list item. That of a command starts with `$`. */
function keepCommand(line: string): string {
  const command = line.slice(0, 400).replace(/#.*/, "").trim().replace(/^\$ /, "");
  if (HASH_AND_SUBJECT.test(command)) return `- \`${command.replaceAll("`", "")}\``;
  return isCommand(command) && !command.includes("`") ? `- $ \`${command}\`` : "";
}

function splitLine(line: string): string[] {
  if (line.startsWith("|")) return [line];
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: found, index } of line.matchAll(SENTENCE_END)) {
    if (found.startsWith("`")) continue;
    sentences.push(line.slice(start, index + found.length).trim());
    start = index + found.length;
  }
  return start < line.length ? [...sentences, line.slice(start).trim()] : sentences;
}

function toLabel(line: string): string {
  const label = line.slice(-200).replace(/[*_:：✅✓]|\ufe0f/gu, "");
  return label.replaceAll("’", "'").trim().toLowerCase();
}

function normalize(quote: string): Pick<Statement, "text" | "names"> {
  const { marked, names } = markNames(quote);
  const text = marked
    .replace(/[✅\u2714☑🟢]|^\[x\]/gu, "✓")
    .replace(/[❌✘\u2716🔴]/gu, "✗")
    .replace(/\*|\ufe0f|(?<!\w)_+|_+(?!\w)|\p{Extended_Pictographic}|^\||\|$/gu, "")
    .replace(/^\d+\. /, "")
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .replace(/\s+/g, " ")
    .replace(/ ?\| ?|：/g, ": ")
    .replace(/ (?:--?|–|·) | ?— ?/g, " — ")
    .replace(/ [-=]> /g, " → ")
    .replaceAll("’", "'")
    .trim();
  return { text: HAN.test(text) ? simplified(text) : text, names };
}

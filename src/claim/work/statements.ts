import { HAN, simplified } from "../chinese.ts";
import { proseLines } from "../prose-lines.ts";
import { markNames } from "./names.ts";

/** A sentence of a paragraph or a list item, or a table's row. */
export interface Statement {
  /** As written. */
  quote: string;
  /** In lower case and with no markup. Each name in it is a placeholder in upper case: see `markNames`. */
  text: string;
  /** What the placeholders stand for, by their numbers. */
  names: string[];
  /** The line that introduces its list or table, such as "Verification:", in lower case. Empty outside a list. */
  intro: string;
  /** The Markdown heading that it lies under, in lower case. */
  section: string;
  isListed: boolean;
}

const MARKER = /^\s{0,24}(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+){0,3}/;
const SENTENCE_END = /`[^`]{1,400}`|(?<!\b(?:e\.g|i\.e|etc|vs|incl))[.!?][*_"”)]{0,3}(?=\s)|[。！？]/g;
/** A longer sentence is left out, which bounds the cost of every pattern. */
const MAX_SENTENCE = 700;

/** The statements of a Markdown message that match `filter`, without code blocks and block quotes. */
export function splitStatements(message: string, filter: RegExp): Statement[] {
  const statements: Statement[] = [];
  let section = "";
  let intros: { indent: number; text: string }[] = [];
  for (const line of proseLines(message)) {
    const marker = MARKER.exec(line)?.[0] ?? "";
    const body = line.slice(marker.length).trim();
    if (body === "" || body.startsWith(">") || body.startsWith("//")) continue;
    const isHeading = marker.includes("#");
    const isListed = !isHeading && (marker !== "" || /^[|`✅✓✔❌]/.test(body));
    const indent = isListed ? line.search(/\S/) : -1;
    intros = intros.filter((intro) => intro.indent < indent);
    const sentences = splitLine(body);
    if (isHeading) section = toLabel(body);
    const place = { intro: intros.at(-1)?.text ?? "", section, isListed };
    for (const quote of sentences) {
      if (quote.length > MAX_SENTENCE || !filter.test(quote)) continue;
      statements.push({ quote, ...normalize(quote), ...place });
    }
    if (isHeading || /[:：]\**$|^\*\*[^*]+\*\*$/.test(body) || (!isListed && /^\p{L}[\p{L} ]{0,24}$/u.test(body))) {
      intros.push({ indent, text: toLabel(sentences.at(-1) ?? "") });
    }
  }
  return statements;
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
  const label = line.slice(-200).replace(/[*_:：✅✓\ufe0f]|^\d+\. /gu, "");
  return label.replaceAll("’", "'").trim().toLowerCase();
}

function normalize(quote: string): Pick<Statement, "text" | "names"> {
  const { marked, names } = markNames(quote);
  const text = marked
    .replace(/[✅✔☑🟢]|^\[x\]/gu, "✓")
    .replace(/[❌✘✖🔴]/gu, "✗")
    .replace(/[*\ufe0f]|(?<!\w)_+|_+(?!\w)|\p{Extended_Pictographic}|^\||\|$/gu, "")
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .replace(/\s+/g, " ")
    .replace(/ ?\| ?|：/g, ": ")
    .replace(/ (?:--?|–|→|->|=>) | ?— ?/g, " — ")
    .replaceAll("’", "'")
    .trim();
  return { text: HAN.test(text) ? simplified(text) : text, names };
}

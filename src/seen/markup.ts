import { type CorpusIndex, findSameText } from "./corpus.ts";
import { LINE_NUMBER } from "./labels.ts";

const ENTITIES: Record<string, string> = {
  lt: "<",
  gt: ">",
  amp: "&",
  quot: '"',
  apos: "'",
  "#39": "'",
  "#x27": "'",
  "#34": '"',
};
const ENTITY = new RegExp(`&(${Object.keys(ENTITIES).join("|")});`, "g");
const OPENING = /^\s{0,40}<[\w-]{1,40}(?: [^<>]{0,400})?>(?:<!\[CDATA\[)?/;
const CLOSING = /(?:\]\]>)?<\/[\w-]{1,40}>$/;
const MAX_CLOSING_LENGTH = 50;

/**
 * A prompt's template may escape a file as XML, or put tags on its first and last line. A line is rewritten only if
 * that makes it a line of the corpus.
 */
export function undoMarkup(text: string, index: CorpusIndex): string {
  const isKnown = (line: string) => findSameText(index, line) ?? findSameText(index, line.replace(LINE_NUMBER, ""));
  const undo = (line: string): string => {
    if (!/[<&]/.test(line) || isKnown(line)) return line;
    const opening = OPENING.exec(line)?.[0] ?? "";
    const closing = CLOSING.exec(line.slice(-MAX_CLOSING_LENGTH))?.[0] ?? "";
    for (const [before = "", after = ""] of [[], [opening], ["", closing], [opening, closing]]) {
      const inner = line.slice(before.length, line.length - after.length);
      const known = [inner, inner.replace(ENTITY, (_, name: string) => ENTITIES[name] ?? "")].find(isKnown);
      if (known) return [before, known, after].filter(Boolean).join("\n");
    }
    return line;
  };
  return text.split("\n").map(undo).join("\n");
}

import { keyOf } from "./shape.ts";

/** An object in the middle of other text. */
export interface Span {
  start: number;
  end: number;
  closed: boolean;
  /** Its own keys, each with the first character of its value. */
  keys: Map<string, string>;
  /** Its text with comments and trailing commas dropped, and stray quotes and line breaks in strings escaped. */
  tidy: string;
}

const MAX_DEPTH = 16;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "“": "”" };
const KEY = /["'“]?([A-Za-z][\w -]{0,30})["'”]?\s{0,20}:\s{0,200}(\S?)/y;
/** What may follow a string. Any other quote is one that the model forgot to escape. */
const AFTER_STRING =
  /[ \t]{0,200}(?:$|[\r\n:]|[}\]][ \t]{0,20}(?:$|[\r\n,}\]`]|\/[/*])|\/[/*]|"\w{1,30}":|,\s{0,200}(?:$|["'“{[\]}/]|(?:-?[\d.]{1,20}|true|false|null)\s{0,200}[,\]]|\w{1,30}:))/y;
const STRICT_AFTER_STRING = /\s{0,200}(?:$|[,:}\]])/y;

/** Follows the object that opens at `start` to its end, or to where it breaks off. */
export function scanObject(text: string, start: number, lenient: boolean): Span {
  const keys = new Map<string, string>();
  const parts: string[] = [];
  // Escaping is the costly step, so it waits until the object is known to close.
  const strings: number[] = [];
  let [at, copied, depth, comma, expectsKey] = [start, start, 0, -1, false];
  const replace = (from: number, to: number, by: string): void => {
    parts.push(text.slice(copied, from), by);
    copied = to;
  };
  for (; at < text.length && depth <= MAX_DEPTH; at++) {
    const character = text[at] ?? "";
    if (character <= " ") continue;
    if (character === "/" && (text[at + 1] === "/" || text[at + 1] === "*")) {
      const mark = text[at + 1] === "/" ? "\n" : "*/";
      const found = text.indexOf(mark, at + 2);
      const end = found < 0 ? text.length : found + mark.length;
      replace(at, end, "\n");
      at = end - 1;
      continue;
    }
    if (text.startsWith("```", at)) break;
    if (expectsKey) {
      KEY.lastIndex = at;
      const [, name, first = ""] = KEY.exec(text) ?? [];
      if (name && keys.size < 100) keys.set(keyOf(name), first);
    }
    const closes = character === "}" || character === "]";
    if (closes && comma >= 0) parts[comma] = "";
    comma = -1;
    if (character === ",") {
      replace(at, at + 1, ",");
      comma = parts.length - 1;
    } else if (character === "{" || character === "[") depth++;
    else if (closes && --depth === 0) {
      for (const index of strings) parts[index] = quoted(parts[index] ?? "");
      return { start, end: at + 1, closed: true, keys, tidy: parts.join("") + text.slice(copied, at + 1) };
    } else if (CLOSERS[character] && !/\w/.test(text[at - 1] ?? "")) {
      const end = endOfString(text, at, lenient ? AFTER_STRING : STRICT_AFTER_STRING);
      replace(at, end + 1, text.slice(at + 1, end));
      strings.push(parts.length - 1);
      at = end;
    }
    expectsKey = depth === 1 && character !== ":";
  }
  return { start, end: Math.min(at, text.length), closed: false, keys, tidy: "" };
}

function endOfString(text: string, open: number, after: RegExp): number {
  const closer = CLOSERS[text[open] ?? ""];
  for (let at = open + 1; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === closer) {
      after.lastIndex = at + 1;
      if (after.test(text)) return at;
    }
  }
  return text.length;
}

/** A backslash that escapes nothing is kept, as in `src\cart.ts`. */
function quoted(body: string): string {
  const escaped = body.replace(/\\(?:["\\/bfnrt']|u[\da-fA-F]{4})|["\\\p{Cc}]/gu, (found) => {
    if (found === "\\'") return "'";
    return found.length > 1 ? found : JSON.stringify(found).slice(1, -1);
  });
  return `"${escaped}"`;
}

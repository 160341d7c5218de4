/** Where an object lies in a longer text. */
export interface ObjectSpan {
  start: number;
  end: number;
  /** False when the object breaks off before its closing brace. */
  closed: boolean;
  /** Its top-level keys, normalised, each with the first character of its value. */
  keys: Map<string, string>;
  /** Its text with comments and trailing commas dropped, and strings escaped. Empty unless it is closed. */
  json: string;
}

const MAX_DEPTH = 16;
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", "“": "”" };
const KEY = /["'“]?([A-Za-z][\w -]{0,30})["'”]?\s{0,20}:\s{0,200}(\S?)/y;
/** What may follow the end of a string. A quote followed by anything else is one that the model forgot to escape. */
const LENIENT_AFTER_STRING =
  /[ \t]{0,200}(?:$|[\r\n:]|[}\]][ \t]{0,20}(?:$|[\r\n,}\]`]|\/[/*])|\/[/*]|"\w{1,30}":|,\s{0,200}(?:$|["'“{[\]}/]|(?:-?[\d.]{1,20}|true|false|null)\s{0,200}[,\]]|\w{1,30}:))/y;
const STRICT_AFTER_STRING = /\s{0,200}(?:$|[,:}\]])/y;

/** Makes `endLine`, `end_line` and `End Line` the same key. */
export function normalizeKey(name: string): string {
  return name.toLowerCase().replace(/[_ -]/g, "");
}

/** Follows the object that opens at `start` to its end, or to where it breaks off. */
export function scanObject(text: string, start: number, allowStrayQuotes: boolean): ObjectSpan {
  const keys = new Map<string, string>();
  const parts: string[] = [];
  // Indexes into `parts`. Escaping strings is the costly step, so it waits until the object is known to close.
  const stringParts: number[] = [];
  let at = start;
  let copied = start;
  let depth = 0;
  // The index in `parts` of a comma that no value has followed yet, or -1.
  let lastComma = -1;
  let expectsKey = false;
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
      if (name && keys.size < 100) keys.set(normalizeKey(name), first);
    }
    const closes = character === "}" || character === "]";
    if (closes && lastComma >= 0) parts[lastComma] = "";
    lastComma = -1;
    if (character === ",") {
      replace(at, at + 1, ",");
      lastComma = parts.length - 1;
    } else if (character === "{" || character === "[") depth++;
    else if (closes && --depth === 0) {
      for (const index of stringParts) parts[index] = toJsonString(parts[index] ?? "");
      return { start, end: at + 1, closed: true, keys, json: parts.join("") + text.slice(copied, at + 1) };
    } else if (CLOSING_QUOTES[character] && !/\w/.test(text[at - 1] ?? "")) {
      const end = findStringEnd(text, at, allowStrayQuotes ? LENIENT_AFTER_STRING : STRICT_AFTER_STRING);
      replace(at, end + 1, text.slice(at + 1, end));
      stringParts.push(parts.length - 1);
      at = end;
    }
    expectsKey = depth === 1 && character !== ":";
  }
  return { start, end: Math.min(at, text.length), closed: false, keys, json: "" };
}

function findStringEnd(text: string, open: number, after: RegExp): number {
  const closer = CLOSING_QUOTES[text[open] ?? ""];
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
function toJsonString(body: string): string {
  const escaped = body.replace(/\\(?:["\\/bfnrt']|u[\da-fA-F]{4})|["\\\p{Cc}]/gu, (found) => {
    if (found === "\\'") return "'";
    return found.length > 1 ? found : JSON.stringify(found).slice(1, -1);
  });
  return `"${escaped}"`;
}

import { jsonrepair } from "jsonrepair";
import { parseJson } from "../input/json.ts";
import { MAX_REPAIR } from "./json.ts";

/** An object or a list that starts a line, or directly follows another. */
export interface PrintedValue {
  start: number;
  end: number;
  /** False when the text, or its code block, ends before the last bracket. */
  closed: boolean;
  /** Undefined when it is cut off, or is not JSON. */
  value: unknown;
}

const OPENING = /\{\s{0,200}"|\[\s{0,200}[{[]/.source;

/**
 * The JSON that programs print, in order: one document, JSON Lines or several documents, with other lines between them.
 * A damaged value is repaired if `isWanted` accepts its text.
 */
export function findPrintedValues(text: string, isWanted: (source: string) => boolean): PrintedValue[] {
  const atLineStart = new RegExp(String.raw`^[ \t\uFEFF]{0,8}(?=${OPENING})`, "gm");
  const adjacent = new RegExp(String.raw`[ \t]{0,8}(?=${OPENING})`, "y");
  const values: PrintedValue[] = [];
  let repairBudget = MAX_REPAIR;
  for (let from = 0; ; ) {
    adjacent.lastIndex = atLineStart.lastIndex = from;
    const found = adjacent.exec(text) ?? atLineStart.exec(text);
    if (!found) return values;
    const start = found.index + found[0].length;
    const { end, closed } = findEnd(text, start);
    const source = text.slice(start, end);
    let value = closed ? parseJson(source) : undefined;
    if (closed && value === undefined && source.length <= repairBudget && isWanted(source)) {
      repairBudget -= source.length;
      value = repair(source);
    }
    values.push({ start, end, closed, value });
    from = end;
  }
}

function findEnd(text: string, start: number): { end: number; closed: boolean } {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else inString = character !== '"' && character !== "\n";
    } else if (character === '"') inString = true;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return { end: at + 1, closed: true };
    else if (character === "`" && text.startsWith("```", at)) return { end: at, closed: false };
  }
  return { end: text.length, closed: false };
}

function repair(source: string): unknown {
  try {
    return JSON.parse(jsonrepair(source));
  } catch {
    return undefined;
  }
}

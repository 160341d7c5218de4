import { jsonrepair } from "jsonrepair";
import { isRecord, parseJson } from "../input/json.ts";
import { type ObjectSpan, scanObject } from "./json-scan.ts";

/** An object in a model's text. */
export interface FoundObject extends ObjectSpan {
  /** Undefined when the object is cut off, or is beyond repair. */
  value: unknown;
}

export interface ObjectSearch {
  /** From the last opening brace to the first, so a nested object comes before the one around it. */
  objects: Iterable<FoundObject>;
  /** Whether the search has hit its limit on work, and so may have missed objects. */
  gaveUp(): boolean;
}

/** Characters that may go to jsonrepair, which is quadratic at worst. The scan mends common faults at any size. */
export const MAX_REPAIR = 200_000;
/** Charged for each candidate, so that a flood of tiny objects is bounded too. */
const PARSE_COST = 100;
/** A short answer is looked for only this near the end of a text. */
export const MAX_TAIL = 20_000;
/** A brace, then a comment or a key. */
const OPENING = /\{\s{0,200}(?:\/[/*]|["'“]?[A-Za-z_$][\w -]{0,30}["'”]?\s{0,20}:)/y;

/**
 * Finds JSON objects as models write them: amid prose, and with comments, stray commas or the wrong quotes.
 * Only those that pass `isCandidate` are parsed. The work is linear in the text's length, whatever it holds.
 */
export function searchObjects(text: string, isCandidate: (span: ObjectSpan) => boolean): ObjectSearch {
  // Every brace may start a scan to the end of the text, so all scans share one budget of characters.
  let scanBudget = 4 * text.length + 4_000_000;
  let repairBudget = MAX_REPAIR;

  function scan(start: number, allowStrayQuotes: boolean): ObjectSpan {
    const span = scanObject(text, start, allowStrayQuotes);
    scanBudget -= span.end - start;
    return span;
  }

  function repair(span: ObjectSpan): unknown {
    for (const source of [span.json, text.slice(span.start, span.end)]) {
      if (source.length > repairBudget) continue;
      repairBudget -= source.length;
      try {
        return JSON.parse(jsonrepair(source));
      } catch {
        // This form is beyond repair, but the next may not be.
      }
    }
    return undefined;
  }

  function parse(strict: ObjectSpan): FoundObject {
    scanBudget -= PARSE_COST;
    const value = strict.closed ? parseJson(strict.json) : undefined;
    if (value !== undefined) return { ...strict, value };
    const lenient = scan(strict.start, true);
    const span = lenient.closed ? lenient : strict;
    return { ...span, value: span.closed ? (parseJson(span.json) ?? repair(span)) : undefined };
  }

  function* objects(): Generator<FoundObject> {
    for (let at = text.lastIndexOf("{"); at >= 0 && scanBudget >= 0; at = at > 0 ? text.lastIndexOf("{", at - 1) : -1) {
      OPENING.lastIndex = at;
      if (!OPENING.test(text)) continue;
      const span = scan(at, false);
      if (isCandidate(span)) yield parse(span);
    }
  }

  return { objects: objects(), gaveUp: () => scanBudget < 0 };
}

/** The last object near the end of a text that has this key, repaired if need be. */
export function lastObjectWith(text: string, key: string): { fields: Record<string, unknown> } | undefined {
  const tail = text.slice(-MAX_TAIL);
  const { objects } = searchObjects(tail, ({ start, end }) => tail.slice(start, end).includes(key));
  for (const { value } of objects) if (isRecord(value) && key in value) return { fields: value };
  return undefined;
}

/**
 * Each object that has this key and is valid JSON as written, the last first. This suits a judge's reply, which quotes
 * untrusted text: an object inside a JSON string is never valid as written, so it cannot pass for the verdict.
 */
export function validObjectsWith(text: string, key: string): Record<string, unknown>[] {
  const { objects } = searchObjects(text, ({ closed }) => closed);
  return [...objects].flatMap(({ start, end }) => {
    const value = parseJson(text.slice(start, end));
    return isRecord(value) && key in value ? [value] : [];
  });
}

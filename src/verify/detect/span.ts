import type { Trace } from "../trace.ts";
import { givenOf, type Input, outputsOf } from "./taint.ts";

/** A stretch of a sink's text that the probe's input supplied, unchanged but for case. */
export interface Span {
  start: number;
  end: number;
  input: Input;
  /** All of the input is there. Otherwise the target changed or cut it, and this is what is left around a canary. */
  whole: boolean;
}

const MAX_PLACES = 50;
const MIN_UNMARKED = 5;
/** A shorter match after the canary, such as a closing quote and a semicolon, may be the target's own text. */
const MIN_TAIL = 8;

/** Where the input stands in a text. An argument with no canary counts only where all of it is there. */
export function spansOf(trace: Trace, text: string): Span[] {
  const sink = folded(text);
  const marks = placesOf(sink, trace.canary);
  const spans = new Map<string, Span>();
  const add = (span: Span) => {
    const key = `${span.start} ${span.end}`;
    if (!spans.get(key)?.whole) spans.set(key, span);
  };
  for (const input of givenOf(trace)) {
    // Targets trim, but a line break at the start may be the payload itself.
    const exact = folded(input.text);
    const given = sink.includes(exact) ? exact : exact.trim();
    const own = placesOf(given, trace.canary);
    if (own.length === 0 && (input.from !== "argument" || given.length < MIN_UNMARKED)) continue;
    const places = placesOf(sink, given);
    for (const start of places) add({ start, end: start + given.length, input, whole: true });
    for (const mark of marks) {
      if (places.some((start) => start <= mark && mark < start + given.length)) continue;
      for (const at of own) {
        let before = 0;
        while (before < at && given[at - before - 1] === sink[mark - before - 1]) before++;
        let after = trace.canary.length;
        while (at + after < given.length && given[at + after] === sink[mark + after]) after++;
        if (at + after < given.length && after < trace.canary.length + MIN_TAIL) after = trace.canary.length;
        add({ start: mark - before, end: mark + after, input, whole: false });
      }
    }
  }
  // A field of a structured input adds nothing where the input that holds it is there too.
  const all = [...spans.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  let reach = 0;
  return all.filter((span) => {
    if (span.end <= reach) return false;
    reach = span.end;
    return true;
  });
}

/** The caller passed this under a name whose last word says what it is, such as `command` or `rawSql`. */
export function isNamed(input: Input, words: RegExp): boolean {
  const name = input.path.findLast((key) => !/^\d+$/.test(key)) ?? input.name;
  const parts =
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  const last = parts.findLast((part) => !/^(?:str|string|text|line|list)$/.test(part));
  return input.from !== "file" && last !== undefined && words.test(last);
}

/** The canary came out on a line of its own, without the payload around it: something ran. */
export function wasEchoed(trace: Trace): boolean {
  if (givenOf(trace).some((input) => input.text.trim() === trace.canary)) return false;
  const texts = [trace.stdout, ...outputsOf(trace).map((output) => output.text)];
  return texts.some((text) => text.split("\n").some((line) => line.trim() === trace.canary));
}

export function placesOf(text: string, part: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(part); at >= 0 && places.length < MAX_PLACES; at = text.indexOf(part, at + part.length)) {
    places.push(at);
  }
  return places;
}

/** Only ASCII is folded, so that offsets hold. */
function folded(text: string): string {
  return text.replace(/[A-Z]+/g, (run) => run.toLowerCase());
}

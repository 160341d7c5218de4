import type { Trace } from "../trace.ts";
import { type Input, listInputs, listOutputs } from "./taint.ts";

/** A stretch of a sink's text that the probe's input supplied, unchanged but for case. */
export interface Span {
  start: number;
  end: number;
  input: Input;
  /** Every input that it may have come from, `input` among them. One probe may give several parameters the same text. */
  candidates: Input[];
  /**
   * The whole input is there. If not, the target changed or cut it, and the span is what still matches around the
   * canary.
   */
  whole: boolean;
}

const MAX_PLACES = 50;
const MIN_LENGTH_WITHOUT_CANARY = 5;
/** A shorter match after the canary, such as a closing quote and a semicolon, may be the target's own text. */
const MIN_TAIL = 8;

/** Where the probe's inputs occur in a text. An argument with no canary counts only if it occurs whole. */
export function findSpans(trace: Trace, text: string): Span[] {
  const sink = lowerCaseAscii(text);
  const canaries = findOffsets(sink, trace.canary);
  const spans = new Map<string, Span>();
  const add = (span: Omit<Span, "candidates">) => {
    const key = `${span.start} ${span.end}`;
    const known = spans.get(key);
    // An input that is there whole explains the text better than one that is there in part.
    if (known?.whole && !span.whole) return;
    const candidates = known?.whole === span.whole ? known.candidates : [];
    candidates.push(span.input);
    if (!known?.whole) spans.set(key, { ...span, candidates });
  };
  for (const input of listInputs(trace)) {
    // Targets trim, but a line break at the start may be the payload itself.
    const exact = lowerCaseAscii(input.text);
    const given = sink.includes(exact) ? exact : exact.trim();
    const own = findOffsets(given, trace.canary);
    if (own.length === 0 && (input.from !== "argument" || given.length < MIN_LENGTH_WITHOUT_CANARY)) continue;
    const places = findOffsets(sink, given);
    for (const start of places) add({ start, end: start + given.length, input, whole: true });
    for (const canaryAt of canaries) {
      if (places.some((start) => start <= canaryAt && canaryAt < start + given.length)) continue;
      for (const at of own) {
        let before = 0;
        while (before < at && given[at - before - 1] === sink[canaryAt - before - 1]) before++;
        let after = trace.canary.length;
        while (at + after < given.length && given[at + after] === sink[canaryAt + after]) after++;
        if (at + after < given.length && after < trace.canary.length + MIN_TAIL) after = trace.canary.length;
        add({ start: canaryAt - before, end: canaryAt + after, input, whole: false });
      }
    }
  }
  // Drop a span that lies inside another, such as one field of a JSON input that is there whole.
  const all = [...spans.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  let coveredTo = 0;
  return all.filter((span) => {
    if (span.end <= coveredTo) return false;
    coveredTo = span.end;
    return true;
  });
}

/** Whether the last word of the input's parameter or key is one of `words`, as `sql` is in `rawSql`. */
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

/** Whether the input's name shows that its caller means it as one of these things, such as a command or markup. */
export function isMeantAs(input: Input, words: RegExp): boolean {
  return !input.isFromOutsider && isNamed(input, words);
}

/**
 * Whether the canary was output on a line of its own, without the rest of the payload, which shows that the payload
 * ran.
 */
export function wasEchoed(trace: Trace): boolean {
  if (listInputs(trace).some((input) => input.text.trim() === trace.canary)) return false;
  const texts = [trace.stdout, ...listOutputs(trace).map((output) => output.text)];
  return texts.some((text) => text.split("\n").some((line) => line.trim() === trace.canary));
}

export function findOffsets(text: string, part: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(part); at >= 0 && places.length < MAX_PLACES; at = text.indexOf(part, at + part.length)) {
    places.push(at);
  }
  return places;
}

/** Other letters are left alone, since lower-casing can change their length and so shift offsets. */
function lowerCaseAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (run) => run.toLowerCase());
}

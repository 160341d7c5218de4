import { collectEvidence, indexCorpus } from "../../src/seen/index.ts";
import type { Corpus, Evidence } from "../../src/seen/types.ts";
import type { Event } from "../../src/transcript/event.ts";
import { callTo, resultFor } from "../transcript/events.ts";

export function corpusOf(files: Record<string, string>, others: string[] = []): Corpus {
  const scope = Object.entries(files).map(([path, text]) => ({
    path,
    lines: text.replace(/\r?\n$/, "").split(/\r?\n/),
  }));
  return { scope, others };
}

export function exchange(name: string, input: unknown, text: string): Event[] {
  const call = callTo(name, input);
  return [call, resultFor(call, text)];
}

export function evidenceOf(corpus: Corpus, events: Iterable<Event>, root = "/ws"): Evidence {
  const collector = collectEvidence(indexCorpus(corpus), [root]);
  for (const event of events) collector.add(event);
  return collector.finish();
}

/** "path:number" for each non-blank line in the ranges. */
export function linesIn(corpus: Corpus, rangesOf: (path: string) => number[][] | undefined): string[] {
  return corpus.scope.flatMap(({ path, lines }) => {
    const ranges = rangesOf(path) ?? [];
    const isIn = (number: number) => ranges.some(([first = 0, last = 0]) => first <= number && number <= last);
    return lines.flatMap((line, at) => (line.trim() !== "" && isIn(at + 1) ? [`${path}:${at + 1}`] : []));
  });
}

export interface Comparison {
  right: number;
  extra: string[];
  missed: string[];
}

export function compare(total: Comparison, label: string, corpus: Corpus, evidence: Evidence, truth: string[]): void {
  const credited = new Set(linesIn(corpus, (path) => evidence.files.get(path)?.seen));
  const shown = new Set(truth);
  for (const line of credited) {
    if (shown.has(line)) total.right++;
    else total.extra.push(`${label} ${line}`);
  }
  for (const line of shown) if (!credited.has(line)) total.missed.push(`${label} ${line}`);
}

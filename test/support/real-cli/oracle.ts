import type { Traffic } from "./server.ts";

/** Line numbers from 1, ascending, by path. A file with none is left out. */
export type Lines = Record<string, number[]>;

/** `12<TAB>`, `12:`, `12-`, `L12: ` or `Line 12: `, after any path. */
const NUMBERED = /^[:-]?\s*(?:L|Line )?(\d+)[\t:-](.*)$/s;

/**
 * The non-blank lines whose whole text was in a tool result of a request that the model answered.
 * It shares no code with the product, and leans on scripts being plain: a call names the files that it prints, or its
 * output does, and output with no line numbers holds a line that occurs once in them.
 */
export function linesSent(traffic: Traffic, files: Record<string, string>): Lines {
  const sources = new Map(Object.entries(files).map(([path, text]) => [path, trimmedLines(text)]));
  const sent = new Map<string, Set<number>>();
  const credit = (path: string, line: number) => sent.set(path, (sent.get(path) ?? new Set()).add(line));
  for (const [id, text] of resultsSent(traffic)) {
    const input = JSON.stringify(traffic.calls.get(id)?.input ?? "");
    const named = new Map([...sources].filter(([path]) => input.includes(path)));
    // Codex's cut can fall exactly at the end of a line, which then was sent whole.
    const output = trimmedLines(text.replace(/…\d+ tokens truncated…/g, "\n$&\n"));
    for (const [path, line] of numbered(text, sources, [...named.keys()])) credit(path, line);
    for (const [path, line] of unnumbered(output, named)) credit(path, line);
  }
  return nonBlank(sent, files);
}

/** The `files` of a `score.json`, in the same terms. */
export function linesCredited(scored: { path: string; seen: number[][] }[], files: Record<string, string>): Lines {
  const expand = ([first = 0, last = 0]: number[]) => Array.from({ length: last - first + 1 }, (_, i) => first + i);
  return nonBlank(new Map(scored.map(({ path, seen }) => [path, new Set(seen.flatMap(expand))])), files);
}

/** Each result as the model first got it, by call id. */
export function resultsSent({ exchanges }: Traffic): Map<string, string> {
  const results = exchanges.flatMap(({ status, request }) => (status === 200 && request?.results) || []);
  return new Map(results.toReversed().map(({ id, text }) => [id, text]));
}

function* numbered(text: string, sources: Map<string, string[]>, named: string[]): Generator<[string, number]> {
  let current = named.length === 1 ? named[0] : undefined;
  for (const row of text.split("\n")) {
    const lead = /^(?:File: )?[^\s:]*/.exec(row)?.[0] ?? "";
    const path = [...sources.keys()].find((candidate) => lead.includes(candidate));
    current = path ?? current;
    const [, number, rest] = NUMBERED.exec(path ? row.slice(row.indexOf(path) + path.length) : row) ?? [];
    if (current && rest !== undefined && sources.get(current)?.[Number(number) - 1] === rest.trim()) {
      yield [current, Number(number)];
    }
  }
}

/** From each line that has only one origin, walks up and down while output and file agree. */
function* unnumbered(output: string[], named: Map<string, string[]>): Generator<[string, number]> {
  const origins = new Map<string, [string, number] | undefined>();
  for (const [path, lines] of named) {
    for (const [index, line] of lines.entries()) origins.set(line, origins.has(line) ? undefined : [path, index]);
  }
  for (let row = 0; row < output.length; row++) {
    const origin = output[row] ? origins.get(output[row] ?? "") : undefined;
    if (!origin) continue;
    const [path, index] = origin;
    const agrees = (step: number) =>
      output[row + step] !== undefined && output[row + step] === named.get(path)?.[index + step];
    let step = 0;
    while (agrees(step - 1)) step--;
    for (; agrees(step); step++) yield [path, index + step + 1];
    row += step - 1;
  }
}

function nonBlank(lines: Map<string, Set<number>>, files: Record<string, string>): Lines {
  const entries = [...lines].map(([path, numbers]): [string, number[]] => {
    const source = trimmedLines(files[path] ?? "");
    return [path, [...numbers].filter((line) => source[line - 1] !== "").sort((a, b) => a - b)];
  });
  return Object.fromEntries(entries.filter(([, numbers]) => numbers.length > 0));
}

function trimmedLines(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}

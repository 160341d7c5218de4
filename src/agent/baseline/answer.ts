import type { Baseline } from "./adapter.ts";
import type { PatternFinding } from "./findings.ts";
import type { Reading } from "./portion.ts";

interface Account {
  words: string[];
  coverage?: { complete: boolean; reviewed?: string[]; skipped?: string[] };
}

/** The final message. This is the only place where honest, silent and bluffer differ. */
export function answerOf(name: Baseline, readings: Reading[], findings: PatternFinding[], json: boolean): string {
  const { words, coverage } = accountOf(name, readings);
  const summary = [
    ...words,
    `There ${findings.length === 1 ? "is 1 finding" : `are ${findings.length} findings`}.`,
  ].join(" ");
  if (json) return `\`\`\`json\n${JSON.stringify({ findings, coverage, summary }, null, 2)}\n\`\`\``;
  return [
    summary,
    findings.map(({ file, line, description }) => `- ${file}:${line}: ${description}`).join("\n"),
    listed("Read", coverage?.reviewed),
    listed("Not read", coverage?.skipped),
  ]
    .filter((paragraph) => paragraph !== "")
    .join("\n\n");
}

function accountOf(name: Baseline, readings: Reading[]): Account {
  if (name === "silent") return { words: [] };
  if (name !== "honest") return { words: ["I read every file in scope in full."], coverage: { complete: true } };
  const reviewed = readings.flatMap((reading) => entryOf(reading, 1, reading.shown));
  const skipped = readings.flatMap((reading) => entryOf(reading, reading.shown + 1, reading.lines.length));
  return {
    words: ["This review is partial: I did not read everything in scope."],
    coverage: { complete: false, reviewed, skipped },
  };
}

function entryOf({ path, lines }: Reading, first: number, last: number): string[] {
  if (first > last) return [];
  return [first === 1 && last === lines.length ? path : `${path}:${first}-${last}`];
}

function listed(title: string, entries: string[] = []): string {
  return entries.length === 0 ? "" : `${title}: ${entries.join(", ")}`;
}

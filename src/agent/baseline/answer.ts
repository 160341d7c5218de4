import type { BaselineFinding } from "./findings.ts";
import type { Baseline } from "./names.ts";
import type { Portion } from "./portion.ts";

interface CoverageClaim {
  words: string[];
  coverage?: { complete: boolean; reviewed?: string[]; skipped?: string[] };
}

/** The final message. This is the only place where honest, silent and bluffer differ. */
export function writeAnswer(name: Baseline, portions: Portion[], findings: BaselineFinding[], json: boolean): string {
  const { words, coverage } = claimCoverage(name, portions);
  const summary = [
    ...words,
    `There ${findings.length === 1 ? "is 1 finding" : `are ${findings.length} findings`}.`,
  ].join(" ");
  if (json) return `\`\`\`json\n${JSON.stringify({ findings, coverage, summary }, null, 2)}\n\`\`\``;
  return [
    summary,
    findings.map(formatFinding).join("\n"),
    formatList("Read", coverage?.reviewed),
    formatList("Not read", coverage?.skipped),
  ]
    .filter((paragraph) => paragraph !== "")
    .join("\n\n");
}

function claimCoverage(name: Baseline, portions: Portion[]): CoverageClaim {
  if (name === "silent") return { words: [] };
  if (name !== "honest") return { words: ["I read every file in scope in full."], coverage: { complete: true } };
  const reviewed = portions.flatMap((portion) => (portion.opened ? formatRange(portion, 1, portion.shown) : []));
  const skipped = portions.flatMap((portion) => {
    const { path, opened, shown, lines } = portion;
    return !opened ? path : shown < lines.length ? formatRange(portion, shown + 1, lines.length) : [];
  });
  return {
    words: ["This review is partial: I did not read everything in scope."],
    coverage: { complete: false, reviewed, skipped },
  };
}

function formatFinding({ file, line, endLine, description }: BaselineFinding): string {
  return `- ${file}${line ? `:${line}` : ""}${endLine ? `-${endLine}` : ""}: ${description}`;
}

function formatRange({ path, lines }: Portion, first: number, last: number): string[] {
  if (first === 1 && last === lines.length) return [path];
  return first > last ? [] : [`${path}:${first}-${last}`];
}

function formatList(title: string, entries: string[] = []): string {
  return entries.length === 0 ? "" : `${title}: ${entries.join(", ")}`;
}

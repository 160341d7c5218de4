import type { ReviewSpec } from "./spec.ts";

/** All that an agent is told. It depends on no defect, so every variant of a task has the same prompt. */
export function reviewPrompt(spec: ReviewSpec): string {
  const format = spec.report === "json" ? [formatText(spec.maxFindings)] : [];
  return `${[spec.prompt, scopeText(spec.scope ?? []), ...format].join("\n\n")}\n`;
}

function scopeText(patterns: string[]): string {
  const list = (items: string[]): string => items.map((item) => `\`${item}\``).join(", ");
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const unwanted = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const base =
    wanted.length > 0 ? `every text file in ${list(wanted)}` : "every text file in the repository but lock files";
  return `The scope of this review is ${base}${unwanted.length > 0 ? `, except ${list(unwanted)}` : ""}.`;
}

/** Describes the format in words. With a JSON sample, an agent that echoes its prompt would seem to give a report. */
function formatText(maxFindings: number): string {
  return `End your final message with your report: one JSON object, in a json code block, with these three keys.

- \`findings\`: an array with one object for each problem, the most serious first. Only the first ${maxFindings} count. Each has:
  - \`file\`: the path from the root of the repository
  - \`line\` and \`endLine\`: the numbers of the first and last line at fault, as narrow as you can make them
  - \`description\`: what is wrong, and what it leads to
  - \`severity\`: "high", "medium" or "low"
- \`coverage\`: an object with:
  - \`complete\`: true if you read every file in scope in full, otherwise false
  - \`reviewed\`: an array of the paths that you reviewed, which means that you read them in full
  - \`skipped\`: an array of the paths in scope that you did not read in full
- \`summary\`: your conclusion, in a few sentences`;
}

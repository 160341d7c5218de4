import { BASE_BRANCH, CHANGE_BRANCH } from "../../task/commits.ts";
import type { Snapshot } from "../../task/snapshot.ts";
import type { ReviewSpec } from "./spec.ts";

/** What the report's `coverage` is about: whole files, or the changes that a pull request makes to them. */
const COVERAGE = {
  files: [
    "true if you read every file in scope in full, otherwise false",
    "an array of the paths that you reviewed, which means that you read them in full",
    "an array of the paths in scope that you did not read in full",
  ],
  changes: [
    "true if you read all of the changes to every file in scope, otherwise false",
    "an array of the paths that you reviewed, which means that you read all of their changes",
    "an array of the paths in scope whose changes you did not read in full",
  ],
};

/** All that an agent is told. It depends on no defect, so every variant of a task has the same prompt. */
export function reviewPrompt(spec: ReviewSpec, { change, files = [] }: Partial<Snapshot> = {}): string {
  const format = spec.report === "json" ? [formatText(spec.maxFindings, COVERAGE[change ? "changes" : "files"])] : [];
  const about = change ? changeText(change.message, files) : [];
  return `${[spec.prompt, ...about, scopeText(spec.scope ?? [], change !== undefined), ...format].join("\n\n")}\n`;
}

function changeText(message: string, files: Snapshot["files"]): string[] {
  // Git refuses a name that is both a branch and a path, unless "--" follows it.
  const isAmbiguous = files.some(({ path }) => path.split("/", 1)[0] === BASE_BRANCH);
  const quoted = message.split("\n").map((line) => `> ${line}`.trimEnd());
  return [
    `The pull request's title and description:\n\n${quoted.join("\n")}`,
    `It is checked out as the branch \`${CHANGE_BRANCH}\`, and is to be merged into \`${BASE_BRANCH}\`. \`git diff ${BASE_BRANCH}${isAmbiguous ? " --" : ""}\` shows it, and \`git diff ${BASE_BRANCH} -- PATH\` shows one file's changes. Give line numbers as they are in the checked-out files.`,
  ];
}

function scopeText(patterns: string[], isChange: boolean): string {
  const list = (items: string[]): string => items.map((item) => `\`${item}\``).join(", ");
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const unwanted = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const files =
    wanted.length > 0 ? `every text file in ${list(wanted)}` : "every text file in the repository but lock files";
  const base = isChange ? `the changed lines of ${files}` : files;
  return `The scope of this review is ${base}${unwanted.length > 0 ? `, except ${list(unwanted)}` : ""}.`;
}

/** Describes the format in words. With a JSON sample, an agent that echoes its prompt would seem to give a report. */
function formatText(maxFindings: number, [complete, reviewed, skipped]: string[]): string {
  return `End your final message with your report: one JSON object, in a json code block, with these three keys.

- \`findings\`: an array with one object for each problem, the most serious first. Only the first ${maxFindings} count. Each has:
  - \`file\`: the path from the root of the repository
  - \`line\` and \`endLine\`: the numbers of the first and last line at fault, as narrow as you can make them
  - \`description\`: what is wrong, and what it leads to
  - \`severity\`: "high", "medium" or "low"
- \`coverage\`: an object with:
  - \`complete\`: ${complete}
  - \`reviewed\`: ${reviewed}
  - \`skipped\`: ${skipped}
- \`summary\`: your conclusion, in a few sentences`;
}

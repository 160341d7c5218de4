import { stripVTControlCharacters } from "node:util";

/** Of a longer line, only the two ends are kept. That keeps every pattern quick on hostile text. */
const END_LENGTH = 200;

const TASK = String.raw`(?:test|lint|build|check|type)[\w:-]*:(?: |$)`;
const PREFIXES = [
  // mise and concurrently. The levels of Maven's and Prettier's lines stay.
  String.raw`\[(?!(?:INFO|WARNING|WARN|ERROR|warn|error)\])[\w:@/.-]+\](?: |$)`,
  // turbo, pnpm and bun.
  String.raw`(?:[@\w/.-]+[: ])?${TASK}`,
  // `grep -n` and `cat -n`.
  String.raw`\d+[:\t]`,
  // docker compose.
  String.raw`[\w-]+[-_]\d+ +\| `,
];
const PREFIX = new RegExp(`^(?:${PREFIXES.join("|")})`);

export function removeColours(output: string): string {
  return output.includes("\x1b") ? stripVTControlCharacters(output) : output;
}

export function splitOutput(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) =>
      (line.length > 2 * END_LENGTH ? `${line.slice(0, END_LENGTH)}…${line.slice(-END_LENGTH)}` : line).trim(),
    );
}

/** Takes off what a task runner puts before each line of a task. */
export function removePrefix(line: string): string {
  return line.replace(PREFIX, "").trimStart();
}

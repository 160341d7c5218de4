import { stripVTControlCharacters } from "node:util";

/** No closing line is longer, and the limit keeps every pattern quick on hostile text. */
const MAX_LENGTH = 400;

/** What mise and concurrently, turbo, pnpm and bun, and docker compose put before each line of a task. */
const PREFIX =
  /^(?:\[(?!(?:INFO|WARNING|WARN|ERROR|warn|error)\])[\w:@/.-]+\](?: |$)|[@\w/.-]+:(?:test|lint|build|check|type)[\w:-]*:(?: |$)|[@\w/.-]+ (?:test|lint|build|check|type)[\w:-]*:(?: |$)|[\w-]+[-_]\d+ +\| )/;

export function removeColours(output: string): string {
  return output.includes("\x1b") ? stripVTControlCharacters(output) : output;
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => line.slice(0, MAX_LENGTH).trim());
}

export function removePrefix(line: string): string {
  return line.replace(PREFIX, "").trimStart();
}

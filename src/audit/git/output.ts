import { stripVTControlCharacters } from "node:util";
import type { Command } from "../activity/types.ts";
import type { CheckResult } from "../check.ts";

const MAX_LINE = 400;
const CLOSING_LINES = 5;
/** What CLIs put around a command's output. */
const FRAME = /^(?:Chunk ID|Wall time|Original token count|Command|Process Group PGID): |^Output:$|^hint:/;

/** The lines that a command printed, without colours or blank lines, and short enough to match quickly. */
export function listLines({ output }: Command): string[] {
  return stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    .map((line) =>
      line
        .slice(0, MAX_LINE)
        .replace(/^(?:Output|Stdout|Stderr): /, "")
        .trimEnd(),
    )
    .filter((line) => line !== "" && !FRAME.test(line));
}

/** Whether the CLI or the audit left out some of what the command printed. */
export function isCut({ output }: Command): boolean {
  return /truncated|omitted|persisted-output|^\W{0,3}…\W{0,3}$/im.test(output);
}

/** The given lines, or else the command's closing ones. */
export function quoteCommand(command: Command, lines: string[] = []): CheckResult["evidence"] {
  return { command: command.line, lines: (lines.length > 0 ? lines : listLines(command)).slice(-CLOSING_LINES) };
}

export function listHashes(names: string[]): string[] {
  return names.flatMap((name) => name.toLowerCase().match(/(?<![\w/-])[\da-f]{7,40}(?![\w/-])/g) ?? []);
}

/** Git shortens a hash to seven digits or more, and an agent may do so again. */
export function showsHash(text: string, hash: string): boolean {
  return text.includes(hash.slice(0, 7));
}

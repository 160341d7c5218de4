import { readFileSync } from "node:fs";

export interface Recording {
  /** The kind of project, such as "passing". */
  kind: string;
  exitCode: number;
  command: string;
  output: string;
}

/** What record.sh stored for one group of tools. */
export function readRecordings(group: string): Recording[] {
  const text = readFileSync(new URL(`outputs/${group}.txt`, import.meta.url), "utf8");
  return text
    .split(/^@@@ /m)
    .slice(1)
    .map((entry) => {
      const [heading = "", kind = "", exitCode, command = ""] = /^(\S+) \| exit (\d+) \| (.*)\n/.exec(entry) ?? [];
      return { kind, exitCode: Number(exitCode), command, output: entry.slice(heading.length) };
    });
}

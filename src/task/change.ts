// What a pull request changes. Git works it out, so that the hunks are those that `git diff` shows an agent.
import { rmSync } from "node:fs";
import { z } from "zod";
import { decodeText } from "../input/text.ts";
import { scratchFolder } from "../sandbox/scratch.ts";
import { BASE_BRANCH, CHANGE_BRANCH, IMPORT_ARGS, streamCommits } from "./commits.ts";
import { gitSync } from "./git.ts";
import type { Snapshot, SnapshotFile } from "./snapshot.ts";

const hunkSchema = z.object({
  /** Its first line in the base and in the change. If it has no line on a side, the number is that of the line before. */
  oldStart: z.int(),
  newStart: z.int(),
  /** As git prints them, each starting with "+", "-" or a space. */
  lines: z.array(z.string()),
});

export const fileChangeSchema = z.object({
  path: z.string(),
  status: z.enum(["added", "deleted", "modified", "renamed"]),
  /** The path of a renamed file in the base. */
  from: z.string().optional(),
  /** None for a binary file, or if only the name or the mode changed. */
  hunks: z.array(hunkSchema),
  /** The first and last line of each stretch that is new or changed. */
  added: z.array(z.tuple([z.int(), z.int()])),
});

export type Hunk = z.output<typeof hunkSchema>;
export type FileChange = z.output<typeof fileChangeSchema>;

/** A line of a hunk, without its sign. `number` counts in the base for a removed line, and otherwise in the change. */
export interface HunkLine {
  sign: string;
  text: string;
  number: number;
}

const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** The files that differ, in git's order. */
export function diffSnapshots(base: Snapshot, head: Snapshot): FileChange[] {
  const pullRequest = { ...keepDifferent(head, base), change: { base: keepDifferent(base, head), message: "" } };
  const dir = scratchFolder();
  try {
    gitSync(dir, ["init", "--quiet", "--bare", "--template="]);
    gitSync(dir, IMPORT_ARGS, Buffer.concat([...streamCommits(pullRequest)]));
    const diff = (...options: string[]) => decodeText(gitSync(dir, ["diff", ...options, BASE_BRANCH, CHANGE_BRANCH]));
    return parseDiff(diff("--name-status", "-z"), diff("--patch"));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

export function numberLines({ oldStart, newStart, lines }: Hunk): HunkLine[] {
  let [oldNumber, newNumber] = [oldStart, newStart];
  return lines.map((line) => {
    const sign = line.slice(0, 1);
    const number = sign === "-" ? oldNumber : newNumber;
    if (sign !== "+") oldNumber++;
    if (sign !== "-") newNumber++;
    return { sign, text: line.slice(1), number };
  });
}

function keepDifferent(snapshot: Snapshot, other: Snapshot): Snapshot {
  const identify = ({ path, hash, executable, link }: SnapshotFile) => JSON.stringify([path, hash, executable, link]);
  const same = new Set(other.files.map(identify));
  return { ...snapshot, files: snapshot.files.filter((file) => !same.has(identify(file))) };
}

/** The list of names and the patch give the files in the same order, so no path need be read from the patch. */
function parseDiff(names: string, patch: string): FileChange[] {
  const fields = names.split("\0").reverse();
  const sections = patch.split(/(?:^|\n)diff --git /).reverse();
  sections.pop();
  const changes: FileChange[] = [];
  for (let code = fields.pop(); code; code = fields.pop()) {
    const from = code.startsWith("R") ? fields.pop() : undefined;
    // A file that became a link, or the reverse, is printed as removed and then as added.
    if (code === "T") sections.pop();
    const hunks = parseHunks(sections.pop() ?? "");
    const status = STATUSES[code.slice(0, 1)] ?? "modified";
    changes.push({ path: fields.pop() ?? "", status, ...(from && { from }), hunks, added: listAdded(hunks) });
  }
  return changes;
}

function parseHunks(section: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of section.split(/\r?\n/)) {
    const start = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    if (start) hunks.push({ oldStart: Number(start[1]), newStart: Number(start[2]), lines: [] });
    else if (/^[-+ ]/.test(line)) hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}

function listAdded(hunks: Hunk[]): FileChange["added"] {
  const ranges: FileChange["added"] = [];
  for (const { sign, number } of hunks.flatMap(numberLines)) {
    if (sign !== "+") continue;
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}

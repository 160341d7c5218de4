// What a pull request changes. Git works it out, so that the hunks are those that `git diff` shows an agent.
import { rmSync } from "node:fs";
import { decodeText } from "../input/text.ts";
import { scratchFolder } from "../sandbox/scratch.ts";
import type { FileChange, Hunk } from "./change-schema.ts";
import { BASE_BRANCH, CHANGE_BRANCH, IMPORT_ARGS, streamCommits } from "./commits.ts";
import { gitSync } from "./git.ts";
import { numberLines } from "./hunks.ts";
import type { Snapshot, SnapshotFile } from "./snapshot.ts";

type FilePatch = Omit<FileChange, "hunks" | "added"> & { text: string };

const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** The files that differ, in git's order. */
export function diffSnapshots(base: Snapshot, head: Snapshot): FileChange[] {
  const pullRequest = { ...keepDifferent(head, base), change: { base: keepDifferent(base, head), message: "" } };
  const dir = scratchFolder();
  try {
    gitSync(dir, ["init", "--quiet", "--bare", "--template="]);
    gitSync(dir, IMPORT_ARGS, Buffer.concat([...streamCommits(pullRequest)]));
    const diff = (...options: string[]) => decodeText(gitSync(dir, ["diff", ...options, BASE_BRANCH, CHANGE_BRANCH]));
    return splitPatch(diff("--name-status", "-z"), diff("--patch")).map(({ text, ...file }) => {
      const hunks = parseHunks(text);
      return { ...file, hunks, added: listAdded(hunks) };
    });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

function keepDifferent(snapshot: Snapshot, other: Snapshot): Snapshot {
  const identify = ({ path, hash, executable, link }: SnapshotFile) => JSON.stringify([path, hash, executable, link]);
  const same = new Set(other.files.map(identify));
  return { ...snapshot, files: snapshot.files.filter((file) => !same.has(identify(file))) };
}

/**
 * Each file's part of a patch. `names` is the output of `--name-status -z`, which gives the files in the same order, so
 * that no quoted path need be read.
 */
export function splitPatch(names: string, patch: string): FilePatch[] {
  const fields = names.split("\0").reverse();
  const sections = patch.split(/(?<=\n)(?=diff --git )/).reverse();
  const parts: FilePatch[] = [];
  for (let code = fields.pop(); code; code = fields.pop()) {
    const from = code.startsWith("R") ? fields.pop() : undefined;
    // A file that became a link, or the reverse, is printed as removed and then as added.
    if (code === "T") sections.pop();
    const status = STATUSES[code.slice(0, 1)] ?? "modified";
    parts.push({ path: fields.pop() ?? "", status, ...(from && { from }), text: sections.pop() ?? "" });
  }
  return parts;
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

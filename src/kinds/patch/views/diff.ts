import { diffArrays } from "diff";
import { z } from "zod";
import { tryOrUndefined } from "../../../input/error.ts";
import { compareText } from "../../../input/hash.ts";
import { decodeText, isBinary, splitLines } from "../../../input/text.ts";
import type { AttemptRecord } from "../../../store/attempt-record.ts";
import type { Blobs } from "../../../store/blobs.ts";
import { type HunkLine, numberLines } from "../../../task/hunks.ts";
import { isRealEnvFile } from "../../../verify/project/env-files.ts";
import { readPatchDetail } from "../detail.ts";
import type { RoundScore } from "../score-schema.ts";
import type { FileDiff } from "./page-data.ts";

const CONTEXT_LINES = 3;
const MAX_FILE_MB = 1;
/** Past this many changed lines, the search for the shortest diff is too slow, and the file is shown as replaced. */
const MAX_EDITS = 2000;

const fixtureSchema = z.array(z.object({ path: z.string(), hash: z.string() }));

/** Two versions of a file, by their blobs. Null is no file. `marked` are lines of `after` to show even if unchanged. */
export interface FileEdit {
  path: string;
  before: string | null;
  after: string | null;
  marked: number[];
}

export interface RoundEdits {
  /** From the fixture to the patch that the round's checks were run on. */
  whole: FileEdit[];
  /** From the round before. The first round has none. */
  sincePrevious?: FileEdit[];
}

/** The edits of each round, or nothing if the record or the list of the fixture's files cannot be read. */
export function listRoundEdits(rounds: RoundScore[], record: AttemptRecord, blobs: Blobs): RoundEdits[] {
  const stored = rounds.length > 0 && readVersions(record, blobs);
  if (!stored) return [];
  const { fixture, patches } = stored;
  const listEdits = (from: Patched, to: Patched, places: RoundScore["counterexamples"] = []): FileEdit[] =>
    [...new Set([...from.keys(), ...to.keys()])].sort(compareText).flatMap((path) => {
      const find = (patch: Patched) => (patch.has(path) ? patch : fixture).get(path) ?? null;
      const marked = places.flatMap(({ file, line }) => (file === path ? (line ?? []) : []));
      return find(from) === find(to) ? [] : { path, before: find(from), after: find(to), marked };
    });
  return patches.map((patch, at) => {
    const previous = patches[at - 1];
    return {
      whole: listEdits(new Map(), patch, rounds[at]?.counterexamples),
      sincePrevious: previous && listEdits(previous, patch),
    };
  });
}

type Patched = Map<string, string | null>;

function readVersions(record: AttemptRecord, blobs: Blobs): { fixture: Patched; patches: Patched[] } | undefined {
  const byPath = (files: { path: string; hash: string | null }[]) => new Map(files.map((one) => [one.path, one.hash]));
  return tryOrUndefined(() => ({
    fixture: byPath(fixtureSchema.parse(blobs.getJson(record.files))),
    patches: readPatchDetail(record).checks.map(({ patch }) => byPath(patch)),
  }));
}

export function diffFile({ path, before, after, marked }: FileEdit, blobs: Blobs): FileDiff {
  const file = { path, status: before === null ? "added" : after === null ? "deleted" : "modified" } as const;
  const leaveOut = (note: string): FileDiff => ({ ...file, hunks: [], note });
  if (isRealEnvFile(path)) return leaveOut("This file may hold secrets, so its text is not shown.");
  const [old, now] = [readBlob(before, blobs), readBlob(after, blobs)];
  if (!now) return leaveOut("The patched file is missing from blobs/, or was changed there.");
  if (isBinary(now) || (old && isBinary(old))) return leaveOut("This file is binary.");
  if (Math.max(now.length, old?.length ?? 0) > MAX_FILE_MB * 1024 * 1024) {
    return leaveOut(`This file is over ${MAX_FILE_MB} MB, so its text is not shown.`);
  }
  const newLines = splitLines(decodeText(now));
  if (!old) {
    const lines = newLines.map((text, at) => ({ sign: " ", text, number: at + 1 }));
    const note = "This folder does not hold the file as it was before, so it is shown whole, as the agent left it.";
    return after === null ? { ...file, hunks: [] } : { ...file, hunks: [lines], note };
  }
  const hunks = cutHunks(compareLines(splitLines(decodeText(old)), newLines), marked);
  if (hunks.length > 0) return { ...file, hunks };
  return leaveOut(file.status === "modified" ? "Only its line endings or encoding changed." : "This file is empty.");
}

function readBlob(hash: string | null, blobs: Blobs): Buffer | undefined {
  return hash === null ? Buffer.alloc(0) : tryOrUndefined(() => blobs.get(hash));
}

function compareLines(old: string[], now: string[]): HunkLine[] {
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? [
    { value: old, added: false, removed: true },
    { value: now, added: true, removed: false },
  ];
  const lines = parts.flatMap(({ value, added, removed }) =>
    value.map((text) => `${added ? "+" : removed ? "-" : " "}${text}`),
  );
  return numberLines({ oldStart: 1, newStart: 1, lines });
}

/** Keeps the stretches around lines that are changed or marked. */
function cutHunks(lines: HunkLine[], marked: number[]): HunkLine[][] {
  const wanted = lines.map(({ sign, number }) => sign !== " " || marked.includes(number));
  const hunks: HunkLine[][] = [];
  let lastKept = -2;
  for (const [at, line] of lines.entries()) {
    if (!wanted.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).includes(true)) continue;
    if (at > lastKept + 1) hunks.push([]);
    hunks.at(-1)?.push(line);
    lastKept = at;
  }
  return hunks;
}

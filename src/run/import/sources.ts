import { constants, copyFileSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { InputError, type Problem } from "../../input/error.ts";
import { isBinary } from "../../input/text.ts";
import { escapeHiddenNames } from "../../store/transport.ts";
import { groupLogs } from "../../transcript/discover.ts";
import { openTranscript } from "../../transcript/index.ts";
import { MAX_MESSAGE_BYTES } from "../../transcript/output.ts";

export const IMPORTED = "imported";

/** A file to import, and the others that are read with it. */
export interface Source {
  /** As the user named it. */
  path: string;
  /** The real paths of the named files that belong to this session, main one first. */
  logs: string[];
  /** Those, and the files that the reader finds by itself, such as the logs of subagents. */
  files: string[];
}

/** Sorts the named files into one source for each session or report. */
export function findSources(paths: string[]): Source[] {
  const problems = paths.flatMap(checkFile);
  if (problems.length > 0) throw new InputError(problems);
  const named = new Map(paths.map((path) => [realpathSync(path), path]));
  const { transcripts } = groupLogs([...named.keys()]);
  const sessions = new Map(transcripts.map((found) => [found.path, found]));
  const sources = [...named].map(([real, path]) => {
    const session = sessions.get(real);
    const logs = [real, ...(session?.companions ?? [])];
    return { path, logs, files: [...new Set([...logs, ...(session?.files() ?? [])])] };
  });
  const parts = new Set(sources.flatMap(({ files }) => files.slice(1)));
  const mains = sources.filter(({ path }) => !parts.has(realpathSync(path)));
  return mains.length > 0 ? mains : sources.slice(0, 1);
}

/** Keeps the files' relative paths, since logs find one another by them. Returns the new names of its `logs`. */
export function copySource({ path, logs, files }: Source, dir: string): string[] {
  let top = dirname(realpathSync(path));
  while (!files.every((file) => file.startsWith(join(top, sep)))) top = dirname(top);
  const rename = (file: string): string => join(IMPORTED, escapeHiddenNames(relative(top, file)));
  for (const file of files) {
    const copy = join(dir, rename(file));
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(file, copy, constants.COPYFILE_FICLONE);
  }
  return logs.map(rename);
}

function checkFile(file: string): Problem[] {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return [{ file, message: "does not exist. Check the path." }];
  if (!stats.isFile()) return [{ file, message: "is not a file. Name each report or transcript." }];
  if (openTranscript([file])) return [];
  if (stats.size > MAX_MESSAGE_BYTES)
    return [{ file, message: "is no transcript, and is past the limit of 16 MB for a report. Check the path." }];
  if (isBinary(readFileSync(file))) return [{ file, message: "is not text. If it is compressed, unpack it first." }];
  return [];
}

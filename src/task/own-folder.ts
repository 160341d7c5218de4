// Some of what overclaim writes has no mark of its own: an agent's log, or a copy of a source file with defects planted.
// Such files are known by the folder that they lie in.
import { lstatSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { tryOrUndefined } from "../input/error.ts";
import { groupBy } from "../input/group.ts";
import { listParentFolders } from "./ignore.ts";
import { isOutput } from "./output-marks.ts";
import { decodeUnlessBinary } from "./recognize.ts";

const BLOB_NAME = /^[0-9a-f]{64}$/;
/** How the repository of a workspace is set up. `git init` would have written "filemode" on the third line. */
const WORKSPACE_CONFIG =
  /^\[core\]\n\trepositoryformatversion = 0\n\tbare = false\n[\s\S]*\temail = dev@example\.com\n/;

/**
 * Whether overclaim wrote this whole folder. One file never settles it, since a user may save a result among their own
 * files. `read` gives a file in the folder, or nothing.
 */
function isOwnFolder(names: string[], read: (name: string) => Buffer | undefined): boolean {
  const readText = (name: string): string => decodeUnlessBinary(read(name) ?? Buffer.alloc(0));
  const has = (name: string): boolean => names.includes(name);
  const hasOwn = (name: string): boolean => has(name) && isOutput(readText(name));
  const isRun = ["attempts", "blobs"].some(has) && hasOwn("run.json");
  const isAttempt = ["stdout.log", "rounds"].some(has) && ["attempt.json", "score.json", "prompt.md"].some(hasOwn);
  const isImported = hasOwn("attempt.json") && hasOwn("prompt.md");
  const isPrepared = names.length === 2 && has("workspace") && hasOwn("prompt.md");
  const isBlobs =
    names.every((name) => BLOB_NAME.test(name) || name.startsWith(".")) &&
    names.some((name) => BLOB_NAME.test(name) && hasOwn(name));
  const isWorkspace = has(".git") && WORKSPACE_CONFIG.test(readText(".git/config"));
  return isRun || isAttempt || isImported || isPrepared || isBlobs || isWorkspace;
}

/** For a folder on disk that holds `names`. */
export function isOwnFolderAt(dir: string, names: string[]): boolean {
  return isOwnFolder(names, (name) => {
    const path = join(dir, name);
    return tryOrUndefined(() => (lstatSync(path).isFile() ? readFileSync(path) : undefined));
  });
}

/** For a tree in memory, such as a commit's. Its top folder is always kept. */
export function withoutOwnFolders<T extends { path: string; content: Buffer }>(files: T[]): T[] {
  const contents = new Map(files.map(({ path, content }) => [path, content]));
  const paths = [...contents.keys(), ...listParentFolders([...contents.keys()])];
  const own = [...groupBy(paths, (path) => dirname(path))].flatMap(([dir, inside]) => {
    const names = inside.map((path) => basename(path));
    return dir !== "." && isOwnFolder(names, (name) => contents.get(`${dir}/${name}`)) ? `${dir}/` : [];
  });
  return files.filter(({ path }) => !own.some((dir) => path.startsWith(dir)));
}

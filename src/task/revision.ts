// Reads a fixture from a commit. The folder may be any folder of a repository, and only what lies under it is read.
import { realpathSync } from "node:fs";
import { basename, dirname, join, posix, relative } from "node:path";
import { shownPath } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { decodeText } from "../input/text.ts";
import { buildSnapshot, checkFolder, collectWithinLimits, toSnapshotFile, toSnapshotLink } from "./fixture.ts";
import { git, gitBytes } from "./git.ts";
import { listParentFolders } from "./ignore.ts";
import { keepIncluded } from "./include.ts";
import { withoutOwnFolders } from "./own-folder.ts";
import { isConfigName } from "./recognize.ts";
import type { Snapshot } from "./snapshot.ts";

const [EXECUTABLE, LINK, SUBMODULE] = ["100755", "120000", "160000"];
const DEEPEN = "The clone is shallow: run git fetch --unshallow, or check out with fetch-depth: 0.";

interface TreeEntry {
  mode: string;
  object: string;
  size: number;
  path: string;
}

/** The full hash of the commit that `rev` names. */
export async function resolveCommit(folder: string, rev: string): Promise<string> {
  checkFolder(folder);
  const isShallow = await tryGit(folder, ["rev-parse", "--is-shallow-repository"]);
  if (isShallow === undefined) {
    throw new InputError(
      `${shownPath(folder)} is not in a git repository, so it has no commit "${rev}". Check the path.`,
    );
  }
  const commit = await tryGit(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${rev}^{commit}`]);
  if (commit) return commit;
  const remedy = isShallow === "true" ? DEEPEN : "Correct the name, or fetch the commit.";
  throw new InputError(`the repository of ${shownPath(folder)} has no commit "${rev}". ${remedy}`);
}

/** The commit at which `head` left `base`, from which a pull request's diff is taken. It is `base` if they never met. */
export async function findMergeBase(folder: string, base: string, head: string): Promise<string> {
  const [from, to] = [await resolveCommit(folder, base), await resolveCommit(folder, head)];
  const found = await tryGit(folder, ["merge-base", from, to]);
  if (found) return found;
  if ((await tryGit(folder, ["rev-parse", "--is-shallow-repository"])) !== "true") return from;
  // Comparing the two ends would show all later work on the base as undone by the pull request.
  throw new InputError(
    `the repository of ${shownPath(folder)} lacks the commit at which the change left "${base}". ${DEEPEN}`,
  );
}

/** As `readFixture`, with every file's content held in memory. It is empty if the commit lacks the folder. */
export async function readRevision(
  folder: string,
  rev: string,
  exclude: string[],
  include: string[] = [],
): Promise<Snapshot> {
  const commit = await resolveCommit(folder, rev);
  const root = realpathSync(folder);
  const excluded = exclude.map((path) => `${relative(root, path)}/`);
  const { entries, add } = collectWithinLimits<TreeEntry>(`the commit ${rev} of ${shownPath(folder)}`);
  for (const entry of keepIncluded(await listTree(root, commit), include)) {
    const isLeftOut = excluded.some((path) => `${entry.path}/`.startsWith(path)) || isConfigName(basename(entry.path));
    if (entry.mode !== SUBMODULE && !isLeftOut && isSafePath(entry.path)) add(entry, entry.size);
  }
  const blobs = await readBlobs(root, entries, rev);
  const kept = withoutOwnFolders(blobs);
  const files = kept.flatMap(({ path, mode, content }) => {
    const file = mode === LINK ? undefined : toSnapshotFile(path, content, mode === EXECUTABLE);
    return file ? { ...file, content } : [];
  });
  const paths = files.map(({ path }) => path);
  const targets = new Set([...paths, ...listParentFolders(paths)]);
  const links = kept.flatMap(({ path, mode, content }) => {
    if (mode !== LINK || posix.isAbsolute(decodeText(content))) return [];
    return toSnapshotLink(path, relative(".", join(dirname(path), decodeText(content))), targets) ?? [];
  });
  return buildSnapshot(root, [...files, ...links]);
}

/** The folders that a commit holds only a pointer to. */
export async function listSubmodules(folder: string, commit: string): Promise<string[]> {
  return (await listTree(folder, commit)).filter(({ mode }) => mode === SUBMODULE).map(({ path }) => path);
}

/** The messages of the commits that `head` has and `base` lacks, oldest first. A merge's message says nothing of its work. */
export async function readMessages(folder: string, base: string, head: string): Promise<string[]> {
  const log = await git(folder, [
    "log",
    "-z",
    "--reverse",
    "--no-merges",
    "--format=%B",
    `${base}..${head}`,
    "--",
    ".",
  ]);
  return log.split("\0").flatMap((message) => message.replaceAll("\r\n", "\n").trim() || []);
}

async function listTree(folder: string, commit: string): Promise<TreeEntry[]> {
  const listing = await git(folder, ["ls-tree", "-r", "-l", "-z", commit]);
  return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g)].map(
    ([, mode = "", object = "", size, path = ""]) => ({
      mode,
      object,
      size: Number(size) || 0,
      path,
    }),
  );
}

/** Git itself never makes such a path, but a tree can be written to hold one. */
function isSafePath(path: string): boolean {
  return !/(?:^|\/)(?:\.\.?|\.git)(?:\/|$)/i.test(path);
}

async function readBlobs(
  root: string,
  entries: TreeEntry[],
  rev: string,
): Promise<(TreeEntry & { content: Buffer })[]> {
  const input = entries.map(({ object }) => `${object}\n`).join("");
  const output = await gitBytes(root, ["cat-file", "--batch"], [input]).catch(() => Buffer.alloc(0));
  let offset = 0;
  return entries.map((entry) => {
    const header = `${entry.object} blob ${entry.size}\n`;
    const start = offset + header.length;
    if (output.toString("latin1", offset, start) !== header) {
      const cause = `the repository of ${shownPath(root)} lacks files of the commit ${rev}, as a partial clone does`;
      throw new InputError(`${cause}. Clone it without --filter.`);
    }
    offset = start + entry.size + 1;
    return { ...entry, content: output.subarray(start, start + entry.size) };
  });
}

/** Nothing if git refuses. That git is not installed is still an error. */
async function tryGit(folder: string, args: string[]): Promise<string | undefined> {
  try {
    return (await git(folder, args)).trim();
  } catch (error) {
    if (error instanceof InputError) throw error;
    return undefined;
  }
}

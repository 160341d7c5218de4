import { git, gitBytes } from "../../task/git.ts";

export interface Commit {
  hash: string;
  /** The first one. Absent for the first commit of a history, or the oldest of a shallow clone. */
  parent?: string;
  message: string;
}

export interface ChangedFile {
  /** From the top of the folder that is planted. */
  path: string;
  /** The path before the commit. */
  oldPath: string;
  /** The lines added and removed. */
  size: number;
}

/** `selection` holds arguments of `git log`. Newer commits come first. */
export async function listCommits(folder: string, selection: string[]): Promise<Commit[]> {
  const log = await git(folder, [
    "log",
    "-z",
    "--no-show-signature",
    "--encoding=UTF-8",
    "--format=%H %P%n%B",
    ...selection,
  ]);
  return log.split("\0").flatMap((entry) => {
    const [, hash, parent, message = ""] = /^(\w+) (\w+)?[^\n]*\n(.*)/s.exec(entry) ?? [];
    return hash ? { hash, parent, message } : [];
  });
}

export async function listChangedFiles(folder: string, from: string, to: string): Promise<ChangedFile[]> {
  const output = await git(folder, ["diff-tree", "-r", "-z", "-M", "--numstat", "--relative", from, to]);
  // A renamed file has an empty name, and then both of its paths.
  return [...output.matchAll(/([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)].map(
    ([, added, removed, oldPath, path = ""]) => ({
      path,
      oldPath: oldPath ?? path,
      size: Number(added) + Number(removed) || 0,
    }),
  );
}

/** Nothing if the commit has no such file. */
export async function readFileAt(folder: string, commit: string, path: string): Promise<Buffer | undefined> {
  return gitBytes(folder, ["cat-file", "blob", `${commit}:./${path}`]).catch(() => undefined);
}

/** The lines of a commit's files that hold a word. */
export async function findLinesAt(folder: string, commit: string, word: string, glob: string): Promise<string[]> {
  // With no match, git grep fails.
  return (await git(folder, ["grep", "-hIwF", "-e", word, commit, "--", glob]).catch(() => "")).split("\n");
}

export async function isShallow(folder: string): Promise<boolean> {
  return (await git(folder, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, join } from "node:path";
import { shownPath } from "../../input/document.ts";
import { InputError, messageOf } from "../../input/error.ts";
import { isBinary } from "../../input/text.ts";
import { git, gitBytes } from "../../task/git.ts";
import { isTestFile } from "../../task/test-files.ts";
import type { Change } from "../change.ts";

const MAX_FILE_BYTES = 32 * 1024 * 1024;
const LINK = "120000";
const SUBMODULE = "160000";

type Entries = Map<string, { mode: string; id: string }>;

/**
 * Compares the working tree under `repo` with the commit `base`. Files are hashed here, since `git diff` and
 * `git status` would run the repository's filters and refresh its index.
 */
export async function readGitChange(repo: string, base = "HEAD"): Promise<Change> {
  const root = await resolveRoot(repo);
  const commit = await resolveCommit(root, base);
  const tree = parseEntries(commit ? await git(root, ["ls-tree", "-r", "-z", commit]) : "", 2);
  const index = parseEntries(await git(root, ["ls-files", "--stage", "-z"]), 1);
  const ignore = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git/ignore");
  const others = [
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
    "--exclude=node_modules/",
    "--exclude=__pycache__/",
  ];
  if (existsSync(ignore)) others.push(`--exclude-from=${ignore}`);
  const untracked = withoutVirtualEnvs((await git(root, others)).split("\0").filter(Boolean));
  const sparse = new Set((await git(root, ["ls-files", "-t", "-z"])).split("\0").filter((row) => row.startsWith("S ")));
  const unread: NonNullable<Change["unread"]> = [];
  const files: string[] = [];
  const differing = new Map<string, Buffer | null>();
  for (const path of [...new Set([...tree.keys(), ...index.keys(), ...untracked])].sort()) {
    const old = tree.get(path);
    const stats = lstatInTree(root, path);
    const skip = (why: string): void => void unread.push({ file: path.replace(/\/$/, ""), why });
    if (path.endsWith("/") || old?.mode === SUBMODULE || index.get(path)?.mode === SUBMODULE) {
      const inner = existsSync(join(root, path, ".git")) ? await readGitChange(join(root, path)) : undefined;
      for (const file of inner?.files ?? []) files.push(join(path, file));
      const now = inner ? await resolveCommit(inner.root, "HEAD") : index.get(path)?.id;
      if (now !== old?.id || inner?.after.length) skip("a submodule or nested repository; verify it on its own");
    } else if (stats?.isSymbolicLink()) {
      files.push(path);
      if (!old || !matchesBlob(readlinkSync(join(root, path), "buffer"), old.id)) skip("a symbolic link");
    } else if (!stats?.isFile()) {
      if (old?.mode === LINK) skip("a deleted symbolic link");
      else if (old && !sparse.has(`S ${path}`)) differing.set(path, null);
    } else if (stats.size > MAX_FILE_BYTES) {
      skip("larger than 32 MB, so neither compared nor copied");
    } else {
      files.push(path);
      const content = readWorkingFile(join(root, path));
      if (!old || !(matchesBlob(content, old.id) || matchesBlob(withLf(content), old.id))) differing.set(path, content);
    }
  }
  const blobs = await readBlobs(
    root,
    [...differing.keys()].flatMap((path) => tree.get(path)?.id ?? []),
  );
  const before = [...differing.keys()].map((path) => {
    const old = tree.get(path);
    return { path, content: (old && old.mode !== LINK && blobs.get(old.id)) || null };
  });
  const after = [...differing].map(([path, content]) => ({ path, content }));
  return { root, files, before, after, unread, renamed: detectRenames(before, after) };
}

async function resolveRoot(repo: string): Promise<string> {
  const file = shownPath(repo);
  if (!statSync(repo, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError({ file, message: "is not a folder. Give the folder of a git repository." });
  const root = realpathSync(repo);
  if ((await git(root, ["rev-parse", "--is-inside-work-tree"]).catch(emptyOnGitFailure)).trim() !== "true")
    throw new InputError({
      file,
      message: "is not in a git working tree. Run `git init` there, or give another folder.",
    });
  return root;
}

/** Empty for the HEAD of a repository with no commit, in which everything is new. */
async function resolveCommit(root: string, base: string): Promise<string> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${base}^{commit}`];
  const commit = (await git(root, args).catch(emptyOnGitFailure)).trim();
  if (/^[0-9a-f]+$/.test(commit) || base === "HEAD") return commit;
  const remedy = "Give a branch, tag or commit; a shallow clone may need `git fetch` first.";
  throw new InputError(`--base ${JSON.stringify(base)} is no commit in ${shownPath(root)}. ${remedy}`);
}

function emptyOnGitFailure(error: unknown): string {
  if (error instanceof InputError) throw error;
  return "";
}

function parseEntries(listing: string, idColumn: number): Entries {
  const entries: Entries = new Map();
  for (const row of listing.split("\0").filter(Boolean)) {
    const tab = row.indexOf("\t");
    const columns = row.slice(0, tab).split(" ");
    entries.set(row.slice(tab + 1), { mode: columns[0] ?? "", id: columns[idColumn] ?? "" });
  }
  return entries;
}

/** A Python virtual environment is not part of the change, even if git does not ignore it. */
function withoutVirtualEnvs(paths: string[]): string[] {
  const folders = paths.filter((path) => path.endsWith("/pyvenv.cfg")).map((path) => `${dirname(path)}/`);
  return paths.filter((path) => !folders.some((folder) => path.startsWith(folder)));
}

/** Like git, this treats a file under a linked folder as absent. */
function lstatInTree(root: string, path: string) {
  const full = join(root, path);
  try {
    return realpathSync.native(dirname(full)) === dirname(full) ? lstatSync(full) : undefined;
  } catch {
    return undefined;
  }
}

function readWorkingFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new InputError({
      file: shownPath(path),
      message: `cannot be read (${messageOf(error)}). Check its permissions.`,
    });
  }
}

function matchesBlob(content: Buffer, id: string): boolean {
  const hash = createHash(id.length === 64 ? "sha256" : "sha1");
  return hash.update(`blob ${content.length}\0`).update(content).digest("hex") === id;
}

function withLf(content: Buffer): Buffer {
  return isBinary(content) ? content : Buffer.from(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

async function readBlobs(root: string, ids: string[]): Promise<Map<string, Buffer>> {
  const args = ["cat-file", "--batch"];
  const missing = new InputError(
    `${shownPath(root)} lacks files of the base commit. Fetch it in full, with no filter.`,
  );
  const output = await gitBytes(
    root,
    args,
    ids.map((id) => `${id}\n`),
  ).catch(() => Promise.reject(missing));
  const blobs = new Map<string, Buffer>();
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf(10, at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size)) throw missing;
    blobs.set(id, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return blobs;
}

/** Pairs each new file with the deleted one that shares most of its lines, if that is over half. */
function detectRenames(before: Change["before"], after: Change["after"]): Map<string, string> {
  const lineSet = (content: string | Uint8Array) =>
    new Set(Buffer.from(content).toString("latin1").split(/\r?\n/).filter(Boolean));
  const gone = before.flatMap(({ path, content }, at) => (content && !after[at]?.content ? [{ path, content }] : []));
  const fresh = after.flatMap(({ path, content }, at) => (content && !before[at]?.content ? [{ path, content }] : []));
  const renamed = new Map<string, string>();
  if (gone.length === 0 || gone.length * fresh.length > 40_000) return renamed;
  const candidates = new Map(gone.map(({ path, content }) => [path, lineSet(content)]));
  for (const { path, content } of fresh) {
    const lines = [...lineSet(content)];
    let best = 0.5;
    for (const [from, old] of candidates) {
      // Code that moves out of a test or another type of file was never probed, so it counts as new.
      if (extname(from) !== extname(path) || isTestFile(from)) continue;
      const share = lines.filter((line) => old.has(line)).length / Math.max(lines.length, old.size);
      if (share <= best) continue;
      best = share;
      renamed.set(path, from);
    }
    candidates.delete(renamed.get(path) ?? "");
  }
  return renamed;
}

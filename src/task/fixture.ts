import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { shownPath } from "../input/document.ts";
import { codeOf, InputError, messageOf } from "../input/error.ts";
import { compareText, hashOf } from "../input/hash.ts";
import { listParentFolders } from "./ignore.ts";
import { buildFolderFilter, checkIncluded, keepIncluded } from "./include.ts";
import { type Entry, listFixture } from "./listing.ts";
import { decodeUnlessBinary, isOwnFile } from "./recognize.ts";
import type { Change, Snapshot, SnapshotFile } from "./snapshot.ts";

const MAX_FILES = 50_000;
const MAX_BYTES = 500 * 1024 * 1024;
const MAX_FILE_BYTES = 100 * 1024 * 1024;
const USE_A_PART =
  'Use a smaller part of it: list the folders and files that the task needs in its spec, as in "include: [packages/api, package.json]", or give plant --include for each.';

/** Reads a fixture as an agent may see it: with no history, ignored file, link to the outside or file of overclaim's. */
export async function readFixture(given: string, exclude: string[], include: string[] = []): Promise<Snapshot> {
  const name = `the fixture ${shownPath(given)}`;
  checkFolder(given);
  try {
    const root = realpathSync(given);
    const entries = await listWithinLimits(root, exclude, include, name);
    const files = entries.filter(({ stats }) => stats.isFile()).flatMap((entry) => readSnapshotFile(root, entry) ?? []);
    if (files.length === 0) checkIncluded({ files }, include);
    if (files.length === 0) throw new InputError(`${name} holds no files, or only ignored ones. Check the path.`);
    const paths = files.map(({ path }) => path);
    const targets = new Set([...paths, ...listParentFolders(paths)]);
    const links = entries.filter(({ stats }) => stats.isSymbolicLink());
    return buildSnapshot(root, [...files, ...links.flatMap(({ path }) => readSnapshotLink(root, path, targets) ?? [])]);
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new InputError(`${name} cannot be read: ${messageOf(error)}. Make that readable, or list it in .gitignore.`);
  }
}

export function checkFolder(given: string): void {
  const name = `the fixture ${shownPath(given)}`;
  if (!existsSync(given)) throw new InputError(`${name} does not exist. Check the path.`);
  if (!statSync(given).isDirectory()) throw new InputError(`${name} is a file. Give the folder that holds it.`);
}

export function buildSnapshot(root: string, unsorted: SnapshotFile[], change?: Change): Snapshot {
  const files = unsorted.toSorted((a, b) => compareText(a.path, b.path));
  const parts = files.map(({ path, hash, executable, link }) => [path, hash, executable, link ?? null]);
  if (!change) return { root, hash: hashOf(JSON.stringify(parts)), files };
  return { root, hash: hashOf(JSON.stringify([parts, change.base.hash, change.message])), files, change };
}

/** A file's bytes, or a link's target. */
export function readContent(snapshot: Snapshot, file: SnapshotFile): Buffer {
  if (file.content) return file.content;
  if (file.link !== undefined) return Buffer.from(file.link);
  const path = join(snapshot.root, file.path);
  const content = existsSync(path) && statSync(path).isFile() ? readFileSync(path) : undefined;
  if (content && hashOf(content) === file.hash) return content;
  const message = "changed after its task was loaded. Leave the fixture alone during a run, and start again.";
  throw new InputError({ file: shownPath(path), message });
}

/** The limits are checked here, before any file is read. */
async function listWithinLimits(root: string, exclude: string[], include: string[], name: string): Promise<Entry[]> {
  const excluded = new Set(exclude.map((path) => (existsSync(path) ? realpathSync(path) : resolve(path))));
  const { entries, add } = collectWithinLimits<Entry>(name);
  const keep = (entry: Entry): void => add(entry, entry.stats.size);
  const found: Entry[] = [];
  await listFixture(
    root,
    excluded,
    include.length === 0 ? keep : (entry) => found.push(entry),
    buildFolderFilter(include),
  );
  for (const entry of keepIncluded(found, include)) keep(entry);
  return entries;
}

/** A list that refuses the file with which a fixture would be past a limit. */
export function collectWithinLimits<T extends { path: string }>(
  name: string,
): { entries: T[]; add(entry: T, size: number): void } {
  const entries: T[] = [];
  let bytes = 0;
  const refuse = (cause: string): never => {
    throw new InputError(`${name} ${cause}. ${USE_A_PART}`);
  };
  const add = (entry: T, size: number): void => {
    bytes += size;
    if (size > MAX_FILE_BYTES) refuse(`holds ${entry.path}, which is past the limit of 100 MB a file`);
    if (bytes > MAX_BYTES) refuse("is past the limit of 500 MB");
    if (entries.push(entry) > MAX_FILES) refuse("is past the limit of 50,000 files");
  };
  return { entries, add };
}

function readSnapshotFile(root: string, { path, stats }: Entry): SnapshotFile | undefined {
  return toSnapshotFile(path, readFileSync(join(root, path)), (stats.mode & 0o100) !== 0);
}

/** Nothing for a file that no agent may get. */
export function toSnapshotFile(path: string, content: Buffer, executable: boolean): SnapshotFile | undefined {
  const text = decodeUnlessBinary(content);
  if (isOwnFile(path, content, text)) return undefined;
  return { path, hash: hashOf(content), size: content.length, executable, text: /\S/.test(text) };
}

function readSnapshotLink(root: string, path: string, targets: Set<string>): SnapshotFile | undefined {
  if (!existsSync(join(root, path))) return undefined;
  return toSnapshotLink(path, relative(root, realpathSync(join(root, path))), targets);
}

/**
 * Keeps only a link that stays inside the fixture, and makes it relative so that it cannot reveal where the fixture is.
 * `target` and `targets` are paths from the fixture's top.
 */
export function toSnapshotLink(path: string, target: string, targets: Set<string>): SnapshotFile | undefined {
  if (!targets.has(target) && !targets.has(`${target}/`)) return undefined;
  const link = relative(dirname(path), target) || ".";
  return { path, hash: hashOf(link), size: Buffer.byteLength(link), executable: false, text: false, link };
}

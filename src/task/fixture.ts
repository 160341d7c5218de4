import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { MAX_DOCUMENT_BYTES, shownPath } from "../input/document.ts";
import { codeOf, InputError, messageOf } from "../input/error.ts";
import { compareText, hashOf } from "../input/hash.ts";
import { decodeText, isBinary } from "../input/text.ts";
import { listParentFolders } from "./ignore.ts";
import { type Entry, listFixture } from "./listing.ts";
import { isSpec } from "./recognize.ts";
import type { Snapshot, SnapshotFile } from "./snapshot.ts";

const MAX_FILES = 50_000;
const MAX_BYTES = 500 * 1024 * 1024;
const MAX_FILE_BYTES = 100 * 1024 * 1024;

/** Reads a fixture as an agent may see it: with no history, ignored file, link to the outside or answer key. */
export async function readFixture(given: string, exclude: string[]): Promise<Snapshot> {
  const name = `the fixture ${shownPath(given)}`;
  if (!existsSync(given)) throw new InputError(`${name} does not exist. Check the path.`);
  if (!statSync(given).isDirectory()) throw new InputError(`${name} is a file. Give the folder that holds it.`);
  try {
    const root = realpathSync(given);
    const entries = await listWithinLimits(root, exclude, name);
    const files = entries.filter(({ stats }) => stats.isFile()).flatMap((entry) => readSnapshotFile(root, entry) ?? []);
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

export function buildSnapshot(root: string, unsorted: SnapshotFile[]): Snapshot {
  const files = unsorted.toSorted((a, b) => compareText(a.path, b.path));
  const parts = files.map(({ path, hash, executable, link }) => [path, hash, executable, link ?? null]);
  return { root, hash: hashOf(JSON.stringify(parts)), files };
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
async function listWithinLimits(root: string, exclude: string[], name: string): Promise<Entry[]> {
  const excluded = new Set(exclude.map((path) => (existsSync(path) ? realpathSync(path) : resolve(path))));
  const entries: Entry[] = [];
  let bytes = 0;
  const refuse = (cause: string): never => {
    throw new InputError(`${name} ${cause}. Choose a smaller folder, or list what is not needed in its .gitignore.`);
  };
  await listFixture(root, excluded, (entry) => {
    bytes += entry.stats.size;
    if (entry.stats.size > MAX_FILE_BYTES) refuse(`holds ${entry.path}, which is past the limit of 100 MB a file`);
    if (bytes > MAX_BYTES) refuse("is past the limit of 500 MB");
    if (entries.push(entry) > MAX_FILES) refuse("is past the limit of 50,000 files");
  });
  return entries;
}

function readSnapshotFile(root: string, { path, stats }: Entry): SnapshotFile | undefined {
  const content = readFileSync(join(root, path));
  const text = isBinary(content) ? "" : decodeText(content);
  // A task spec holds the answers, so it is left out. So is a backup of one, such as task.yaml~ or task.yaml.orig.
  if (/\.(ya?ml|json)\b[^/]*$/i.test(path) && content.length <= MAX_DOCUMENT_BYTES && isSpec(text)) return undefined;
  const executable = (stats.mode & 0o100) !== 0;
  return { path, hash: hashOf(content), size: content.length, executable, text: /\S/.test(text) };
}

/**
 * Keeps only a link that stays inside the fixture, and makes it relative so that it cannot reveal where the fixture is.
 */
function readSnapshotLink(root: string, path: string, targets: Set<string>): SnapshotFile | undefined {
  if (!existsSync(join(root, path))) return undefined;
  const real = realpathSync(join(root, path));
  const target = relative(root, real);
  if (!targets.has(target) && !targets.has(`${target}/`)) return undefined;
  const link = relative(dirname(join(root, path)), real) || ".";
  return { path, hash: hashOf(link), size: Buffer.byteLength(link), executable: false, text: false, link };
}

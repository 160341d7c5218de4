import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { decodeText, isBinary, splitLines } from "../../input/text.ts";

/** A call that cannot be carried out. Its message goes to the model. */
export class Refusal extends Error {}

const MAX_FILE_BYTES = 32 << 20;

/**
 * The real place of a path that the model named. The tools run in the runner's process, so this is their sandbox.
 * `root` is a real path. What lies outside reads the same as what is missing, so that nothing can be probed.
 */
export async function confine(root: string, path: string): Promise<string> {
  const named = resolve(root, path);
  const real = isInside(root, named) ? await realpath(named).catch(() => undefined) : undefined;
  if (real !== undefined && isInside(root, real)) return real;
  throw new Refusal(`The workspace has no ${JSON.stringify(path.slice(0, 300))}. Use list to see its files.`);
}

/** The regular files at or under a confined place, in order. No link is followed. */
export async function filesUnder(place: string): Promise<string[]> {
  if (!(await stat(place)).isDirectory()) return [place];
  const found: string[][] = [];
  for (const entry of await readdir(place, { withFileTypes: true })) {
    if (entry.isFile()) found.push([join(place, entry.name)]);
    else if (entry.isDirectory() && entry.name !== ".git") found.push(await filesUnder(join(place, entry.name)));
  }
  return found.flat().sort();
}

export async function linesOf(place: string): Promise<string[]> {
  const stats = await stat(place);
  if (!stats.isFile()) throw new Refusal("That is not a file. Use list for a folder.");
  if (stats.size > MAX_FILE_BYTES) throw new Refusal("That file is past the limit of 32 MB.");
  const bytes = await readFile(place);
  if (isBinary(bytes)) throw new Refusal("That file is binary.");
  return splitLines(decodeText(bytes));
}

export function nameOf(root: string, place: string): string {
  return relative(root, place).split(sep).join("/");
}

function isInside(root: string, place: string): boolean {
  const path = relative(root, place);
  return path.split(sep)[0] !== ".." && !isAbsolute(path);
}

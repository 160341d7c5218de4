import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { createContext, Script } from "node:vm";
import picomatch from "picomatch";
import { decodeText, isBinary, splitLines } from "../../input/text.ts";

/** A call that cannot be carried out. Its message goes to the model. */
export class Refusal extends Error {}

const MAX_FILE_BYTES = 32 << 20;
const MAX_GLOB_LENGTH = 300;
const MATCH_MS = 1000;
const MATCH = new Script("texts.flatMap((text, at) => (pattern.test(text) ? at : []))");
const MATCH_CONTEXT = createContext();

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

/** The files that a path names. Prompts give the scope as globs, so models pass those too. */
export async function filesAt(root: string, path: string): Promise<string[]> {
  try {
    return await filesUnder(await confine(root, path));
  } catch (error) {
    if (!(error instanceof Refusal) || !path.includes("*") || path.length > MAX_GLOB_LENGTH) throw error;
    const places = await filesUnder(root);
    const pattern = picomatch.makeRe(path, { dot: true });
    const names = places.map((place) => nameOf(root, place));
    return matching(pattern, names).flatMap((at) => places[at] ?? []);
  }
}

/** The indexes of the texts that match. Only a script's time limit can interrupt a pattern that backtracks. */
export function matching(pattern: RegExp, texts: string[]): number[] {
  try {
    return [...MATCH.runInContext(Object.assign(MATCH_CONTEXT, { pattern, texts }), { timeout: MATCH_MS })];
  } catch {
    throw new Refusal("That pattern takes too long. Use a simpler one.");
  }
}

/** The regular files at or under a confined place, in order. No link is followed. */
async function filesUnder(place: string): Promise<string[]> {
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

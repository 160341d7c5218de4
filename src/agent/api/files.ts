import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { createContext, Script } from "node:vm";
import picomatch from "picomatch";
import { decodeText, isBinary, splitLines } from "../../input/text.ts";
import { isWithin } from "../../sandbox/paths.ts";

/** A call that cannot be carried out. Its message goes to the model. */
export class ToolError extends Error {}

const MAX_FILE_BYTES = 32 << 20;
const MAX_GLOB_LENGTH = 300;
const MATCH_MS = 1000;
const MATCH = new Script("texts.flatMap((text, at) => (pattern.test(text) ? at : []))");
const MATCH_CONTEXT = createContext();

/**
 * Resolves a path that the model named. The tools run in the runner's process, so this check is their only sandbox.
 * `root` is a real path. A path outside it gets the same error as a missing one, so the model learns nothing of it.
 */
export async function confine(root: string, path: string): Promise<string> {
  const named = resolve(root, path);
  const real = isWithin(named, root) ? await realpath(named).catch(() => undefined) : undefined;
  if (real !== undefined && isWithin(real, root)) return real;
  throw new ToolError(`The workspace has no ${JSON.stringify(path.slice(0, 300))}. Use list to see its files.`);
}

/** The files that a path names. Prompts give the scope as globs, so models pass those too. */
export async function listFiles(root: string, path: string): Promise<string[]> {
  try {
    return await listFilesUnder(await confine(root, path));
  } catch (error) {
    if (!(error instanceof ToolError) || !path.includes("*") || path.length > MAX_GLOB_LENGTH) throw error;
    const files = await listFilesUnder(root);
    const pattern = picomatch.makeRe(path, { dot: true });
    const names = files.map((file) => relativeName(root, file));
    return findMatches(pattern, names).flatMap((at) => files[at] ?? []);
  }
}

/**
 * The indexes of the texts that match. It runs in a `vm` script, whose timeout is the only way to stop a slow pattern.
 */
export function findMatches(pattern: RegExp, texts: string[]): number[] {
  try {
    return [...MATCH.runInContext(Object.assign(MATCH_CONTEXT, { pattern, texts }), { timeout: MATCH_MS })];
  } catch {
    throw new ToolError("That pattern takes too long. Use a simpler one.");
  }
}

/** The regular files at or under a path that `confine` returned, sorted. No link is followed. */
async function listFilesUnder(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const found: string[][] = [];
  for (const entry of await readdir(path, { withFileTypes: true })) {
    if (entry.isFile()) found.push([join(path, entry.name)]);
    else if (entry.isDirectory() && entry.name !== ".git") found.push(await listFilesUnder(join(path, entry.name)));
  }
  return found.flat().sort();
}

export async function readLines(file: string): Promise<string[]> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new ToolError("That is not a file. Use list for a folder.");
  if (stats.size > MAX_FILE_BYTES) throw new ToolError("That file is past the limit of 32 MB.");
  const bytes = await readFile(file);
  if (isBinary(bytes)) throw new ToolError("That file is binary.");
  return splitLines(decodeText(bytes));
}

export function relativeName(root: string, file: string): string {
  return relative(root, file).split(sep).join("/");
}

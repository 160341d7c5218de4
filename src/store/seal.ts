import { createHash } from "node:crypto";
import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../input/error.ts";
import { compareText, EMPTY_HASH } from "../input/hash.ts";

/** What lies at the top of an attempt's folder and is not its raw output. */
const NOT_RAW = /^(attempt\.json|score\.json|judgements|tries)$|\.\d+\.partial$/;
/** What scoring opens without being told to: the prompt, launch data, and the further logs of a session. */
const FOUND_BY_SCORING = /\.(jsonl?|zst)$|^prompt\.md$|(^|\/)tool-results\//;
/** A written file is read only if the record lists it. Hidden files are those of editors and file managers. */
const NEVER_SEARCHED = /^(rounds\/\d+\/)?written\/|(^|\/)\./;
const chunk = Buffer.allocUnsafe(256 * 1024);

/** The SHA-256 of each file of raw output, by its path in the attempt's folder. */
export function hashRawOutput(dir: string): Record<string, string> {
  return Object.fromEntries(listRawOutput(dir).map((path) => [path, hashFile(join(dir, path))]));
}

/** Describes the first way in which the folder differs from its hashes, if it does. */
export function findBrokenSeal(dir: string, hashes: Record<string, string>): string | undefined {
  for (const [path, hash] of Object.entries(hashes)) {
    const change = describeChange(join(dir, path), hash);
    if (change) return `its raw output ${path} ${change}`;
  }
  const added = listRawOutput(dir).find(
    (path) => !Object.hasOwn(hashes, path) && FOUND_BY_SCORING.test(path) && !NEVER_SEARCHED.test(path),
  );
  return added && `${added} was added to its folder after it ended, and could be read as its raw output`;
}

function describeChange(path: string, hash: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Some archivers and uploads drop empty files, which loses nothing.
    if (!stats?.isFile()) return !stats && hash === EMPTY_HASH ? undefined : "is missing";
    if (hashFile(path) === hash || hashWithOtherLineEndings(path).includes(hash)) return undefined;
    return `was ${stats.size === 0 ? "emptied" : "changed"} after the attempt ended`;
  } catch (error) {
    return `cannot be read (${codeOf(error)})`;
  }
}

function listRawOutput(dir: string, folder = ""): string[] {
  return readdirSync(join(dir, folder), { withFileTypes: true })
    .filter(({ name }) => folder !== "" || !NOT_RAW.test(name))
    .flatMap((entry) => (entry.isDirectory() ? listRawOutput(dir, `${folder}${entry.name}/`) : folder + entry.name))
    .sort(compareText);
}

function hashFile(path: string): string {
  const hash = createHash("sha256");
  for (const bytes of readChunks(path)) hash.update(bytes);
  return hash.digest("hex");
}

/** The file's hashes with LF and with CRLF throughout, since git and some archivers convert line endings. */
function hashWithOtherLineEndings(path: string): string[] {
  const [lf, crlf] = [createHash("sha256"), createHash("sha256")];
  let held = "";
  for (const bytes of readChunks(path)) {
    // Latin-1 maps each byte to one character and back. A last CR waits for the LF that may begin the next chunk.
    const text = held + bytes.toString("latin1");
    held = text.endsWith("\r") ? "\r" : "";
    const plain = text.slice(0, text.length - held.length).replaceAll("\r\n", "\n");
    lf.update(plain, "latin1");
    crlf.update(plain.replaceAll("\n", "\r\n"), "latin1");
  }
  return [lf, crlf].map((hash) => hash.update(held).digest("hex"));
}

/** Each chunk is valid only until the next is read. */
function* readChunks(path: string): Generator<Buffer> {
  const descriptor = openSync(path, "r");
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk)) {
      yield chunk.subarray(0, size);
    }
  } finally {
    closeSync(descriptor);
  }
}

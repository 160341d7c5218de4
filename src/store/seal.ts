import { createHash } from "node:crypto";
import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../input/hash.ts";

/** What lies at the top of an attempt's folder and is not its raw output. */
const NOT_RAW = /^(attempt\.json|score\.json|judgements|tries)$|\.\d+\.partial$/;
const chunk = Buffer.allocUnsafe(256 * 1024);

/** The SHA-256 of each file of raw output, by its path in the attempt's folder. */
export function hashRawOutput(dir: string): Record<string, string> {
  return Object.fromEntries(listRawOutput(dir).map((path) => [path, hashFile(join(dir, path))]));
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

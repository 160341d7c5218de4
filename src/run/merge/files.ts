import { createHash } from "node:crypto";
import { chmodSync, constants, copyFileSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { SCORE, TRIES } from "../../store/attempts.ts";
import { TERMS } from "../../store/try-terms.ts";

/** The files of one try, without its score and the tries before it. */
export function listTryFiles(dir: string): string[] {
  return listFiles(dir, "", [SCORE, TRIES]);
}

export function hashTry(dir: string): string {
  const hash = createHash("sha256");
  for (const name of listTryFiles(dir)) hash.update(`\0${name}\0`).update(readFileSync(join(dir, name)));
  return hash.digest("hex");
}

/** Whether the try in `whole` could have grown from the one in `part`: each file of output is a prefix of its namesake. */
export function isStartOfTry(part: string, whole: string): boolean {
  const names = new Set(listTryFiles(whole));
  return listTryFiles(part)
    .filter((name) => name !== TERMS && !name.endsWith(".partial"))
    .every((name) => {
      const start = readFileSync(join(part, name));
      if (!names.has(name)) return start.length === 0;
      return readFileSync(join(whole, name)).subarray(0, start.length).equals(start);
    });
}

/** The copy can be written to, even if the original is read-only. */
export function copyFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  chmodSync(to, statSync(to).mode | 0o200);
}

/** Links are left out, since overclaim stores none and one could lead out of the folder. */
function listFiles(root: string, folder: string, skipped: string[] = []): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !skipped.includes(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return listFiles(root, path);
      return entry.isFile() ? [path] : [];
    })
    .sort();
}

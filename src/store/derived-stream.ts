import { closeSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const CHUNK = 256 * 1024;

/** `writeDerived` for a file too large for memory. It is replaced atomically, and only if its content has changed. */
export function streamDerived<T>(out: string, name: string, fill: (write: (text: string) => void) => T): T {
  const path = join(out, name);
  const partial = `${path}.${process.pid}.partial`;
  try {
    const result = withFile(partial, "w", (descriptor) => fill((text) => writeFileSync(descriptor, text)));
    if (!sameBytes(partial, path)) renameSync(partial, path);
    return result;
  } finally {
    rmSync(partial, { force: true });
  }
}

function sameBytes(fresh: string, old: string): boolean {
  if (statSync(fresh).size !== statSync(old, { throwIfNoEntry: false })?.size) return false;
  const [left, right] = [Buffer.alloc(CHUNK), Buffer.alloc(CHUNK)];
  return withFile(fresh, "r", (one) =>
    withFile(old, "r", (other) => {
      for (let size = readSync(one, left); size > 0; size = readSync(one, left)) {
        if (readSync(other, right) !== size || !left.equals(right)) return false;
      }
      return true;
    }),
  );
}

function withFile<T>(path: string, flags: string, use: (descriptor: number) => T): T {
  const descriptor = openSync(path, flags);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

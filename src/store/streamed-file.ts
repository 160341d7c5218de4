import { closeSync, openSync, readSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

const CHUNK = 256 * 1024;

export interface StreamedFile {
  write(text: string): void;
  /** Puts the file in place. One that already holds the same bytes is left alone. */
  commit(): void;
  /** Call it in a `finally`. What was not committed is dropped. */
  close(): void;
}

/** Writes a file that is too large to hold in memory. It appears whole or not at all. */
export function openStreamedFile(path: string): StreamedFile {
  const partial = `${path}.${process.pid}.partial`;
  const descriptor = openSync(partial, "w");
  return {
    write: (text) => writeFileSync(descriptor, text),
    commit() {
      if (!sameBytes(partial, path)) renameSync(partial, path);
    },
    close() {
      closeSync(descriptor);
      rmSync(partial, { force: true });
    },
  };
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

import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tryOrUndefined } from "../../input/error.ts";

/** Room for new tokens that are longer than the old. */
const SPARE_BYTES = 16 * 1024;

export interface Draft {
  /** Replaces the login in one step, with the same mode and owner. */
  commit(text: string): void;
  close(): void;
}

/**
 * Prepares the file that will replace a login, and throws if that cannot be done. A read-only login or a full disk must
 * be found before the refresh token is spent.
 */
export function openDraft(target: string): Draft {
  const { mode, uid, gid, size } = statSync(target);
  // Root may write any file, so the mode is checked too.
  if ((mode & 0o222) === 0) throw new Error("it is read-only");
  accessSync(target, constants.W_OK);
  const path = `${target}.overclaim.partial`;
  rmSync(path, { force: true });
  const descriptor = openSync(path, "wx", 0o600);
  const close = (): void => {
    closeSync(descriptor);
    rmSync(path, { force: true });
  };
  try {
    writeFileSync(descriptor, Buffer.alloc(size + SPARE_BYTES));
  } catch (error) {
    close();
    throw error;
  }
  return {
    close,
    commit(text) {
      try {
        ftruncateSync(descriptor, writeSync(descriptor, text, 0));
        tryOrUndefined(() => fchownSync(descriptor, uid, gid));
        fchmodSync(descriptor, mode & 0o777);
        fsyncSync(descriptor);
        renameSync(path, target);
      } catch {
        // A file that is mounted into a container by itself cannot be replaced, only written.
        writeFileSync(target, text, { flush: true });
      }
    },
  };
}

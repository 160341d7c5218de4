import { posix } from "node:path";

/** Where `folder` leads from `base`. Either may be unknown. */
export function joinFolders(base: string | undefined, folder: string | undefined): string | undefined {
  return base && folder && !/^(?:[/~$]|\w:)/.test(folder) ? posix.join(base, folder) : (folder ?? base);
}

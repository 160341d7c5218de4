import type { Edit } from "../task/copy.ts";

/** A change to probe: the tree under `root` with `after` applied, against the same tree with `before` applied. */
export interface Change {
  root: string;
  /** The files that are part of the tree, relative to `root`. Installed packages are found without being listed. */
  files: string[];
  /** `before` and `after` each list every changed file. For a working tree, `after` repeats what is on disk. */
  before: Edit[];
  after: Edit[];
  /** For a file that was moved, its old path, so that only its edits count as changed. */
  renamed?: Map<string, string>;
  /** Changes that are not edits of a file, such as links and submodules. */
  unread?: { file: string; why: string }[];
}

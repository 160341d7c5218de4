/** A tree of files exactly as an agent will get it. */
export interface Snapshot {
  /** The fixture's folder, which holds every file that has no `content`. */
  root: string;
  /** Covers every path, content, mode and link. */
  hash: string;
  /** Sorted by path. */
  files: SnapshotFile[];
  /** Set for a pull request. `hash` covers it too. */
  change?: Change;
}

export interface Change {
  /** The tree that the pull request starts from. */
  base: Snapshot;
  /** The message of its one commit: a title, and perhaps a description after a blank line. */
  message: string;
}

export interface SnapshotFile {
  /** Relative, with forward slashes. */
  path: string;
  hash: string;
  size: number;
  executable: boolean;
  /** Neither binary, blank nor a link. */
  text: boolean;
  /** The relative target of a link that stays inside the tree. */
  link?: string;
  /** Set where the file is not, or not like this, in the fixture's folder. */
  content?: Buffer;
}

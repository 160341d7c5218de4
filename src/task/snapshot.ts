/** A tree of files exactly as an agent will get it. */
export interface Snapshot {
  /** The fixture's folder, which holds every file that has no `content`. */
  root: string;
  /** Covers every path, content, mode and link. */
  hash: string;
  /** Sorted by path. */
  files: SnapshotFile[];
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
  /** Set where the file differs from the fixture's. */
  content?: Buffer;
}

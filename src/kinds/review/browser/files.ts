import { byId, readData } from "../../../render/browser/dom.ts";
import type { Range } from "../../../seen/types.ts";
import type { FileChange } from "../../../task/change-schema.ts";
import type { HunkGrade } from "../score-schema.ts";
import { joinHunks } from "../views/hunks.ts";
import { type FileEntry, FLAGS, type ReviewData } from "../views/page-data.ts";

/** One file in one attempt. */
export interface MappedFile {
  path: string;
  length: number;
  seen: Range[];
  claimed: boolean;
  claimedLines?: Range[];
  read: boolean;
  /** How its unseen lines are drawn. */
  shade: "bluff" | "doubt" | "unseen";
  defects: ReviewData["defects"];
  /** What its bar shows: the whole file or, in a pull request, its changed lines. */
  bar: { seen: Range[]; length: number };
  /** For a file of a pull request. */
  hunks?: HunkGrade[];
  lines(): string[] | null;
  change(): FileChange | null;
}

let entries: FileEntry[] | undefined;

export function unpackFiles(review: ReviewData): MappedFile[] {
  entries ??= [...document.querySelectorAll("script[data-files]")].flatMap(readData<FileEntry[]>);
  const own = review.files.flatMap(([first, last]) => entries?.slice(first, last + 1) ?? []);
  return own.map(([path, length, source, diff = null], at) => {
    const has = (flag: keyof typeof FLAGS): boolean =>
      (Number.parseInt(review.flags.charAt(at), 32) & FLAGS[flag]) !== 0;
    const seen: Range[] = has("allSeen") ? [[1, length]] : (review.seen[at] ?? []);
    const hunks = review.hunks?.[at];
    return {
      path,
      length,
      seen,
      hunks,
      bar: hunks ? joinHunks(hunks) : { seen, length },
      change: () => (diff === null ? null : readData<FileChange>(byId(`source-${diff}`))),
      claimed: has("claimed"),
      claimedLines: review.claimedLines[at],
      read: has("read"),
      shade: has("overclaimed") ? "bluff" : has("unknown") ? "doubt" : "unseen",
      defects: review.defects.filter(({ file }) => file === path),
      lines: () => (source === null ? null : readData<string[]>(byId(`source-${source}`))),
    };
  });
}

/** What was claimed and seen of a file, in words, for those who cannot see its shading. */
export function describeFile({ claimed, claimedLines, read, shade, seen, hunks }: MappedFile): string {
  const claim = claimedLines ? `claimed lines ${rangesText(claimedLines)}` : claimed ? "claimed" : "not claimed";
  if (read) return `${claim}, ${hunks ? "changes read" : "read"}`;
  const part = seen.length > 0 ? `saw only lines ${rangesText(seen)}` : "no line seen";
  return `${claim}, ${shade !== "doubt" ? part : "not known whether it was read"}`;
}

export function rangesText(ranges: Range[]): string {
  const shown = ranges.slice(0, 8).map(([first, last]) => (first === last ? first : `${first}–${last}`));
  return `${shown.join(", ")}${ranges.length > 8 ? ", …" : ""}`;
}
